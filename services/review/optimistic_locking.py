"""Optimistic locking: a decision names the version that its editor saw, so none overwrites another."""

from dataclasses import replace

from cutline.core.errors import Conflict, NotFound
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.posts.post_store import StoredPost, stored_posts
from cutline.graph.review.edit_history import UndoStep

_PART = 12


def stored_post(database: Database, key: str) -> StoredPost:
    if not (stored := stored_posts(database, [key]).get(key)):
        raise NotFound("The library has no such photo.")
    return stored


def version_of(stored: StoredPost, draft: str | None) -> str:
    """A post's version: a hash of what people have done, and one of the draft, which may change by itself."""
    post, review = stored.post, stored.review
    review = replace(review, fields=tuple(one for one in review.fields if one.state != "draft"))
    standing = digest(repr((post.decided, post.description, review)))
    return f"{standing[:_PART]}.{digest(draft or '')[:_PART]}"


def current_version(stored: StoredPost) -> str:
    return version_of(stored, stored.draft.caption if stored.draft else None)


def has_been_changed(version: str, now: str) -> bool:
    """Whether a person has changed the post between the two versions. A new draft does not count."""
    return version.partition(".")[0] != now.partition(".")[0]


def is_draft_shown(version: str, text: str) -> bool:
    """Whether these are the words of the draft that was read with this version."""
    return version.partition(".")[2] == digest(text)[:_PART]


def last_step(stored: StoredPost) -> UndoStep | None:
    """The undo step of the current decision, or None if the decision came in the photo's own file."""
    return next((step for step in stored.review.steps[-1:] if step.after == stored.post.decided), None)


def check_version(stored: StoredPost, version: str, text: str | None) -> None:
    """Raise `Conflict` if the post has changed since `version`. A redraft is no conflict for typed words."""
    now = current_version(stored)
    if has_been_changed(version, now):
        who = step.editor if (step := last_step(stored)) else "Somebody"
        raise Conflict(f"{who} has changed this caption since you opened it, so nothing was saved.")
    if version != now and text != "" and (text is None or is_draft_shown(version, text)):
        raise Conflict("The draft has changed since you opened it, so nothing was saved. Read it again.")
