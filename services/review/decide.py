"""Accept a draft, write a caption, or bring back an earlier one."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.captions.archive import Archive
from cutline.captions.text.finishing import ALT_TEXT_LENGTH
from cutline.core.errors import Conflict, CutlineError, NotFound
from cutline.core.records import Decision
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.posts.sources import Stored, stored_posts
from cutline.graph.review.contact_sheet import locate
from cutline.graph.review.draft_store import write_drafts
from cutline.graph.review.edit_history import Step
from cutline.graph.review.stale_drafts import mark_stale_near
from cutline.graph.review.stored_draft import StoredDraft
from cutline.ingest.forgotten_names import Forgotten
from cutline.ingest.formats.choose_reader import MAX_TEXT
from cutline.services.library.workspace import Workspace
from cutline.services.review.accept_drafts import edit_of
from cutline.services.review.history import Changing, change_captions, draft_of, entries_of, original_of
from cutline.services.review.photo_details import open_frames
from cutline.services.review.undo import withdraw_drafts
from cutline.services.review.versions import check_version, stored_post

_STEPS = 20
_NEIGHBOURS = 200  # Drafts that an edit has made again, those with the most shared tags first.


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
    if frames:  # A burst is found among linked posts.
        workspace.linked_records(Archive(database), [locate(database, ref).key])
    with workspace.deciding() as loader:
        found = locate(database, ref)
        stored = stored_post(database, found.key)
        check_version(stored, version, text if found.pending else "")
        if not (decision := _decision(stored, found.pending, text, alt_text)):
            return None
        others = _frames(database, stored, frames)
        keys = tuple(one.post.key for one in (stored, *others))
        if decision.state == "accepted":
            decision = replace(decision, group=digest(repr(sorted(keys))))
            if shared := stored.draft:
                write_drafts(database, {one.post.key: _moved(shared, one) for one in others})
        changes = [with_step(one, decision, editor, keys) for one in (stored, *others)]
        change_captions(database, loader, changes, editor)
        _unsettle(database, stored, decision, keys)
    return decision


def restore(workspace: Workspace, ref: str, version: str, number: int, editor: str) -> None:
    """Make a caption of the photo's history its caption again. A draft counts as accepted."""
    database = workspace.database
    with workspace.deciding() as loader:
        stored = stored_post(database, key := locate(database, ref).key)
        check_version(stored, version, "")
        if not (entry := dict(enumerate(entries_of(stored), 1)).get(number)) or not (
            caption := entry.caption
        ):
            raise NotFound("This photo's history has no such caption.")
        _check(database, caption.text, caption.alt_text)
        if caption.state == "draft":
            caption = replace(caption, state="accepted", group=digest(repr([key])))
        own = entry.change == "original" and caption.text == original_of(stored)
        change = Changing(stored, None, ()) if own else with_step(stored, caption, editor, (key,))
        change_captions(database, loader, [change], editor, "restored")
        _unsettle(database, stored, caption, [key])


def with_step(stored: Stored, decision: Decision, editor: str, frames: tuple[str, ...]) -> Changing:
    steps = (*stored.review.steps, Step(editor, stored.post.decided, decision, frames))
    return Changing(stored, decision, steps[-_STEPS:])


def _unsettle(database: Database, before: Stored, decision: Decision, keys: Sequence[str]) -> None:
    """Have the drafts made again that drew on the old caption, or may gain from the new."""
    if before.post.decided:
        withdraw_drafts(database, keys)
    if decision.state == "edited":
        post = before.post.completed()
        since, until = post.taken.window if post.taken else (post.time, post.time)
        mark_stale_near(database, post.key, since, until, _NEIGHBOURS)


def _check(database: Database, text: str | None, alt_text: str | None) -> None:
    if text == "" or len(text or "") > MAX_TEXT or len(alt_text or "") > ALT_TEXT_LENGTH:
        raise CutlineError(
            f"A caption has from 1 to {MAX_TEXT:,} characters, and its alt text up to {ALT_TEXT_LENGTH}."
        )
    if any(map(Forgotten.of(database).named_in, (text, alt_text))):
        raise CutlineError("The caption names a person whom this library has been told to forget.")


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
