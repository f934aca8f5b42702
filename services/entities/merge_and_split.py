"""Merge, split and retype entities. Each is stored as rulings on spellings, which the linker replays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.core.errors import CutlineError
from cutline.core.records import Kind
from cutline.graph.database import Database
from cutline.graph.names.entity_lookup import SpelledEntity, find_entity
from cutline.graph.names.name_decisions import Ruling, read_rulings, replace_rulings
from cutline.ingest.linking.senses import KIND_MARK, NAMESAKE_MARK
from cutline.services.entities.entity_profiles import load_entity
from cutline.services.library.graph_store import GraphStore

_FINE = re.compile(r"[A-Z][A-Za-z]{1,39}")


@dataclass(frozen=True)
class EntityCorrection:
    """A stored correction that waits for `finish`. The first id in `left` that exists is its result."""

    left: tuple[str, ...]


def finish(store: GraphStore, correction: EntityCorrection) -> str | None:
    """Relink the library, which is slow, and return the id of the resulting entity."""
    database = store.linked()
    return next((one for one in correction.left if one and find_entity(database, one)), None)


def merge(store: GraphStore, identifier: str, into: str) -> EntityCorrection:
    """Merge an entity into another, which keeps its name and type."""
    database = store.database
    if identifier == into:
        raise CutlineError("That is the same name; choose another to merge it into.")
    source, target = (load_entity(database, one) for one in (identifier, into))
    if source.kind == target.kind and _stem_of(identifier) == _stem_of(into):
        raise CutlineError(
            "These are namesakes. Move the photos of one to the other, or take the parting back."
        )
    if identifier != _stem_of(identifier) != _stem_of(into):
        raise CutlineError(
            f"Other people or things share the spelling {source.name}, so merge the other into this one."
        )
    kept = current_rulings(database, target)
    kind, fine = _kind_and_fine(target) if source.type != target.type else (kept[0].kind, kept[0].fine)
    named = _main_alias(target, kept)
    rulings = [replace(one, leads=one.alias == named) for one in kept]
    rulings += [
        replace(one, stem=kept[0].stem, leads=False, merged=one.merged or source.name)
        for one in current_rulings(database, source)
    ]
    # Each spelling's own entity takes the type. What else the spelling means stays as it is.
    moved = {one.key for one in source.aliases}
    rulings = [
        replace(
            one,
            kind=kind,
            fine=fine,
            was=_original_kind(one, source if one.alias in moved else target),
        )
        for one in rulings
    ]
    return _store_correction(store, rulings, into)


def split(store: GraphStore, identifier: str, aliases: Sequence[str]) -> EntityCorrection:
    """Move these spellings to an entity of their own."""
    entity = load_entity(store.database, identifier)
    kept = current_rulings(store.database, entity)
    leaving, staying = ([one for one in kept if (one.alias in aliases) == side] for side in (True, False))
    if not (leaving and staying):
        raise CutlineError("Choose the spellings that mean something else, and leave at least one.")
    stem = staying[0].alias if staying[0].stem in aliases else staying[0].stem
    # A type that came with a merge goes, and one that the editor gave these spellings stays.
    rulings = [
        Ruling(one.alias, leaving[0].alias, bare=one.bare)
        if one.merged
        else Ruling(one.alias, leaving[0].alias, one.kind, one.fine, bare=one.bare, was=one.was)
        for one in leaving
    ]
    return _store_correction(store, rulings + [replace(one, stem=stem) for one in staying])


def retype(store: GraphStore, identifier: str, kind: Kind, fine: str) -> EntityCorrection:
    entity = load_entity(store.database, identifier)
    fine = "".join(word[0].upper() + word[1:] for word in fine.split())
    if fine and not _FINE.fullmatch(fine):
        raise CutlineError("A finer type is up to 40 letters from A to Z, such as Astronaut or Sports Team.")
    kept = current_rulings(store.database, entity)
    rulings = [replace(one, kind=kind, fine=fine or None, was=_original_kind(one, entity)) for one in kept]
    return _store_correction(store, rulings, f"{_stem_of(identifier)}{KIND_MARK}{kind.lower()}")


def is_ruled(database: Database, aliases: Sequence[str]) -> bool:
    return not read_rulings(database).keys().isdisjoint(aliases)


def clear_rulings(store: GraphStore, identifier: str) -> EntityCorrection:
    """Delete the rulings on an entity's spellings, so that the linker decides them again."""
    entity = load_entity(store.database, identifier)
    store_rulings(store, [one.key for one in entity.aliases], [])
    return EntityCorrection((identifier, _stem_of(identifier)))


def current_rulings(database: Database, entity: SpelledEntity) -> list[Ruling]:
    """Rulings that keep the entity as it is. A lone surname has no alias until it is ruled on."""
    identifier, earlier = entity.id, read_rulings(database)
    if identifier.endswith("?"):
        return [Ruling(identifier[:-1], identifier[:-1], "Person", bare=True)]
    keys = [one.key for one in entity.aliases]
    stem = keys[0] if "~" in identifier else _stem_of(identifier)  # Such an id is a part of another stem.
    return [replace(earlier.get(key) or Ruling(key, stem), stem=stem) for key in keys]


def _original_kind(ruling: Ruling, entity: SpelledEntity) -> Kind | None:
    """The kind that the entity would have without any ruling."""
    return ruling.was if ruling.kind == entity.kind else entity.kind


def _stem_of(identifier: str) -> str:
    return identifier.partition(KIND_MARK)[0].partition(NAMESAKE_MARK)[0]


def _kind_and_fine(entity: SpelledEntity) -> tuple[Kind, str | None]:
    return entity.kind, entity.type if entity.type != entity.kind else None


def _main_alias(entity: SpelledEntity, rulings: Sequence[Ruling]) -> str:
    spelled = (one.key for one in entity.aliases if one.text == entity.name)
    return next(spelled, rulings[0].alias)


def _store_correction(store: GraphStore, rulings: Sequence[Ruling], sense: str = "") -> EntityCorrection:
    """Store the rulings. `sense` is the resulting entity's id, in case the spellings still have several."""
    by_alias = {
        one.alias: replace(one, bare=any(other.bare for other in rulings if other.alias == one.alias))
        for one in reversed(rulings)
    }
    store_rulings(store, list(by_alias), list(by_alias.values()))
    return EntityCorrection((sense, rulings[0].stem))


def store_rulings(store: GraphStore, aliases: Sequence[str], rulings: Sequence[Ruling]) -> None:
    with store.writing(stop_linker=True) as database:
        replace_rulings(database, aliases, rulings)
