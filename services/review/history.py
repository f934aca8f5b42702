"""A photo's captions over time. Every change of a decision goes through `change_captions`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from cutline.core.records import Decision
from cutline.graph.database import Database
from cutline.graph.posts.sources import Stored
from cutline.graph.review.edit_history import Change, Entry, Step, write_reviews
from cutline.ingest.load import Loader

_ENTRIES = 200


@dataclass(frozen=True)
class Version:
    """`editor` and `when` are None where nobody has recorded them. `when` is in UTC."""

    number: int
    change: Change
    editor: str | None
    when: str | None
    caption: str | None
    alt_text: str | None


@dataclass(frozen=True)
class Changing:
    """A post, its new decision, and its steps for undoing from then on."""

    stored: Stored
    decision: Decision | None
    steps: tuple[Step, ...]


def draft_of(stored: Stored) -> Decision | None:
    """The library's last draft, or else one that was read back from the photo."""
    if (draft := stored.draft) and draft.caption:
        return Decision(draft.caption, "draft", draft.alt_text, draft.people)
    return None if stored.post.decided else stored.post.decision


def original_of(stored: Stored) -> str:
    """The caption that the photo came with."""
    return stored.source.replaced if stored.post.decided else stored.source.text


def entries_of(stored: Stored) -> tuple[Entry, ...]:
    """With the decisions that came in a file, or were made before libraries kept a history."""
    review, decided = stored.review, stored.post.decided
    entries = review.history or tuple(
        Entry(_change_of(one.after), one.after, one.editor) for one in review.steps
    )
    if decided and decided not in (one.caption for one in entries):
        entries += (Entry(_change_of(decided), decided),)
    original = original_of(stored)
    if original and original not in (one.caption.text for one in entries if one.caption):
        entries = (Entry("original", Decision(original, "edited")), *entries) if entries else ()
    return entries


def versions_of(stored: Stored) -> list[Version]:
    """The latest first."""
    versions = [
        Version(number, one.change, one.editor, one.when, *_words(one.caption))
        for number, one in enumerate(entries_of(stored), 1)
    ]
    return versions[::-1]


def change_captions(
    database: Database,
    loader: Loader,
    changes: Sequence[Changing],
    editor: str | None,
    change: Change | None = None,
) -> None:
    """The caller holds the write lock. A draft that an edit replaces stays in the history too."""
    when = datetime.now(UTC).isoformat(timespec="seconds")
    reviews = {}
    for one in changes:
        stored, decision = one.stored, one.decision
        entries = entries_of(stored)
        if not entries and (original := original_of(stored)):
            entries = (Entry("original", Decision(original, "edited")),)
        draft = None if stored.post.decided else draft_of(stored)
        if draft and decision and decision.text != draft.text:
            entries += (Entry("drafted", draft),)
        entries += (Entry(change or _change_of(decision), decision, editor, when),)
        reviews[stored.post.key] = replace(stored.review, steps=one.steps, history=entries[-_ENTRIES:])
    if changes:
        write_reviews(database, reviews)
        loader.write([replace(one.stored.post, decision=one.decision) for one in changes])


def _change_of(decision: Decision | None) -> Change:
    return "accepted" if decision and decision.state == "accepted" else "edited"


def _words(caption: Decision | None) -> tuple[str | None, str | None]:
    return (caption.text, caption.alt_text) if caption else (None, None)
