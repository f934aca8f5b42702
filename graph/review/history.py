"""The lines of a post's history."""

from dataclasses import replace

from cutline.core.records import Decision
from cutline.graph.posts.post_store import StoredPost
from cutline.graph.review.edit_history import Change, HistoryEntry, Review

_ENTRIES = 200


def original_of(stored: StoredPost) -> str:
    """The caption that the photo's file has."""
    return stored.source.replaced if stored.post.decided else stored.source.text


def change_of(decision: Decision | None) -> Change:
    return "accepted" if decision and decision.state == "accepted" else "edited"


def entries_of(stored: StoredPost) -> tuple[HistoryEntry, ...]:
    """A post's history, with entries added for the file's own caption and for an imported decision."""
    entries, decided, original = stored.review.history, stored.post.decided, original_of(stored)
    if decided and decided not in (one.caption for one in entries):
        entries += (HistoryEntry(change_of(decided), decided),)
    if original and original not in (one.caption.text for one in entries if one.caption):
        entries = (HistoryEntry("original", Decision(original, "edited")), *entries)
    return entries


def with_entries(stored: StoredPost, *entries: HistoryEntry) -> Review:
    """The review with these entries added. A long history drops its oldest entries that nobody typed."""
    kept = [*entries_of(stored), *entries]
    spare = [one for one in kept[:-1] if not _is_typed(one.caption)]
    for one in spare[: max(len(kept) - _ENTRIES, 0)]:
        kept.remove(one)
    return replace(stored.review, history=tuple(kept))


def _is_typed(caption: Decision | None) -> bool:
    return caption is not None and (caption.state == "edited" or caption.alt_by_person)
