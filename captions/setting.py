"""Where and at what a photo was taken, and a plain sentence for a photo with no wording to borrow."""

from collections.abc import Collection, Sequence

from cutline.captions.names import Names, Scored
from cutline.captions.people import introduce
from cutline.captions.sentence import Sentence, series
from cutline.captions.things import framed
from cutline.core.records import Entity
from cutline.core.spelling import spaced
from cutline.ingest.shapes import head_word
from cutline.models import lexicon

_SCALE = {"City": 1, "Region": 2, "Country": 3}
_MOST_THINGS = 3
_MOST_PEOPLE = 8


def role_of(entity: Entity) -> str:
    """The part that a name can play in a setting: event, venue, City, Region, Country, or thing."""
    noun = (entity.frame or "").partition("{}")[2].strip()
    if entity.fine == "Event" or lexicon.HEADS.get(noun) == "Event":
        return "event"
    if entity.kind != "Location" or not entity.fine:
        return "thing"
    if entity.fine in _SCALE:
        return entity.fine
    return "City" if entity.fine in ("Town", "Village", "Settlement") else "venue"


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
    """ " during the Regatta at the Boathouse in Henley", from the likeliest name for each open part."""
    parts: dict[str, list[Entity]] = {}
    for one in sorted(names, key=lambda one: not one.required):
        part = role_of(one.entity)
        if part != "thing" and (one.required or not (part in filled or part in parts)):
            parts.setdefault(part, []).append(one.entity)
    result = Sentence()
    if "event" in parts:
        result += " during " + series([framed(entity) for entity in parts["event"]])
    if venues := parts.get("venue"):
        inside = venues[0].fine == "BodyOfWater" or head_word(venues[0].name.split()) in ("room", "building")
        result += (" in " if inside else " at ") + series([framed(entity) for entity in venues])
    places = [series([framed(entity) for entity in parts[scale]]) for scale in _SCALE if scale in parts]
    for index, place in enumerate(places):
        result += (", " if index else " in ") + place
    return result


def plain_sentence(names: Names, people: bool) -> Sentence | None:
    """Who or what, then where. It has no verb, because nothing says what is happening."""
    usable = [one for one in names.accepted if not one.is_person]
    shown = [
        one
        for one in names.accepted
        if one.is_person
        and (one.required or (one.candidate.own and (people or one.entity.id not in names.shortlist)))
    ]
    shown = [one for index, one in enumerate(shown) if one.required or index < _MOST_PEOPLE]
    subject = series([introduce(one, names) for one in shown])
    usable = distinct([one for one in usable if one.entity.id not in subject.entities], subject.text)
    things = [one for one in usable if role_of(one.entity) == "thing"]
    things = [
        one for index, one in enumerate(things) if one.required or index < (0 if shown else _MOST_THINGS)
    ]
    listed = series([framed(one.entity) for one in things])
    subject = subject + " with " + listed if subject and listed else subject or listed
    where = setting(usable)
    if not subject and where:
        return ("A scene" if where.text.startswith((" during", " at")) else "A view") + where
    return subject + where if subject else None
