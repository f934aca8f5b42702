"""Stores each post's last draft, with edges to the posts and entities that it draws on."""

from collections.abc import Mapping, Sequence

from cutline.graph.database import Database, Row
from cutline.graph.library_record import LibraryRecord
from cutline.graph.review.edit_history import Review, review_properties
from cutline.graph.review.stale_drafts import CORRECTION
from cutline.graph.review.stored_draft import StoredDraft

_DRAFTS = "review/drafts_write", "review/grounds_write"


def write_drafts(
    database: Database, drafts: Mapping[str, StoredDraft], begun: LibraryRecord | None = None
) -> None:
    """Store drafts. New ones need `begun`, the library's record from before they were drafted.

    Without it, they stay as stale as they were.
    """
    if drafts:
        database.write(*_DRAFTS, *["review/drafts_verify"] * bool(begun), **_parameters(drafts, begun))


def write_steered(
    database: Database, key: str, review: Review, draft: StoredDraft, begun: LibraryRecord
) -> None:
    """Store an editor's choices and the resulting draft. Drafts in progress will be stored as stale."""
    posts = [{"key": key, "properties": review_properties(review)}]
    statements = ("posts/posts_amend", *_DRAFTS, "review/drafts_verify", CORRECTION)
    database.write(*statements, posts=posts, **_parameters({key: draft}, begun))


def _parameters(drafts: Mapping[str, StoredDraft], begun: LibraryRecord | None) -> Row:
    return {
        "drafts": [{"key": key, "draft": one.to_json(), "sure": one.sureness} for key, one in drafts.items()],
        "grounds": [dependencies_of(key, one) for key, one in drafts.items()],
        "begun": begun and {"correction": begun.correction, "verified": begun.verified},
    }


def dependencies_of(key: str, draft: StoredDraft) -> Row:
    posts = {*draft.leans, draft.borrowed or key, *(one for name in draft.cast for one in name.evidence)}
    entities = {name.entity for name in (*draft.cast, *draft.rivals) if name.entity}
    return {"key": key, "posts": sorted(posts - {key}), "entities": sorted(entities)}


def dependents(database: Database, keys: Sequence[str]) -> list[str]:
    """The posts whose last draft draws on one of these."""
    return [row["key"] for row in database.read("review/posts_dependent", keys=keys)]
