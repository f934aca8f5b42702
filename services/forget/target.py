"""Work out which person a user means to forget."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from cutline.core.errors import CutlineError
from cutline.core.records import Entity
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.names.entity_lookup import ids_by_alias, read_entities, search_entities
from cutline.graph.names.name_decisions import ForgottenPerson, read_forgotten, resource_names
from cutline.ingest.forgetting.findings import hashed
from cutline.models.text import lexicon
from cutline.services.forget.person_name import PersonName

_BEARERS = 50


@dataclass(frozen=True)
class PersonToForget:
    """The person to forget, with their known `entities` and what `earlier` runs have stored."""

    name: str
    names: Sequence[PersonName]
    entities: frozenset[str]
    earlier: Sequence[ForgottenPerson]


def stored_as(database: Database, name: str) -> list[ForgottenPerson]:
    parsed = PersonName.parse(name)
    keys = {hashed(squash(name)), hashed(parsed.key)}
    people = read_forgotten(database)
    exact = [one for one in people if keys.intersection(one.spellings)]
    return exact or [
        one
        for one in people
        if {*map(hashed, parsed.spellings)}.intersection(one.spellings)
        and (not one.middles or hashed(parsed.middle) in one.middles)
    ]


def find_target(database: Database, name: str) -> PersonToForget:
    """Find the one person whom a name or an entity's id means, or raise an error that says why not."""
    name = name.strip()
    chosen = read_entities(database, [name]).get(name)
    name = chosen.name if chosen else name
    parsed, earlier = PersonName.parse(name), stored_as(database, name)
    ids = ids_by_alias(database, [squash(name), parsed.key])
    entities = [chosen] if chosen else list(read_entities(database, list(chain(*ids.values()))).values())
    # Whoever still has the name of a forgotten person has been told apart from them.
    people = [one for one in entities if one.kind == "Person" and (chosen or not earlier)]
    if (typed := next((one for one in entities if one.fine), None)) and not (people or earlier):
        raise CutlineError(
            f"{typed.name} is a {typed.fine} in this library, and only people can be forgotten."
        )
    full = parsed.given and not _is_surname(database, name, parsed)
    if not (full or earlier or (len(name.split()) == 1 and any(map(_is_known, people)))):
        raise CutlineError(f"Give the full name: {name!r} may mean many people.")
    people = [
        one for one in people if parsed.key in {PersonName.parse(text).key for text in one.aliases}
    ] or people
    if len(people) > 1:
        raise CutlineError(
            f"Several people are named {name}. Forget one of them on their page in the admin, "
            f"or give one of these in place of the name: {', '.join(sorted(one.id for one in people))}."
        )
    spellings = [
        text for one in people for text in (one.name, *one.aliases, *resource_names(database, one.id))
    ]
    names = [PersonName.parse(text) for text in (*spellings, name)]
    shown = people[0].name if people else name
    return PersonToForget(
        shown, [one for one in names if one.key], frozenset(one.id for one in people), earlier
    )


def _is_surname(database: Database, name: str, parsed: PersonName) -> bool:
    """Whether a name such as "Van Hale" is only a surname, as where the library has a Peter van Hale."""
    if parsed.given not in lexicon.PARTICLES:
        return False
    found = search_entities(database, parsed.key, "Person", 0, _BEARERS)
    longer = (PersonName.parse(one.name) for one in found)
    return parsed.given in name.split() or any("".join(one.surname) == parsed.key for one in longer)


def _is_known(person: Entity) -> bool:
    """Whether the entity is an identified person, and not an unresolved surname (an id that ends in "?")."""
    return not person.id.endswith("?")
