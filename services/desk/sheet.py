"""The events to review, and the contact sheet of one."""

from dataclasses import dataclass
from typing import Literal

from cutline.core.errors import NotFound
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.drafts import CONFIDENT
from cutline.services.cards import Card, cards
from cutline.services.events import Event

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


def totals(database: Database) -> tuple[int, int]:
    """The library's posts, and its drafts to review."""
    [row] = database.read("review_totals")
    return row["posts"], row["pending"]


def standings(database: Database, text: str, pending: bool, skip: int, limit: int) -> list[Standing]:
    rows = database.read(
        "review_events", key=squash(text), pending=pending, doubtful=CONFIDENT, skip=skip, limit=limit
    )
    return [Standing(Event.of(row.pop("event")), **row) for row in rows]


def event_with(database: Database, identifier: str) -> Event:
    if not (rows := database.read("events_named", text=identifier, key="")):
        raise NotFound("There is no such event. It may have become part of another.")
    return Event.of(rows[0]["event"])


def sheet(
    database: Database, event: str | None, show: Show, skip: int, limit: int, text: str = ""
) -> list[Card]:
    """With no event, the whole library's. The least sure drafts come first."""
    drafted = show in ("all", "drafts")
    captioned = {"all": [True, False], "drafts": [], "captioned": [True], "uncaptioned": [False]}[show]
    reach = 0 if event or text else skip + limit
    rows = database.read(
        "sheet",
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
    return Around(**database.read("sheet_around", event=event, ref=ref)[0])


def next_draft(database: Database, event: str | None, place: int) -> Card | None:
    """The draft that has moved up to this place, or else the first that was passed over."""
    return next((card for skip in (place - 1, 0) for card in sheet(database, event, "drafts", skip, 1)), None)
