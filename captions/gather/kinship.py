"""Which of the photo's own names takes the place of a neighbour's: its ship for their ship."""

import re
from collections.abc import Mapping

from cutline.captions.archive import Record
from cutline.captions.gather.candidates import own_names
from cutline.captions.gather.context import Context
from cutline.core.records import Entity
from cutline.core.spelling import squash
from cutline.ingest.text.name_types import head_word

# Two names of one such type need not be the same sort of thing: a launch pad and a library.
_LOOSE_TYPES = {"Facility", "NaturalPlace", "Region", "Organization", "Event"}
# One photo may well show several of these.
_MANY = {"Spacecraft", "Vehicle", "Equipment", "Mission", "HeavenlyBody"}


def are_kin(one: Entity, other: Entity) -> bool:
    """Of one type, or two of a series, such as "Pier 4" and "Pier 9"."""
    if "Person" in (one.kind, other.kind):
        return False
    series = {squash(re.sub(r"\d+-?\w?\b|\b[IVX]+$", "0", each.name)) for each in (one, other)}
    if len(series) == 1:
        return True
    if one.fine in _MANY:
        return False
    heads = {head_word(each.name.split()) for each in (one, other)}
    return (
        one.fine is not None and one.fine == other.fine and (one.fine not in _LOOSE_TYPES or len(heads) == 1)
    )


def stand_ins(context: Context, source: Record, entities: Mapping[str, Entity]) -> dict[str, Entity]:
    """For each name that only the source is keyworded with, the photo's own name of that kind.

    A name of no known type gives way when the two photos' keywords differ in nothing else.
    """
    theirs, ours = own_names(source, context).keys(), own_names(context.photo, context).keys()
    lost, gained = (
        [entities[one] for one in sorted(some) if one in entities and entities[one].kind != "Person"]
        for some in (theirs - ours, ours - theirs - source.written)
    )
    only_change = len(source.tags - context.photo.tags) == len(context.photo.tags - source.tags) == 1
    if only_change and len(lost) == len(gained) == 1 and not lost[0].fine:
        return {lost[0].id: gained[0]}
    kin = {one.id: [other for other in gained if are_kin(one, other)] for one in lost}
    return {one: found[0] for one, found in kin.items() if len(found) == 1}
