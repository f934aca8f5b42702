"""Where and at what a photo was taken, and a plain sentence for a photo with no wording to borrow."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from cutline.captions.introductions import introduce
from cutline.captions.names import Names, Scored
from cutline.captions.sentence import Edit, Sentence, series
from cutline.captions.things import framed
from cutline.core.records import Entity
from cutline.core.spelling import spaced, squash
from cutline.ingest.shapes import head_word
from cutline.models import lexicon
from cutline.models.places import regions_of

PLACES = ("City", "Region", "Country")
_LEADS = {"vessel": " aboard ", "event": " during ", "venue": " at "}
_USE = re.compile(r"\b(?:(?P<vessel>aboard|on ?board)|(?P<event>during)|(?P<venue>at|inside)) (?:the )?$")
_MOST_THINGS = 3
_MOST_PEOPLE = 8


def part_of(name: Scored) -> str:
    """The part that a name can play in a setting: vessel, event, venue, City, Region, Country, or thing."""
    entity = name.entity
    if entity.fine in PLACES:
        return entity.fine
    if entity.fine in ("Town", "Village", "Settlement"):
        return "City"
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
    return (uses and entity.frame and uses.most_common(1)[0][0]) or "thing"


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
            result += lead + series([_in_full(one) for one in found])
    places = [parts[scale] for scale in PLACES if scale in parts]
    for index, place in enumerate(places):
        if not index or place[0].required or _lies_in(places[0][0], place[0]):
            result += (", " if index else " in ") + series([framed(one.entity) for one in place])
    return result + "," * ("," in result.masked)


def _in_full(name: Scored) -> Sentence:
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


def plain_sentence(names: Names, people: bool) -> Sentence | None:
    """Who or what, then where. It has no verb, because nothing says what is happening."""
    shown = [
        one
        for one in names.accepted
        if one.is_person
        and (one.required or (one.candidate.own and (people or one.entity.id not in names.shortlist)))
    ]
    shown = [one for index, one in enumerate(shown) if one.required or index < _MOST_PEOPLE]
    subject = series([introduce(one, names) for one in shown])
    usable = [one for one in names.accepted if not one.is_person and one.entity.id not in subject.entities]
    usable = distinct([one for one in usable if one.required or _is_solid(one)], subject.text)
    things = [one for one in usable if part_of(one) == "thing"]
    # An organisation is seldom what a photo shows.
    things.sort(key=lambda one: (not one.candidate.own, one.entity.fine == "Organization"))
    room = 0 if shown else _MOST_THINGS
    things = [one for index, one in enumerate(things) if one.required or index < room]
    listed = series([_in_full(one) for one in things])
    if not shown and not any(one.entity.frame or one.entity.fine for one in things):
        listed = listed.sub(" and ", ", ")  # A label, as nothing says how these go together.
    subject = subject + " with " + listed if subject and listed else subject or listed
    where = setting(usable)
    if not subject and where:
        return "Photo taken" + where + " " + Sentence.name("on May 1, 2000", None, None)
    return subject + where if subject else None


def _is_solid(name: Scored) -> bool:
    """Whether it can stand without a sentence around it. A capital letter alone does not show that."""
    entity = name.entity
    texts = [witness.record.source.text for witness in name.candidate.witnesses]
    if entity.name.istitle() and any(f" {entity.name.lower()} " in text for text in texts):
        return "field" in name.candidate.own
    ordinary = all(map(lexicon.is_common, entity.name.split()))
    return bool(entity.fine or entity.frame or (name.candidate.own and (" " in entity.name or not ordinary)))
