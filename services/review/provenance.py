"""Which alt text a post has, and sentences that say who wrote and who checked each of its fields."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from cutline.graph.posts.post_store import StoredPost
from cutline.graph.review.edit_history import FieldEntry, FieldName, HistoryEntry

BUILT_IN = "Cutline's built-in writer"


def alt_text_entry(stored: StoredPost, drafts: bool) -> FieldEntry | None:
    """The current alt text: a person's decision, or else a draft, or else the one made with the caption."""
    own, captioned = stored.review.latest("alt_text"), _with_caption(stored, drafts)[-1:]
    if own and own.state != "draft":
        return own
    if own and own.text and drafts and not (captioned and captioned[0].state == "edited"):
        return own
    return next(iter(captioned), None)


def caption_provenance(stored: StoredPost) -> str:
    """Sentences on who wrote and who checked the caption. Empty for one that came with the photo."""
    draft, decided = stored.draft, stored.post.decided
    if not decided:
        if stored.post.edited:
            return "Drafted by Cutline. Edited in another program."
        return (
            _sentences([_drafted(stored, draft.caption)])
            if stored.pending and draft and draft.caption
            else ""
        )
    entry = _decision_entry(stored)
    decision = FieldEntry("alt_text", decided.state, decided.text, entry.editor, entry.when, entry.in_bulk)
    if decided.state == "accepted" and not (draft and draft.caption == decided.text):
        return f"Drafted by Cutline. {_sentences([decision])}"
    return _sentences([*([_drafted(stored, draft.caption)] if draft and draft.caption else []), decision])


def field_provenance(stored: StoredPost, field: FieldName, drafts: bool) -> str:
    entry = alt_text_entry(stored, drafts) if field == "alt_text" else stored.review.latest(field)
    if not (entry and entry.text and (drafts or entry.state != "draft")):
        return ""
    if entry not in (entries := stored.review.entries(field)):
        entries = _with_caption(stored, drafts)
    drafted = [one for one in entries if one.state == "draft" and one.text and one != entry][-1:]
    return _sentences([*drafted * (entry.state != "draft"), entry])


def _with_caption(stored: StoredPost, drafts: bool) -> list[FieldEntry]:
    """The versions of the alt text that was drafted or saved together with the caption."""
    draft, decided = stored.draft, stored.post.decided
    drafted = [_drafted(stored, draft.alt_text)] if draft and draft.alt_text else []
    if not (decided and decided.alt_text):
        return drafted if drafts and stored.pending else []
    entry = _decision_entry(stored)
    saved = FieldEntry("alt_text", "edited", decided.alt_text, entry.editor, entry.when)
    if decided.alt_by_person:
        return [*drafted, saved]
    if not (drafted and drafted[0].text == decided.alt_text):
        drafted = [FieldEntry("alt_text", "draft", decided.alt_text, "Cutline from the caption", entry.when)]
    return [*drafted, replace(saved, state="accepted", in_bulk=True)]  # Nobody was asked to read it.


def _drafted(stored: StoredPost, text: str) -> FieldEntry:
    draft = stored.draft
    assert draft is not None
    writer = draft.writer or (BUILT_IN if draft.method == "auto" else f"Cutline's {draft.method} model")
    return FieldEntry("alt_text", "draft", text, writer, draft.made)


def _decision_entry(stored: StoredPost) -> HistoryEntry:
    """The history entry at which the caption got its words. Undos are skipped, as they only restore words."""
    now = stored.post.decided
    assert now is not None
    lines = [one for one in stored.review.history if one.change not in ("undone", "retracted", "drafted")]
    same = [
        one for one in lines if one.caption and (one.caption.text, one.caption.state) == (now.text, now.state)
    ]
    if not same:
        return HistoryEntry("accepted", now)
    return [*takewhile(same.__contains__, reversed(lines[: lines.index(same[-1]) + 1]))][-1]


def _sentences(entries: Sequence[FieldEntry]) -> str:
    """A sentence for each entry, such as "Accepted in bulk by ann on 2026-03-02"."""
    words = []
    for one in entries:
        checked = {True: "Accepted in bulk", False: "Checked singly", None: "Accepted"}[one.in_bulk]
        verb = {"draft": "Drafted", "accepted": checked, "edited": "Edited" if entries[1:] else "Written"}
        words.append(
            verb[one.state] + f" by {one.by}" * bool(one.by) + f" on {(one.when or '')[:10]}" * bool(one.when)
        )
    return ". ".join([*words, *["Not reviewed"] * (entries[-1].state == "draft")]) + "."
