"""Search the entities, and gather all that the library knows of one."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cutline.core.errors import CutlineError, NotFound
from cutline.core.records import Kind
from cutline.core.spelling import squash
from cutline.core.taken import DAY, UNDATED
from cutline.graph.database import Database, Row
from cutline.graph.span import moment
from cutline.services.cards import Card, cards

_RELATIONS = 40
_SIMILAR = 8


@dataclass(frozen=True)
class Listed:
    """`mentions` counts the posts whose words name it, and `tagged` the tags that do."""

    id: str
    name: str
    kind: Kind
    type: str
    mentions: int
    tagged: int


@dataclass(frozen=True)
class Alias:
    key: str
    text: str
    uses: int


@dataclass(frozen=True)
class Relation:
    """A fact of a knowledge base. `id` is the other side's, if the library has that entity."""

    predicate: str
    outgoing: bool
    name: str
    id: str | None


@dataclass(frozen=True)
class Alike:
    name: str
    type: str | None
    similarity: float
    id: str | None


@dataclass(frozen=True)
class Period:
    period: str
    photos: int


@dataclass(frozen=True)
class Profile:
    """`photos` is one page of the `total`. `similar` is None until the entity has a vector."""

    id: str
    name: str
    kind: Kind
    type: str
    aliases: list[Alias]
    relations: list[Relation]
    similar: list[Alike] | None
    timeline: list[Period]
    total: int
    photos: list[Card]


def search_entities(database: Database, text: str, kind: Kind | None, skip: int, limit: int) -> list[Listed]:
    rows = database.read("entities_search", key=squash(text), kind=kind, skip=skip, limit=limit)
    return [Listed(**row) for row in rows]


def load_entity(database: Database, identifier: str) -> Row:
    if not (rows := database.read("entity_load", id=identifier)):
        raise NotFound("The library has no such entity. It may have been merged or forgotten.")
    return rows[0]


def entity_named(database: Database, text: str) -> str:
    """The id of the entity with this name, or with this id."""
    if text == text.lower() and database.read("entity_load", id=text):
        return text
    key = squash(text)
    if found := {row["id"] for row in database.read("entities_by_alias", keys=[key])}:
        return key if key in found else str(min(found))
    if database.read("entity_load", id=f"{key}?"):
        return f"{key}?"
    near = ", ".join(one.name for one in search_entities(database, text, None, 0, 3)) if key else ""
    raise CutlineError(f"The library has no entity named {text!r}{f'; it has {near}' if near else ''}.")


def profile_of(database: Database, identifier: str, skip: int, limit: int) -> Profile:
    entity = load_entity(database, identifier)
    [posts] = database.read("entity_photos", id=identifier, skip=skip, limit=limit)
    aliases = [
        Alias(one["key"], json.loads(one["reading"] or "{}").get("name", one["key"]), one["uses"])
        for one in entity.pop("aliases")
    ]
    return Profile(
        **entity,
        aliases=aliases,
        relations=[
            Relation(**row) for row in database.read("entity_relations", id=identifier, limit=_RELATIONS)
        ],
        similar=_similar(database, identifier),
        timeline=_timeline([time for time in posts["times"] if time > UNDATED]),
        total=len(posts["times"]),
        photos=cards(database, posts["keys"]),
    )


def _similar(database: Database, identifier: str) -> list[Alike] | None:
    found = database.read("entity_vector", id=identifier)
    if not (found and database.read("vectors_indexed")):
        return None
    return [Alike(**row) for row in database.read("vectors_near", limit=_SIMILAR, **found[0])]


def _timeline(times: Sequence[float]) -> list[Period]:
    """By day, month, year or decade, with the empty periods between."""
    if not times:
        return []
    days = Counter(int(time // DAY) for time in times)
    first, last = min(days), max(days)
    digits, step = next(
        (digits, step)
        for digits, step, most in (
            (10, 1, 62),
            (7, 28, 5 * 366),
            (4, 365, 100 * 366),
            (3, 3_650, last - first),
        )
        if last - first <= most
    )
    counts: Counter[str] = Counter()
    for day in sorted({*days, *range(first, last, step)}):
        counts[moment(day * DAY).isoformat()[:digits]] += days[day]
    return [Period(period + "0s" * (digits == 3), photos) for period, photos in counts.items()]
