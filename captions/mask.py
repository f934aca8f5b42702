"""The mask: the terms that a caption must include, and those that it must exclude."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cutline.captions.graph_reader import GraphReader
from cutline.core.errors import CutlineError
from cutline.core.records import Entity
from cutline.core.spelling import spaced, squash
from cutline.graph.names.entity_lookup import ids_by_surname
from cutline.ingest.text.headings import given_name_first
from cutline.ingest.text.name_types import could_be_person, is_lone_surname, surname_key, without_suffix
from cutline.models.text import lexicon
from cutline.models.text.synonyms import Thing
from cutline.models.text.wordnet import WordNet

NEW_PERSON = "new:"  # It opens the id of somebody whom the graph does not have.
_TYPE = re.compile(r"type\s*:(.+)|<(.+)>", re.IGNORECASE)
_SYNONYMS = {"people": "person", "place": "location", "organisation": "organization"}
_KINDS = {"person", "location", "organization", "miscellaneous"}


@dataclass(frozen=True)
class Term:
    """One --include or --exclude: a type, a name with the entities that it may mean, or a thing."""

    typed: str
    type: str | None = None
    entities: tuple[Entity, ...] = ()
    thing: Thing | None = None

    def matches(self, entity: Entity) -> bool:
        if self.type:
            return self.type in (squash(entity.kind), squash(entity.type))
        return any(entity.id == other.id for other in self.entities)


@dataclass(frozen=True)
class Mask:
    include: tuple[Term, ...] = ()
    exclude: tuple[Term, ...] = ()

    @classmethod
    def resolve(
        cls, graph: GraphReader, wordnet: WordNet, include: Sequence[str], exclude: Sequence[str]
    ) -> "Mask":
        return cls(
            tuple(_term(graph, typed) for typed in include),
            tuple(_with_thing(_term(graph, typed), wordnet) for typed in exclude),
        )

    def with_new_people(self, added: Sequence[str]) -> "Mask":
        """Treat each unknown full name that an editor has added to one photo as a new person."""

        def known(term: Term) -> Term:
            name, is_new = (
                given_name_first(term.typed),
                term.typed in added and not (term.type or term.entities),
            )
            name = name.title() if name.islower() else name
            if not (is_new and " " in name and could_be_person(name.split())):
                return term
            return replace(
                term, entities=(Entity(NEW_PERSON + squash(name), name, "Person", aliases=(name,)),)
            )

        return replace(self, include=tuple(map(known, self.include)))

    @staticmethod
    def is_type(typed: str) -> bool:
        """Whether a term is written as a type, such as type:Person."""
        return bool(_TYPE.fullmatch(typed.strip()))

    @property
    def hides_people(self) -> bool:
        return any(term.type == "person" for term in self.exclude)

    def excludes(self, entity: Entity) -> bool:
        """Whether an entity is excluded, or its name contains something that is."""
        return any(term.matches(entity) for term in self.exclude) or self.forbids(entity.name)

    def forbids(self, text: str) -> bool:
        plain = spaced(text) if self.exclude else ""
        return any(
            spelling in plain for term in self.exclude if not term.type for spelling in _spellings(term)
        ) or any(term.thing.is_said_in(text) for term in self.exclude if term.thing)


def _with_thing(term: Term, wordnet: WordNet) -> Term:
    """Let a term also match an everyday thing, unless it is a type or a known name with a capital."""
    if term.type or (term.entities and not term.typed.islower()):
        return term
    return replace(term, thing=Thing.called(term.typed, wordnet))


def _spellings(term: Term) -> Iterable[str]:
    return [spaced(term.typed), *(spaced(alias) for entity in term.entities for alias in entity.aliases)]


def _term(graph: GraphReader, typed: str) -> Term:
    if not squash(typed):
        raise CutlineError(
            f"{typed!r} is no name to include or exclude; give a name, or a type as type:Person."
        )
    explicit = _TYPE.fullmatch(typed.strip())
    key = squash(explicit[1] or explicit[2] if explicit else typed)
    key = _SYNONYMS.get(key, key)
    known = _KINDS | lexicon.ROLES | {squash(fine) for fine in lexicon.KIND_OF_FINE}
    if key in _KINDS:
        return Term(typed, key)
    if explicit:
        if key not in known | set(map(squash, graph.types)):
            raise CutlineError(
                f"There is no type {typed!r}; "
                "the coarse types are Person, Location, Organization and Miscellaneous."
            )
        return Term(typed, key)
    parts = given_name_first(typed).split()
    proper = without_suffix(parts)
    ids = [one for found in graph.named([typed, given_name_first(typed)]).values() for one in found]
    bearers = graph.entities(ids_by_surname(graph.database, surname_key(given_name_first(typed))))
    if is_lone_surname(parts):
        ids += [*bearers, f"{squash(typed)}?"]
    elif not ids:  # Another middle name or suffix than the library's.
        ids += [one for one, entity in bearers.items() if squash(entity.name.split()[0]) == squash(proper[0])]
    entities = tuple(graph.entities(list(dict.fromkeys(ids))).values())
    return Term(typed, key if not entities and key in known else None, entities)
