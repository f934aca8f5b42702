"""The library's events, and the posts that have been placed in each."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from cutline.core.errors import NotFound
from cutline.core.spelling import squash
from cutline.graph.database import Database, Row

_CHUNK = 1_000


@dataclass(frozen=True)
class Event:
    """A stored event. `first` and `last` are its dates as far as they are known."""

    id: str
    name: str
    size: int
    first: str | None
    last: str | None
    place: str | None

    @classmethod
    def of(cls, row: Row) -> "Event":
        return cls(row["id"], row["name"], row["size"], row.get("first"), row.get("last"), row.get("place"))


@dataclass(frozen=True)
class EventGroup:
    """An event with the times of its first and last post, and the keys of them all."""

    event: Event
    start: float
    end: float
    posts: Sequence[str]


def events_are_current(database: Database) -> bool:
    return bool(database.read("events/events_current")[0]["current"])


def events_are_due(database: Database) -> bool:
    """Whether the events need clustering again. They do not while posts still await the linker."""
    [row] = database.read("events/events_current")
    return not (row["current"] or row["loading"])


def begin_placing(database: Database) -> None:
    """Clear the Unplaced labels. Call it before reading the posts, so that later changes are marked."""
    while database.write("events/events_begin", limit=10 * _CHUNK)[0]["done"]:
        pass


def replace_events(database: Database, groups: Sequence[EventGroup]) -> None:
    events = [
        asdict(one.event) | {"key": squash(one.event.name), "start": one.start, "end": one.end}
        for one in groups
    ]
    members = [(key, one.event.id) for one in groups for key in one.posts]
    for start in range(0, len(members), _CHUNK):
        part = slice(start, start + _CHUNK)
        database.write("events/events_write", events=events[part], members=members[part])
    database.write("events/events_sweep", all=False, placed=len(members))


def write_event_name(database: Database, identifier: str, name: str) -> None:
    database.write("events/event_rename", event=identifier, name=name, key=squash(name))


def delete_events(database: Database) -> None:
    database.write("events/events_sweep", all=True, placed=None)


def matching_events(database: Database, identifier: str, key: str = "") -> list[Event]:
    """The event with this id, or else a few whose name's key equals `key`, or else contains it."""
    rows = database.read("events/events_named", text=identifier, key=key)
    return [Event.of(row["event"]) for row in rows if row["rank"] == rows[0]["rank"]]


def posts_of(database: Database, event: Event) -> list[str]:
    return [row["key"] for row in database.read("events/event_posts", event=event.id)]


def event_with(database: Database, identifier: str) -> Event:
    if not (found := matching_events(database, identifier)):
        raise NotFound("There is no such event. It may have become part of another.")
    return found[0]
