"""Find entities by id, by spelling or by surname."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cutline.core.records import Entity, Kind
from cutline.core.spelling import squash
from cutline.graph.database import Database

# DBpedia's predicates for the side that a person is on now.
_MEMBERSHIPS = ["team", "currentTeam", "club", "currentclub", "nationalTeam"]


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
class SpelledEntity:
    """An entity with its aliases, the most used first."""

    id: str
    name: str
    kind: Kind
    type: str
    aliases: list[Alias]


def read_entities(database: Database, ids: Sequence[str]) -> dict[str, Entity]:
    found = {}
    for row in database.read("entities/entities_load", ids=ids, memberships=_MEMBERSHIPS):
        row |= {"aliases": tuple(row["aliases"]), "teams": tuple(map(squash, row["teams"]))}
        found[row["id"]] = Entity(**row)
    return found


def find_entity(database: Database, identifier: str) -> SpelledEntity | None:
    if not (rows := database.read("entities/entity_with_aliases", id=identifier)):
        return None
    aliases = [
        Alias(one["key"], json.loads(one["reading"] or "{}").get("name", one["key"]), one["uses"])
        for one in rows[0].pop("aliases")
    ]
    return SpelledEntity(**rows[0], aliases=aliases)


def ids_by_alias(database: Database, keys: Iterable[str]) -> dict[str, list[str]]:
    """For each key that is a spelling, an id or a label, the entities that go by it."""
    found: dict[str, list[str]] = {}
    for row in database.read("entities/entities_by_alias", keys=sorted(set(keys))):
        found.setdefault(row["key"], []).append(row["id"])
    return found


def ids_by_surname(database: Database, surname: str) -> list[str]:
    return [row["id"] for row in database.read("entities/entities_by_surname", surname=surname)]


def entity_types(database: Database) -> list[str]:
    return [row["type"] for row in database.read("entities/entity_types")]


def search_entities(database: Database, text: str, kind: Kind | None, skip: int, limit: int) -> list[Listed]:
    rows = database.read("entities/entities_search", key=squash(text), kind=kind, skip=skip, limit=limit)
    return [Listed(**row) for row in rows]
