"""The one way in which a caption is decided, whether by a page, the API, a command or a spreadsheet."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from cutline.captions.text.finishing import ALT_TEXT_LENGTH
from cutline.captions.text.prepare import alt_text_of
from cutline.captions.text.replacements import struck_keys
from cutline.core.errors import CutlineError
from cutline.core.records import Decision
from cutline.core.spelling import digest, spaced
from cutline.graph.posts.post_store import StoredPost
from cutline.graph.review.edit_history import (
    Change,
    FieldEntry,
    HistoryEntry,
    UndoStep,
    now,
    review_properties,
)
from cutline.graph.review.history import change_of, with_entries
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.choose_reader import MAX_TEXT
from cutline.ingest.load import Update
from cutline.services.library.graph_store import GraphStore

_MAX_UNDO_STEPS = 20


@dataclass(frozen=True)
class CaptionChange:
    """A post and its new decision. `frames` are the keys of all the posts that get it as one burst.

    With `reopens`, its draft awaits review again.
    """

    stored: StoredPost
    decision: Decision | None
    kind: Change | None = None  # By default, the decision's own state.
    frames: tuple[str, ...] = ()
    reopens: bool = False
    in_bulk: bool = False


def change_captions(
    store: GraphStore, editor: str, plan: Callable[[], Sequence[CaptionChange]]
) -> Sequence[CaptionChange]:
    """Store what `plan` gives, with its history, and return that. The drafts that it bears on become stale.

    If one of the posts changes meanwhile, `plan` is asked again, so nothing is written over something newer.
    """
    changes: Sequence[CaptionChange] = ()

    def updates() -> list[Update]:
        nonlocal changes
        changes, when = plan(), now()
        return [_update(one, editor, when) for one in changes]

    store.last_decided = time.monotonic()
    store.loader().update(updates, tags=False)  # An editor waits for neither tagger nor linker.
    return changes


def draft_of(stored: StoredPost) -> Decision | None:
    """The draft that awaits review, or else one that was read back from the photo."""
    if stored.pending and (draft := stored.draft):
        return Decision(draft.caption, "draft", draft.alt_text, draft.people) if draft.caption else None
    return None if stored.post.decided else stored.post.decision


def decision_for(before: Decision | None, text: str, alt_text: str | None, group: str) -> Decision:
    """The decision that results from saving this text over a caption or a draft.

    With no `alt_text`, Cutline supplies it. Cutline's own alt text and people follow an edit, since they may
    hold the name that has been taken out.
    """
    if before and alt_text == before.alt_text:
        alt_text = None
    if before and text.split() == before.text.split():
        decision = replace(before, state="accepted", group=group) if before.state == "draft" else before
    else:
        people = tuple(name for name in (before.people if before else ()) if spaced(name) in spaced(text))
        alt_text = alt_text or (before.alt_text if before and before.alt_by_person else None)
        decision = Decision(text, "edited", alt_text_of(text), people)
    return replace(decision, alt_text=alt_text, alt_by_person=True) if alt_text else decision


def group_of(keys: Sequence[str]) -> str:
    """The group id for captions that are accepted together, and so count as one source."""
    return digest(repr(sorted(keys)))


def check_words(forgotten: ForgottenNames, text: str | None, alt_text: str | None) -> None:
    if text == "":
        raise CutlineError("The caption is empty.")
    if len(text or "") > MAX_TEXT or len(alt_text or "") > ALT_TEXT_LENGTH:
        raise CutlineError(
            f"A caption has up to {MAX_TEXT:,} characters, and its alt text up to {ALT_TEXT_LENGTH}."
        )
    if any(map(forgotten.named_in, (text, alt_text))):
        raise CutlineError("The caption names a person whom this library has been told to forget.")


def _update(change: CaptionChange, editor: str, when: str) -> Update:
    """The post's update for a change, with its history and undo step. A replaced draft joins the history."""
    stored, decision, steps = change.stored, change.decision, change.stored.review.steps
    draft = draft_of(stored)
    if decision and decision.state == "edited" and stored.draft and not change.kind:
        decision = replace(decision, struck=struck_keys(stored.draft, decision.text))
    replaced = draft and decision and (decision.text, decision.alt_text) != (draft.text, draft.alt_text)
    made = stored.draft.made if stored.draft else None
    entries = [HistoryEntry("drafted", draft, None, made)] * bool(replaced)
    entries.append(HistoryEntry(change.kind or change_of(decision), decision, editor, when, change.in_bulk))
    if change.kind in ("undone", "retracted"):
        steps = steps[:-1]
    elif decision:
        steps = (*steps, UndoStep(editor, stored.post.decided, decision, change.frames or (stored.post.key,)))
    else:
        steps = ()
    fields = (*stored.review.fields, *_typed_alt_text(stored, decision, editor, when))
    review = replace(with_entries(stored, *entries), steps=steps[-_MAX_UNDO_STEPS:], fields=fields)
    sure = {"sure": stored.draft.sureness} if change.reopens and stored.draft else {}
    return Update(stored, replace(stored.post, decision=decision), review_properties(review) | sure)


def _typed_alt_text(
    stored: StoredPost, decision: Decision | None, editor: str, when: str
) -> list[FieldEntry]:
    """The entries that a caption's change adds to the alt text's history: a typed alt text, or its undo."""
    old, new = (
        one.alt_text if one and one.alt_by_person else None for one in (stored.post.decided, decision)
    )
    if new and new != old:
        return [FieldEntry("alt_text", "edited", new, editor, when)]
    texts = [one.text for one in stored.review.entries("alt_text")]
    if new or texts[-1:] != [old]:
        return []
    earlier = stored.review.entries("alt_text")[: texts.index(texts[-1])]
    return earlier[-1:] or [FieldEntry("alt_text", "draft", "")]
