"""Where and at what a photo was taken."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from cutline.captions.scored import Scored
from cutline.captions.sentence import Edit, Sentence, series
from cutline.captions.things import framed
from cutline.core.records import Entity
from cutline.core.spelling import spaced, squash
from cutline.ingest.shapes import bare, head_word
from cutline.models import lexicon
from cutline.models.places import regions_of

PLACES = ("Area", "City", "Region", "Country")
_LEADS = {"vessel": " aboard ", "event": " during ", "venue": " at "}
_USE = re.compile(
    r"\b(?:(?P<vessel>aboard|on ?board)|(?P<event>during)|(?P<venue>at|inside)|(?P<Area>in)) (?:the )?$"
)


def part_of(name: Scored) -> str:
    """The part that a name can play in a setting: vessel, event, venue, one of PLACES, or thing."""
    entity = name.entity
    if entity.fine in PLACES:
        return entity.fine
    if entity.fine in ("Town", "Village", "Settlement"):
        return "City"
    if entity.kind == "Location" and bare(entity.name) in lexicon.SHORT_REGIONS:
        return "Region"
    noun = (entity.frame or "").partition("{}")[2].strip()
    if entity.fine == "Event" or lexicon.HEADS.get(noun) == "Event":
        return "event"
    if entity.kind == "Location" and entity.fine:
        return "venue"
    uses = Counter(
        found.lastgroup if (found := _USE.search(record.source.text[: mention.start][-20:])) else None
        for record in (witness.record for witness in name.candidate.witnesses)
        for identifier, mention in record.mentions
        if identifier == entity.id and mention.field == "description" and mention.frame == entity.frame
    )
    use = (uses and entity.frame and uses.most_common(1)[0][0]) or "thing"
    return use if use != "Area" or entity.kind == "Location" else "thing"


def distinct(names: Sequence[Scored], said: str = "") -> list[Scored]:
    """Leave out a name that is part of another, or that has been said: "Apollo" beside "Apollo 14"."""
    spelled = [spaced(one.entity.name) for one in names]
    return [
        one
        for one, name in zip(names, spelled, strict=True)
        if one.required
        or not (name in spaced(said) or any(name in other and name != other for other in spelled))
    ]


def setting(names: Sequence[Scored], filled: Collection[str] = ()) -> Sentence:
    """Such as " during the Regatta at the Boathouse in Henley", the likeliest name for each open part."""
    parts: dict[str, list[Scored]] = {}
    for one in sorted(names, key=lambda one: not one.required):
        part = part_of(one)
        if part != "thing" and (one.required or not (part in filled or part in parts)):
            parts.setdefault(part, []).append(one)
    result = Sentence()
    for part, lead in _LEADS.items():
        if found := parts.get(part):
            lead = " in " if part == "venue" and _is_entered(found[0].entity) else lead
            result += lead + series([in_full(one) for one in found])
    places = [parts[scale] for scale in PLACES if scale in parts]
    if "Area" in parts and places[1:] and not (places[0][0].required or _lies_in(places[0][0], places[1][0])):
        del places[0]  # It may be part of the town, or an ocean.
    for index, place in enumerate(places):
        if not index or place[0].required or any(_lies_in(inner[0], place[0]) for inner in places[:index]):
            named = series([framed(one.entity) for one in place])
            result += ", " + named.sub("^the ") if index else " in " + named
    return result + "," * ("," in result.masked)


def in_full(name: Scored) -> Sentence:
    """With its acronym in brackets, where the nearest caption that names it does so."""
    entity, result = name.entity, framed(name.entity)
    for witness in name.candidate.witnesses[:1]:
        for alias in entity.aliases:
            if f"{entity.name} ({alias})" in witness.record.source.text:
                short = " (" + Sentence.name(alias, entity.kind, entity.id, entity.fine) + ")"
                return result.edit([Edit(result.marks[0].end, result.marks[0].end, short)])
    return result


def _is_entered(venue: Entity) -> bool:
    return venue.fine == "BodyOfWater" or head_word(venue.name.split()) in ("room", "building")


def _lies_in(inner: Scored, outer: Scored) -> bool:
    """By the gazetteer, or because a caption writes the two together."""
    together = spaced(f"{inner.entity.name} {outer.entity.name}")
    return squash(outer.entity.name) in regions_of(inner.entity.name) or any(
        together in spaced(witness.record.source.text) for witness in inner.candidate.witnesses
    )
