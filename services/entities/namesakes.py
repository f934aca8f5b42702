"""Separate two people who have one name, by choosing photos. The choice is stored with the name's rulings."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.core.errors import CutlineError
from cutline.core.spelling import digest
from cutline.graph.names.entity_edges import posts_naming
from cutline.graph.names.entity_lookup import senses_beside
from cutline.graph.names.name_decisions import read_rulings
from cutline.ingest.linking.senses import FIRST, NAMESAKE_MARK, UNDECIDED, chosen_namesakes
from cutline.services.entities.entity_profiles import load_entity
from cutline.services.entities.merge_and_split import EntityCorrection, current_rulings, store_rulings
from cutline.services.library.graph_store import GraphStore

MOST_PHOTOS = 20_000


def separate_namesake(
    store: GraphStore, identifier: str, refs: Sequence[str], into: str | None = None
) -> EntityCorrection:
    """Move these of a person's photos to a new namesake, or to the one with the id `into`."""
    database = store.linked()
    entity = load_entity(database, identifier)
    if entity.kind != "Person" or not entity.aliases:
        raise CutlineError("Only a person with a full name can be parted from a namesake.")
    people = [one for one in senses_beside(database, identifier) if one.kind == "Person"]
    known = sorted((one for one in people if one.namesake != UNDECIDED), key=lambda one: one.namesake or 0)
    photos = {one.id: posts_naming(database, one.id, 0, MOST_PHOTOS + 1)[1] for one in people}
    if sum(map(len, photos.values())) > MOST_PHOTOS:
        raise CutlineError(f"A name that is on more than {MOST_PHOTOS:,} photos cannot be parted.")
    chosen = [key for key in photos[identifier] if digest(key) in set(refs)]
    if not refs or len(chosen) < len(set(refs)):
        raise CutlineError("Choose one or more of this person's photos.")
    numbers = {one.id: one.namesake or FIRST for one in known}
    if into is not None and (into not in numbers or into == identifier):
        raise CutlineError("The photos can only move to another person of this name.")
    placed = chosen_namesakes([one.key for one in entity.aliases], read_rulings(database))
    if not placed:  # From now on, the photos that are placed stand for each person.
        placed = {key: number for one, number in numbers.items() for key in photos[one]}
    number = numbers[into] if into else max(numbers.values()) + 1
    placed |= dict.fromkeys(chosen, number)
    if not into and len(set(placed.values())) <= len(numbers):
        raise CutlineError("Leave at least one photo with this person.")
    keys = sorted(placed) if len(set(placed.values())) > 1 else []
    rulings = [
        replace(one, photos=keys, namesakes=[placed[key] for key in keys])
        for one in current_rulings(database, entity)
    ]
    store_rulings(store, [one.alias for one in rulings], rulings)
    first = known[0].id
    left = first if number == min(placed.values()) else f"{first}{NAMESAKE_MARK}{number}"
    return EntityCorrection((left, first))
