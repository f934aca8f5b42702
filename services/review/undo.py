"""Take a decision back, with the acceptances that rested on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cutline.captions.rows import Caption
from cutline.core.errors import CutlineError
from cutline.core.records import Decision, Post
from cutline.graph.database import Database
from cutline.graph.posts.selection import stamps
from cutline.graph.posts.sources import Stored, stored_posts
from cutline.graph.review.contact_sheet import locate
from cutline.graph.review.draft_store import leaning_on, write_drafts
from cutline.graph.review.stale_drafts import mark_stale
from cutline.graph.review.stored_draft import StoredDraft
from cutline.ingest.load import Loader
from cutline.models.text.lexicon import stems
from cutline.services.library.workspace import Workspace
from cutline.services.review.history import Changing, change_captions
from cutline.services.review.versions import check_version, last_step, stored_post

_WITHDRAWN = "a caption that it drew on has changed, so it is being drafted again"


@dataclass(frozen=True)
class Undone:
    """The ids of the posts whose decision was undone, and of those accepted on the strength of it."""

    posts: list[str]
    retracted: list[str]


def undo(workspace: Workspace, ref: str, version: str, editor: str) -> Undone:
    """Take back a post's last decision, and all that rested on it but what people have written."""
    database = workspace.database
    with workspace.deciding() as loader:
        stored = stored_post(database, locate(database, ref).key)
        check_version(stored, version, "")
        if not stored.post.decided:
            raise CutlineError("This caption has no decision to undo.")
        together = stored_posts(database, step.frames).values() if (step := last_step(stored)) else [stored]
        return take_back(
            database, loader, [one for one in together if one.post.decided == stored.post.decided], editor
        )


def take_back(database: Database, loader: Loader, posts: Sequence[Stored], editor: str) -> Undone:
    undone = list(map(_stepped_back, posts))
    lost = {one.stored.post.key: _lost_words(one) for one in undone}
    retracted: list[Changing] = []
    while resting := [one for one in _leaning(database, sorted(lost)) if _rests_on(one, lost)]:
        retracted += map(_stepped_back, resting)
        lost |= {one.stored.post.key: _lost_words(one) for one in retracted}
    change_captions(database, loader, undone, editor, "undone")
    change_captions(database, loader, retracted, editor, "retracted")
    reopen_drafts(database, [one.stored for one in (*undone, *retracted)])
    return Undone(*([one.stored.post.id for one in part] for part in (undone, retracted)))


def reopen_drafts(database: Database, posts: Sequence[Stored]) -> None:
    """Written again, a draft is to be reviewed again. A person's own caption needs none."""
    write_drafts(database, {one.post.key: one.draft for one in posts if _had_draft(database, one)})
    keys = sorted(one.post.key for one in posts)
    withdraw_drafts(database, keys)
    mark_stale(database, keys)


def withdraw_drafts(database: Database, keys: Sequence[str]) -> None:
    """They are emptied at once, so that no export can carry a withdrawn name before they are made again."""
    emptied = {}
    for one in _leaning(database, keys):
        if one.draft and not one.post.decided:
            emptied[one.post.key] = emptied_draft(one.post, one.draft, _WITHDRAWN)
    write_drafts(database, emptied)
    mark_stale(database, emptied)


def emptied_draft(post: Post, draft: StoredDraft, reason: str) -> StoredDraft:
    row = Caption(post.id, post.image, None, None, draft.method, True, reason, key=post.key)
    return StoredDraft(**row.to_dict(), reasons=(reason,), request=draft.request)


def _stepped_back(stored: Stored) -> Changing:
    step = last_step(stored)
    return Changing(stored, step.before if step else None, stored.review.steps[:-1])


def _lost_words(change: Changing) -> set[str]:
    return _stems(change.stored.post.decided) - _stems(change.decision)


def _stems(decision: Decision | None) -> set[str]:
    return set(stems(decision.text)) if decision and decision.state != "draft" else set()


def _leaning(database: Database, keys: Sequence[str]) -> list[Stored]:
    return list(stored_posts(database, leaning_on(database, keys)).values())


def _rests_on(stored: Stored, lost: Mapping[str, set[str]]) -> bool:
    """Whether each of the only captions that bore out one of its claims has lost words that it has."""
    decided, draft = stored.post.decided, stored.draft
    if not (draft and decided and decided.state == "accepted" and decided.text == draft.caption):
        return False
    said = _stems(decided)
    fallen = {key for key, words in lost.items() if words & said}
    return stored.post.key not in lost and any(map(fallen.issuperset, draft.rests))


def _had_draft(database: Database, stored: Stored) -> bool:
    return bool(stored.draft) and (
        not stored.source.replaced or stored.wording in stamps(database, [stored.wording])
    )
