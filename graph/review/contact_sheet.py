"""The events to review, and the contact sheet of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cutline.core.errors import NotFound
from cutline.core.records import ReviewLevel, State
from cutline.core.spelling import squash
from cutline.graph.analytics.stored_events import Event
from cutline.graph.database import Database, Row
from cutline.graph.review.post_cards import Card, cards
from cutline.graph.review.stored_draft import CONFIDENT, SURENESS

Show = Literal["all", "drafts", "captioned", "uncaptioned"]
Order = Literal["doubtful", "ready", "time"]
_SIGNS = {"doubtful": 1, "ready": -1, "time": None}
_ALL = 10**9
_FEW = 8


@dataclass(frozen=True)
class View:
    """Which posts a sheet shows: an event's, a shoot's or the library's. `order` says which come first."""

    event: str | None = None
    shoot: str | None = None  # Its collection.
    show: Show = "all"
    level: ReviewLevel | None = None
    order: Order = "doubtful"
    text: str = ""


@dataclass(frozen=True)
class EventProgress:
    """An event, how far its review has come, and the refs of a few of its pictures."""

    event: Event
    pending: int
    doubtful: int
    captioned: int
    covers: list[str]


@dataclass(frozen=True)
class SheetPost:
    """A post as found by its ref. `stale` marks a draft that is to be made again."""

    key: str
    image: str | None
    stale: bool
    pending: bool
    event: Event | None


def locate(database: Database, ref: str) -> SheetPost:
    if not (rows := database.read("review/posts_by_ref", ref=ref)):
        raise NotFound("The library has no such photo.")
    event = rows[0].pop("event")
    return SheetPost(**rows[0], event=Event.of(event) if event else None)


def totals(database: Database) -> tuple[int, int]:
    """The number of posts in the library, and of drafts to review."""
    [row] = database.read("review/review_totals")
    return row["posts"], row["pending"]


def event_progress(
    database: Database, text: str, pending: bool, skip: int, limit: int
) -> list[EventProgress]:
    rows = database.read(
        "review/review_events", key=squash(text), pending=pending, doubtful=CONFIDENT, skip=skip, limit=limit
    )
    return [EventProgress(Event.of(row.pop("event")), **row) for row in rows]


def sheet(database: Database, view: View, skip: int, limit: int) -> list[Card]:
    return cards(database, sheet_keys(database, view, skip, limit))


def sheet_keys(database: Database, view: View, skip: int, limit: int) -> list[str]:
    show = "drafts" if view.level else view.show
    drafted = show in ("all", "drafts")
    captioned = {"all": [True, False], "drafts": [], "captioned": [True], "uncaptioned": [False]}[show]
    reach = 0 if view.event or view.shoot or view.text else skip + limit
    rows = database.read(
        "review/sheet",
        **_bounds(view),
        text=view.text.lower(),
        drafted=drafted,
        captioned=captioned,
        drafts=(reach if view.order == "doubtful" else reach and _ALL) * drafted,
        others=reach * bool(captioned),
        skip=skip,
        limit=limit,
    )
    return [row["key"] for row in rows]


def alt_text_keys(
    database: Database, view: View, states: Sequence[State], skip: int, limit: int
) -> list[str]:
    rows = database.read(
        "scenes/alt_texts", event=view.event, shoot=view.shoot, states=states, skip=skip, limit=limit
    )
    return [row["key"] for row in rows]


def count_pending(database: Database, view: View) -> int:
    return int(database.read("review/sheet_pending", **_bounds(view))[0]["pending"])


def first_pending(database: Database, refs: Sequence[str]) -> str | None:
    """The first of these refs that awaits review. It is usually early, so the batches start small."""
    start, size = 0, _FEW
    while some := refs[start : start + size]:
        if pending := {row["ref"] for row in database.read("review/posts_pending", refs=some)}:
            return next(ref for ref in some if ref in pending)
        start, size = start + size, 8 * size
    return None


def levels(database: Database, view: View) -> dict[ReviewLevel, int]:
    """How many of the sheet's drafts are at each level."""
    least = {str(level): bounds[0] for level, bounds in SURENESS.items()}
    [row] = database.read("review/sheet_levels", event=view.event, shoot=view.shoot, **least)
    return {level: row[level] for level in SURENESS}


def accepted_together(database: Database, group: str) -> list[str]:
    return [row["key"] for row in database.read("review/posts_accepted", group=group)]


def _bounds(view: View) -> Row:
    least, below = SURENESS[view.level] if view.level else (SURENESS["doubtful"][0], SURENESS["ready"][1])
    return {
        "event": view.event,
        "shoot": view.shoot,
        "least": least,
        "below": below,
        "sign": _SIGNS[view.order],
    }
