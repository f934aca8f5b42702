"""Find an entity by name, and gather all that the library knows of one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cutline.core.dates import DAY, UNDATED
from cutline.core.errors import CutlineError, NotFound
from cutline.core.records import Kind
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.names.entity_edges import (
    LearnedRelation,
    Relation,
    learned_relations,
    posts_naming,
    relations_of,
)
from cutline.graph.names.entity_lookup import (
    Alias,
    Homonym,
    SpelledEntity,
    find_entity,
    ids_by_alias,
    search_entities,
    senses_beside,
)
from cutline.graph.names.vectors import SimilarEntity, entities_like
from cutline.graph.review.post_cards import Card, cards
from cutline.graph.time_span import moment
from cutline.ingest.linking.senses import UNDECIDED

_RELATIONS = 40
_SIMILAR = 8


@dataclass(frozen=True)
class PeriodCount:
    period: str
    photos: int


@dataclass(frozen=True)
class EntityProfile:
    """All that is known of an entity. `photos` is a page of `total`. `similar` is None without a vector."""

    id: str
    name: str
    kind: Kind
    type: str
    aliases: list[Alias]
    relations: list[Relation]
    similar: list[SimilarEntity] | None
    timeline: list[PeriodCount]
    total: int
    photos: list[Card]
    learned: list[LearnedRelation]
    homonyms: list[Homonym]
    undecided: bool  # It stands for the photos that may show any of several namesakes.


def load_entity(database: Database, identifier: str) -> SpelledEntity:
    if not (entity := find_entity(database, identifier)):
        raise NotFound("The library has no such name. It may have been merged or forgotten.")
    return entity


def entity_named(database: Database, text: str) -> str:
    """The id of the entity with this name, or with this id."""
    if text == text.lower() and find_entity(database, text):
        return text
    key, (surname, _, given) = squash(text), text.partition(",")
    for spelling in (key, squash(f"{given} {surname}")):
        if found := ids_by_alias(database, [spelling]).get(spelling):
            return spelling if spelling in found else min(found)
    if find_entity(database, f"{key}?"):
        return f"{key}?"
    near = ", ".join(one.name for one in search_entities(database, text, None, 0, 3)) if key else ""
    raise CutlineError(f"The library has no name like {text!r}{f'; it has {near}' if near else ''}.")


def profile_of(database: Database, identifier: str, skip: int, limit: int) -> EntityProfile:
    entity = load_entity(database, identifier)
    times, keys = posts_naming(database, identifier, skip, limit)
    senses = senses_beside(database, identifier)
    return EntityProfile(
        id=entity.id,
        name=entity.name,
        kind=entity.kind,
        type=entity.type,
        aliases=entity.aliases,
        relations=relations_of(database, identifier, _RELATIONS),
        similar=entities_like(database, identifier, _SIMILAR),
        timeline=_timeline([time for time in times if time > UNDATED]),
        total=len(times),
        photos=cards(database, keys),
        learned=learned_relations(database, identifier, _RELATIONS),
        homonyms=[one for one in senses if one.id != identifier],
        undecided=any(one.id == identifier and one.namesake == UNDECIDED for one in senses),
    )


def _timeline(times: Sequence[float]) -> list[PeriodCount]:
    """Photo counts by day, month, year or decade, including the empty periods between."""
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
    return [PeriodCount(period + "0s" * (digits == 3), photos) for period, photos in counts.items()]
