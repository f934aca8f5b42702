"""The events to review, the contact sheet of one, and a post's place on it."""

from dataclasses import dataclass
from typing import Literal

from cutline.core.errors import NotFound
from cutline.core.spelling import squash
from cutline.graph.analytics.stored_events import Event
from cutline.graph.database import Database
from cutline.graph.review.post_cards import Card, cards
from cutline.graph.review.stored_draft import CONFIDENT

Show = Literal["all", "drafts", "captioned", "uncaptioned"]


@dataclass(frozen=True)
class Standing:
    """An event, how far its review has come, and the refs of a few of its pictures."""

    event: Event
    pending: int
    doubtful: int
    captioned: int
    covers: list[str]


@dataclass(frozen=True)
class Around:
    """Where a post stands on its sheet, and the refs of the posts beside it."""

    place: int
    total: int
    pending: int
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Located:
    """`stale` marks a draft that is to be made again."""

    key: str
    image: str | None
    stale: str | None
    pending: bool
    event: Event | None


def locate(database: Database, ref: str) -> Located:
    if not (rows := database.read("review/posts_by_ref", ref=ref)):
        raise NotFound("The library has no such photo.")
    event = rows[0].pop("event")
    return Located(**rows[0], event=Event.of(event) if event else None)


def totals(database: Database) -> tuple[int, int]:
    """The library's posts, and its drafts to review."""
    [row] = database.read("review/review_totals")
    return row["posts"], row["pending"]


def standings(database: Database, text: str, pending: bool, skip: int, limit: int) -> list[Standing]:
    rows = database.read(
        "review/review_events", key=squash(text), pending=pending, doubtful=CONFIDENT, skip=skip, limit=limit
    )
    return [Standing(Event.of(row.pop("event")), **row) for row in rows]


def sheet(
    database: Database, event: str | None, show: Show, skip: int, limit: int, text: str = ""
) -> list[Card]:
    """With no event, the whole library's. The least sure drafts come first."""
    drafted = show in ("all", "drafts")
    captioned = {"all": [True, False], "drafts": [], "captioned": [True], "uncaptioned": [False]}[show]
    reach = 0 if event or text else skip + limit
    rows = database.read(
        "review/sheet",
        event=event or None,
        text=text.lower(),
        drafted=drafted,
        captioned=captioned,
        drafts=reach * drafted,
        others=reach * bool(captioned),
        skip=skip,
        limit=limit,
    )
    return cards(database, [row["key"] for row in rows])


def around(database: Database, event: str | None, ref: str) -> Around:
    return Around(**database.read("review/sheet_around", event=event, ref=ref)[0])
