"""A photo's captions over time, as an editor sees them."""

from dataclasses import dataclass

from cutline.core.records import Decision
from cutline.graph.posts.post_store import StoredPost
from cutline.graph.review.edit_history import Change
from cutline.graph.review.history import entries_of


@dataclass(frozen=True)
class Version:
    """One entry in a caption's history. `editor` and `when`, which is in UTC, are None if unrecorded."""

    number: int
    change: Change
    editor: str | None
    when: str | None
    caption: str | None
    alt_text: str | None


def versions_of(stored: StoredPost) -> list[Version]:
    """A caption's history, the latest first. Empty if it has only ever been the file's own."""
    versions = [
        Version(number, one.change, one.editor, one.when, *_words(one.caption))
        for number, one in enumerate(entries_of(stored), 1)
    ]
    return versions[::-1] if stored.review.history or stored.post.decided else []


def _words(caption: Decision | None) -> tuple[str | None, str | None]:
    return (caption.text, caption.alt_text) if caption else (None, None)
