"""A post in brief, as a contact sheet or a list of evidence shows it."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from cutline.graph.database import Database, Row
from cutline.graph.review.stored_draft import StoredDraft

_LENGTH = 400
_STALE = "this draft is out of date, and is made again before it is used"


@dataclass(frozen=True)
class Card:
    """A post's summary. `ref` identifies it in URLs: unlike the id it is unique, and it holds no path.

    `state` is draft, accepted, edited or human, or None with no caption. A human caption is shortened.
    """

    ref: str
    id: str
    title: str | None
    taken: str | None
    owner: str | None
    has_picture: bool
    caption: str | None
    state: str | None
    needs_review: bool
    reason: str | None
    review: str | None  # A draft's level.
    stale: bool  # What its draft drew on has changed, and it waits to be made again.


def cards(database: Database, keys: Sequence[str]) -> list[Card]:
    return list(cards_by_key(database, keys).values())


def cards_by_key(database: Database, keys: Sequence[str]) -> dict[str, Card]:
    return {
        row.pop("key"): _card(row) for row in database.read("review/cards", keys=list(dict.fromkeys(keys)))
    }


def _card(row: Row) -> Card:
    if stored := row.pop("draft"):
        draft = StoredDraft.parse(stored)
        row |= {"caption": draft.caption, "state": "draft"}
        if row["stale"]:
            return Card(**row, needs_review=True, reason=_STALE, review="doubtful")
        return Card(**row, needs_review=draft.needs_review, reason=draft.reason, review=draft.review)
    if row["state"] == "human" and len(row["caption"]) > _LENGTH:
        row["caption"] = textwrap.shorten(row["caption"][: 2 * _LENGTH], _LENGTH, placeholder="…")
    return Card(**row, needs_review=False, reason=None, review=None)
