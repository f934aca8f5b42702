"""How places lie in one another, and which of two rival names is right. QCV settles that."""

from collections.abc import Collection
from dataclasses import replace
from itertools import combinations

from cutline.captions.choose.weighed import Weighed
from cutline.captions.gather.usage import SCALES
from cutline.captions.weigh.phrase_chances import Option
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.qcv import MAX_CANDIDATES, validate
from cutline.models.text.gazetteer import regions_of

_COHERENCE = 0.3
_ONE_AT_A_TIME = ("Ship", "Aircraft", "Band", "Animal", "Work")
SPOT = -1  # The scale of a place with no name.
_VESSEL, VENUE, _AREA, _CITY = range(4)


def losing_rivals(evidence: Weighed, database: Database, qcv: bool) -> set[str]:
    """Of several names of a kind that no caption has together, all but the one that fits the rest.

    Venues, towns and events are rivals, and so are the ships or bands that are only the neighbours'.
    """
    slots: dict[str, list[Scored]] = {}
    for one in sorted(evidence.names.accepted, key=lambda one: not one.is_stated):
        if not one.is_person and (use := one.use) in ("event", "venue", "City", "Region", "Country"):
            slots.setdefault(use, []).append(one)
        elif not (one.is_person or one.candidate.own or one.required) and one.entity.fine in _ONE_AT_A_TIME:
            slots.setdefault(one.entity.type, []).append(one)
    if all(_together(*pair, evidence) for found in slots.values() for pair in combinations(found, 2)):
        return set()
    priors = [
        {
            one.entity.id: one.probability + 2 * one.is_stated + 0.2 * bool(one.candidate.own)
            for one in found[:MAX_CANDIDATES]
        }
        for found in slots.values()
    ]
    keys = [one.record.post.key for one in evidence.words.context.sources]
    winners = validate(database, keys, priors, coherence=_COHERENCE * qcv).entities
    return {
        one.entity.id
        for found, winner in zip(slots.values(), winners, strict=True)
        for one in found
        if winner and not (one.is_stated or _together(one, evidence.names.scored[winner], evidence))
    }


def without_losers(names: Names, losers: Collection[str]) -> Names:
    """A place or an event that has lost may still describe another name. A ship or a band may not."""
    lost = [names.scored[one] for one in losers]
    barred = {
        one.entity.id: replace(one, barred="a rival fits the other names better")
        for one in lost
        if one.entity.fine in _ONE_AT_A_TIME and not one.candidate.own
    }
    return replace(names, scored=names.scored | barred)


def is_place(name: Scored) -> bool:
    return not name.is_person and name.use in SCALES


def lie_together(inner: Scored, outer: Scored, evidence: Weighed) -> bool:
    if inner.entity.fine == "BodyOfWater" and outer.use == "City":
        return False  # Only a caption's own words can say how: "near", "off".
    if _together(inner, outer, evidence):
        return True
    uses = inner.use, outer.use
    if uses[0] == uses[1] or "thing" in uses or (uses[0] == "vessel" and inner.candidate.witnesses):
        return False
    if uses[0] in ("Area", "Region"):
        return False
    if uses[0] == "City" and (regions := regions_of(inner.entity.name)):
        return squash(outer.entity.name) in regions
    scored = evidence.names.scored
    around = [scored[wider] for one, wider in evidence.nestings if one == inner.entity.id and wider in scored]
    if around and not outer.is_stated and not any(_may_hold(one, outer, evidence) for one in around):
        return False  # Captions place it somewhere else.
    return all(one.candidate.own or one.probability >= 0.9 for one in (inner, outer))


def _may_hold(known: Scored, other: Scored, evidence: Weighed) -> bool:
    """Whether two places that are said to hold one venue can both do so."""
    if known.entity.fine not in ("City", "Region") or _together(known, other, evidence):
        return True
    town, region = (known, other) if known.entity.fine == "City" else (other, known)
    return squash(region.entity.name) in regions_of(town.entity.name)


def _together(one: Scored, other: Scored, evidence: Weighed) -> bool:
    pair = one.entity.id, other.entity.id
    if one is other or pair in evidence.nestings or pair[::-1] in evidence.nestings:
        return True
    return one.entity.kind != "Location" and any(
        set(pair) <= each.record.lead_entities for each in one.candidate.witnesses
    )


def named_place(option: Option, evidence: Weighed) -> Scored | None:
    scored = evidence.names.scored
    named = [scored[one] for one in option.phrase.main.entities if one in scored]
    return next(iter(named or evidence.named_in(option.phrase)[-1:]), None)


def scale_of(option: Option, evidence: Weighed) -> int:
    """A name that is only used as a place counts as a venue."""
    if (place := named_place(option, evidence)) is None:
        return SPOT
    if option.phrase.words[0].text.lower() in ("aboard", "onboard"):
        return _VESSEL
    use = place.use
    return SCALES.index(use) if use in SCALES else _AREA if place.entity.kind == "Location" else VENUE


def inner_first(evidence: Weighed, first: Option, second: Option) -> int:
    if first.phrase.part != second.phrase.part:
        return 1 if first.phrase.part > second.phrase.part else -1
    if first.phrase.part != "place":
        return first.phrase.start - second.phrase.start
    one, other = (
        place.entity.id if (place := named_place(each, evidence)) else "" for each in (first, second)
    )
    written = ((other, one) in evidence.nestings) - ((one, other) in evidence.nestings)
    return written or scale_of(first, evidence) - scale_of(second, evidence)
