"""Accept, edit and undo. A decision names the version that its editor saw, so none overwrites another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.captions.archive import Archive
from cutline.captions.rows import Caption
from cutline.captions.write.finishing import ALT_TEXT_LENGTH
from cutline.core.errors import Conflict, CutlineError
from cutline.core.records import Decision
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.posts.selection import stamps
from cutline.graph.posts.sources import Stored, stored_posts
from cutline.graph.review.contact_sheet import locate
from cutline.graph.review.draft_store import leaning_on, write_drafts
from cutline.graph.review.edit_history import Step, write_reviews
from cutline.graph.review.stale_drafts import mark_stale, mark_stale_near
from cutline.graph.review.stored_draft import StoredDraft
from cutline.ingest.forgotten_names import Forgotten
from cutline.ingest.formats.choose_reader import MAX_TEXT
from cutline.ingest.load import Loader
from cutline.services.library.workspace import Workspace
from cutline.services.review.accept_drafts import draft_of, edit_of
from cutline.services.review.photo_details import last_step, open_frames, stored_post, version_of

_STEPS = 20
_NEIGHBOURS = 200  # Drafts that an edit has made again, those with the most shared tags first.
_WITHDRAWN = "a caption that it drew on has changed, so it is being drafted again"


@dataclass(frozen=True)
class Undone:
    """The ids of the posts whose decision was undone, and of those accepted on the strength of it."""

    posts: list[str]
    retracted: list[str]


def decide(
    workspace: Workspace,
    ref: str,
    version: str,
    editor: str,
    text: str | None = None,
    alt_text: str | None = None,
    frames: Sequence[str] = (),
) -> Decision | None:
    """Accept the draft, or with other words make an edit; the same for these frames of its burst.

    Returns None if the post has this caption already.
    """
    database = workspace.database
    text, alt_text = (None if one is None else " ".join(one.split()) for one in (text, alt_text))
    _check(database, text, alt_text)
    with workspace.writing() as loader:
        found = locate(database, ref)
        stored = stored_post(database, found.key)
        _check_version(stored, version, text if found.pending else "")
        if not (decision := _decision(stored, found.pending, text, alt_text)):
            return None
        others = _frames(database, stored, frames)
        keys = tuple(one.post.key for one in (stored, *others))
        if decision.state == "accepted":
            decision = replace(decision, group=digest(repr(sorted(keys))))
            if shared := stored.draft:
                write_drafts(database, {one.post.key: _moved(shared, one) for one in others})
        reviews = {}
        for one in (stored, *others):
            steps = (*one.review.steps, Step(editor, one.post.decided, decision, keys))
            reviews[one.post.key] = replace(one.review, steps=steps[-_STEPS:])
        write_reviews(database, reviews)
        loader.write([replace(one.post, decision=decision) for one in (stored, *others)])
    if stored.post.decided:
        _withdraw_drafts(database, keys)
    if decision.state == "edited":
        post = stored.post.completed()
        since, until = post.taken.window if post.taken else (post.time, post.time)
        mark_stale_near(database, post.key, since, until, _NEIGHBOURS)
    return decision


def undo(workspace: Workspace, ref: str, version: str) -> Undone:
    """Take back a post's last decision, and all that rested on it but what people have written."""
    database = workspace.database
    with workspace.writing() as loader:
        stored = stored_post(database, locate(database, ref).key)
        _check_version(stored, version, "")
        if not stored.post.decided:
            raise CutlineError("This caption has no decision to undo.")
        together = stored_posts(database, step.frames).values() if (step := last_step(stored)) else [stored]
        undone = [one for one in together if one.post.decided == stored.post.decided]
        gone = {one.post.key for one in undone}
        retracted: list[Stored] = []
        while resting := [one for one in _leaning(database, sorted(gone)) if _rests_on(one, gone)]:
            retracted += resting
            gone |= {one.post.key for one in resting}
        _step_back(database, loader, [*undone, *retracted])
    _withdraw_drafts(database, sorted(gone))
    mark_stale(database, gone)
    return Undone([one.post.id for one in undone], [one.post.id for one in retracted])


def _check(database: Database, text: str | None, alt_text: str | None) -> None:
    if text == "" or len(text or "") > MAX_TEXT or len(alt_text or "") > ALT_TEXT_LENGTH:
        raise CutlineError(
            f"A caption has from 1 to {MAX_TEXT:,} characters, and its alt text up to {ALT_TEXT_LENGTH}."
        )
    if any(map(Forgotten.of(database).named_in, (text, alt_text))):
        raise CutlineError("The caption names a person whom this library has been told to forget.")


def _check_version(stored: Stored, version: str, text: str | None) -> None:
    """A new draft is no conflict for an editor who has written words of their own."""
    now = version_of(stored, stored.draft.caption if stored.draft else None)
    if version.partition(".")[0] != now.partition(".")[0]:
        who = step.editor if (step := last_step(stored)) else "Somebody"
        raise Conflict(f"{who} has changed this caption since you opened it, so nothing was saved.")
    if version != now and text != "" and (text is None or version == version_of(stored, text)):
        raise Conflict("The draft has changed since you opened it, so nothing was saved. Read it again.")


def _decision(stored: Stored, pending: bool, text: str | None, alt_text: str | None) -> Decision | None:
    before = draft_of(stored) if pending else stored.post.decided
    standing = before.text if before else None if pending else stored.source.text or None
    if not (text := text or standing):
        raise CutlineError("This photo has no draft to accept; write its caption.")
    alt_text = None if before and alt_text == before.alt_text else alt_text or None
    if text != " ".join((standing or "").split()) and text != standing:
        return edit_of(text, before, alt_text)
    if before and (pending or alt_text):
        state = "accepted" if pending else before.state
        return replace(before, state=state, alt_text=alt_text or before.alt_text)
    return edit_of(text, None, alt_text) if alt_text else None


def _frames(database: Database, stored: Stored, refs: Sequence[str]) -> list[Stored]:
    if not refs:
        return []
    archive = Archive(database)
    free = {
        one.post.key for record in archive.records([stored.post.key]) for one in open_frames(archive, record)
    }
    keys = list(dict.fromkeys(locate(database, ref).key for ref in refs))
    if not free.issuperset(keys):
        raise Conflict(
            "One of those frames has been captioned, or is not of this burst, so nothing was saved."
        )
    return list(stored_posts(database, keys).values())


def _moved(draft: StoredDraft, frame: Stored) -> StoredDraft:
    return draft.changed(id=frame.post.id, key=frame.post.key, image=frame.post.image)


def _leaning(database: Database, keys: Sequence[str]) -> list[Stored]:
    return list(stored_posts(database, leaning_on(database, keys)).values())


def _rests_on(stored: Stored, gone: set[str]) -> bool:
    decided, draft = stored.post.decided, stored.draft
    if not (draft and decided and decided.state == "accepted" and decided.text == draft.caption):
        return False
    return stored.post.key not in gone and any(map(gone.issuperset, draft.rests))


def _step_back(database: Database, loader: Loader, posts: Sequence[Stored]) -> None:
    steps = [last_step(one) for one in posts]
    loader.write(
        [
            replace(one.post, decision=step.before if step else None)
            for one, step in zip(posts, steps, strict=True)
        ]
    )
    write_reviews(database, {one.post.key: replace(one.review, steps=one.review.steps[:-1]) for one in posts})
    # Written again, a draft is to be reviewed again. A person's own caption needs none.
    write_drafts(database, {one.post.key: one.draft for one in posts if _had_draft(database, one)})


def _had_draft(database: Database, stored: Stored) -> bool:
    return bool(stored.draft) and (
        not stored.source.replaced or stored.wording in stamps(database, [stored.wording])
    )


def _withdraw_drafts(database: Database, keys: Sequence[str]) -> None:
    """They are emptied at once, so that no export can carry a withdrawn name before they are made again."""
    emptied = {}
    for one in _leaning(database, keys):
        if one.draft and not one.post.decided:
            post = one.post
            row = Caption(post.id, post.image, None, None, one.draft.method, True, _WITHDRAWN, key=post.key)
            emptied[post.key] = StoredDraft(**row.to_dict(), reasons=(_WITHDRAWN,), request=one.draft.request)
    write_drafts(database, emptied)
    mark_stale(database, emptied)
