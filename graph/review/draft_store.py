"""Each post's last draft. It is never evidence."""

from collections.abc import Mapping, Sequence

from cutline.graph.database import Database
from cutline.graph.review.stored_draft import StoredDraft


def write_drafts(database: Database, drafts: Mapping[str, StoredDraft | None]) -> None:
    """None drops a post's draft."""
    rows = [
        (key, draft.to_json(), draft.sureness, draft.leans or None) if draft else (key, None, None, None)
        for key, draft in sorted(drafts.items())
    ]
    if rows:
        database.write("review/drafts_write", rows=rows)


def leaning_on(database: Database, keys: Sequence[str]) -> list[str]:
    """The posts whose last draft had one of these decided captions in its context."""
    return [row["key"] for row in database.read("review/posts_leaning", keys=keys)]
