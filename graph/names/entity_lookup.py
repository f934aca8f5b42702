"""Find entities by id, by spelling or by surname."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cutline.core.records import Entity, Kind
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.names.name_decisions import Ruling

# DBpedia's predicates for the side that a person is on now.
_MEMBERSHIPS = ["team", "currentTeam", "club", "currentclub", "nationalTeam"]


@dataclass(frozen=True)
class ListedEntity:
    """A search result. `mentions` counts the posts whose words name it, `tagged` those whose tags do."""

    id: str
    name: str
    kind: Kind
    type: str
    mentions: int
    tagged: int


@dataclass(frozen=True)
class Alias:
    """A spelling of an entity. `merged` names the entity that an editor's merge took it from."""

    key: str
    text: str
    uses: int
    merged: str | None = None


@dataclass(frozen=True)
class SpelledEntity:
    """An entity with its aliases, the most used first."""

    id: str
    name: str
    kind: Kind
    type: str
    aliases: list[Alias]


@dataclass(frozen=True)
class Homonym:
    """An entity that shares a spelling. The namesake 0 stands for the photos that may show any of them."""

    id: str
    name: str
    kind: Kind
    type: str
    namesake: int | None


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
        Alias(
            one["key"], json.loads(one["reading"] or "{}").get("name", one["key"]), one["uses"], one["merged"]
        )
        for one in rows[0].pop("aliases")
    ]
    return SpelledEntity(**rows[0], aliases=aliases)


def ids_by_alias(database: Database, keys: Iterable[str], kind: Kind | None = None) -> dict[str, list[str]]:
    """For each key that is a spelling, an id or a label, the entities that go by it, the usual one first.

    Where some of them are of `kind`, it gives only those.
    """
    found: dict[str, list[str]] = {}
    rows = database.read("entities/entities_by_alias", keys=sorted(set(keys)))
    matching = {row["key"] for row in rows if row["kind"] == kind}
    for row in (row for row in rows if row["kind"] == kind or row["key"] not in matching):
        found.setdefault(row["key"], []).append(row["id"])
    return found


def senses_beside(database: Database, identifier: str) -> list[Homonym]:
    """The entities that share a spelling with this one, itself included."""
    found = (Homonym(**row) for row in database.read("senses/entity_senses", id=identifier))
    return sorted(found, key=lambda one: (one.namesake == 0, one.id))


def ids_by_surname(database: Database, surname: str) -> list[str]:
    return [row["id"] for row in database.read("entities/entities_by_surname", surname=surname)]


def entity_types(database: Database) -> dict[str, Kind]:
    return {row["type"]: row["kind"] for row in database.read("entities/entity_types")}


def search_entities(
    database: Database, text: str, kind: Kind | None, skip: int, limit: int
) -> list[ListedEntity]:
    parts = list(filter(None, map(squash, text.replace(",", " ").split())))
    keys = {"key": squash(text), "words": parts, "longest": max(parts, key=len, default="")}
    rows = database.read("entities/entities_search", **keys, kind=kind, skip=skip, limit=limit)
    return [ListedEntity(**row) for row in rows]


def merged_names(database: Database, rulings: Iterable[Ruling]) -> dict[str, str]:
    """For each spelling that was merged into another and has no second meaning, the name that it now has."""
    if not (aliases := [one.alias for one in rulings if one.merged]):
        return {}
    ids = {alias: found[0] for alias, found in ids_by_alias(database, aliases).items() if len(found) == 1}
    entities = read_entities(database, list(ids.values()))
    return {alias: entities[one].name for alias, one in ids.items() if one in entities}
