"""Decide one photo's caption: accept its draft, write another, or bring back an earlier one."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.captions.graph_reader import GraphReader
from cutline.core.errors import Conflict, CutlineError, NotFound
from cutline.core.records import Decision
from cutline.core.spelling import spaced
from cutline.graph.database import Database
from cutline.graph.posts.post_store import StoredPost, stored_posts
from cutline.graph.review.contact_sheet import SheetPost, locate
from cutline.graph.review.draft_store import write_drafts
from cutline.graph.review.history import entries_of, original_of
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.text.placeholders import open_gap
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.review.change_captions import (
    CaptionChange,
    change_captions,
    check_words,
    decision_for,
    draft_of,
    group_of,
)
from cutline.services.review.field_decisions import FieldChange, decide_fields
from cutline.services.review.optimistic_locking import check_version, stored_post
from cutline.services.review.photo_details import open_frames
from cutline.services.review.refresh import refresh


def decide(
    workspace: Workspace,
    found: SheetPost,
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
    if (text, alt_text) != (None, None):
        check_words(ForgottenNames.of(database), text, alt_text)
    if alt_text and not found.pending:
        stored = stored_post(database, found.key)
        if not stored.post.decided and (text or stored.source.text).split() == stored.source.text.split():
            check_version(stored, version, "")  # The caption stays its author's.
            decide_fields(workspace, editor, [FieldChange(found.key, "alt_text", alt_text, version)])
            return None
    if found.stale:
        refresh(workspace, [found.key])
    if frames:  # A burst is found among linked posts.
        workspace.linked_photos(GraphReader(database), [found.key])

    def plan() -> list[CaptionChange]:
        stored = stored_post(database, found.key)
        check_version(stored, version, text if stored.pending else "")
        posts = [stored, *_frames(database, stored, frames)]
        keys = tuple(one.post.key for one in posts)
        decision = _decision(stored, text, alt_text or None, group_of(keys))
        return [
            CaptionChange(one, decision, frames=keys, in_bulk=one is not stored) for one in posts if decision
        ]

    if not (changes := change_captions(workspace, editor, plan)):
        return None
    decision, shared = changes[0].decision, changes[0].stored.draft
    if changes[1:] and decision and decision.state == "accepted" and shared:
        others = (one.stored.post for one in changes[1:])
        with workspace.writing():  # They show its evidence, and are retracted with it.
            write_drafts(
                database, {one.key: shared.changed(id=one.id, key=one.key, image=one.image) for one in others}
            )
    return decision


def check_switches(database: Database, ref: str, text: str) -> None:
    """Refuse text that has a switched-off name, as it may if it was typed before the switch."""
    off = stored_post(database, ref).review.exclude
    if name := next((one for one in off if spaced(one) in spaced(text)), None):
        raise Conflict(
            f"Your words still have {name}, which you have switched off. Take that out, or switch it on."
        )


def restore(store: GraphStore, ref: str, version: str, number: int, editor: str) -> None:
    """Make a caption of the photo's history its caption again. A draft counts as accepted."""
    database, key = store.database, locate(store.database, ref).key

    def plan() -> list[CaptionChange]:
        check_version(stored := stored_post(database, key), version, "")
        entry = dict(enumerate(entries_of(stored), 1)).get(number)
        if not (entry and (caption := entry.caption)):
            raise NotFound("This photo's history has no such caption.")
        check_words(ForgottenNames.of(database), caption.text, caption.alt_text)
        if caption.state == "draft":
            caption = replace(caption, state="accepted", group=group_of([key]))
        own = entry.change == "original" and caption.text == original_of(stored)
        return [CaptionChange(stored, None if own else caption, "restored")]

    change_captions(store, editor, plan)


def _decision(stored: StoredPost, text: str | None, alt_text: str | None, group: str) -> Decision | None:
    before = draft_of(stored) if stored.pending else stored.post.decided
    standing = before.text if before else "" if stored.pending else stored.source.text
    if not (text := text or standing):
        raise CutlineError("This photo has no draft to accept; write its caption.")
    if gap := open_gap(text, stored.post):
        raise CutlineError(f"The caption still has the gap {gap}. Fill it, or take it out.")
    if not before and text.split() == standing.split():
        return None
    return None if (decision := decision_for(before, text, alt_text, group)) == before else decision


def _frames(database: Database, stored: StoredPost, refs: Sequence[str]) -> list[StoredPost]:
    if not refs:
        return []
    graph = GraphReader(database)
    free = {one.post.key for photo in graph.photos([stored.post.key]) for one in open_frames(graph, photo)}
    keys = list(dict.fromkeys(locate(database, ref).key for ref in refs))
    if not free.issuperset(keys):
        raise Conflict(
            "One of those frames has been captioned, or is not of this burst, so nothing was saved."
        )
    return list(stored_posts(database, keys).values())
