"""A plain sentence, for a photo with no wording to borrow."""

import re
from collections.abc import Sequence

from cutline.captions.dates import STAND_IN_DATE
from cutline.captions.grammar import article
from cutline.captions.introductions import introduce
from cutline.captions.scored import Names, Scored
from cutline.captions.sentence import Sentence, series
from cutline.captions.setting import distinct, in_full, part_of, setting
from cutline.core.spelling import squash
from cutline.ingest.shapes import abbreviates, bare, is_acronym
from cutline.ingest.tags import is_equipment
from cutline.models import lexicon

_MOST_THINGS = 2
_MOST_PEOPLE = 8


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
    others = [one for one in names.accepted if not one.is_person and one.entity.id not in subject.entities]
    usable = distinct([one for one in others if one.required or _is_solid(one, others)], subject.text)
    things = [one for one in usable if part_of(one) == "thing"]
    cameras = [one for one in things if not (one.required or one.entity.fine) and _is_camera(one)]
    things = [one for one in things if one not in cameras]
    # An organisation is seldom what a photo shows.
    things.sort(key=lambda one: (not one.candidate.own, one.entity.fine == "Organization", _is_ordinary(one)))
    room = 0 if shown else _MOST_THINGS
    things[1:] = [one for one in things[1:] if one.required or _goes_with(one, things[0])]
    listed = series([in_full(one) for index, one in enumerate(things) if one.required or index < room])
    subject = subject + " with " + listed if subject and listed else subject or listed
    where = setting(usable)
    for camera in cameras[:1]:
        entity = camera.entity
        means = f" with {article(entity.name)} " + Sentence.name(entity.name, entity.kind, entity.id)
        where += ", taken" + means if subject else means
    if not subject and where:
        return "Photo taken" + where + " " + Sentence.name(f"on {STAND_IN_DATE}", None, None)
    return subject + where if subject else None


def _goes_with(name: Scored, first: Scored) -> bool:
    """Two keywords make one subject only if both are full names, or of a kind, or a caption has them both."""
    pair = {name.entity.id, first.entity.id}
    alike = name.entity.fine is not None and name.entity.fine == first.entity.fine
    alike |= all(" " in one.entity.name and not _is_ordinary(one) for one in (name, first))
    return alike or any(pair <= witness.record.led for witness in name.candidate.witnesses)


def _is_ordinary(name: Scored) -> bool:
    entity = name.entity
    return not (entity.fine or entity.frame) and all(map(lexicon.is_common, entity.name.split()))


def _is_camera(name: Scored) -> bool:
    """A make with a model, which captions spell out: "Nikon D500"."""
    return is_equipment(name.entity.name) and bool(re.search(r" .*\d", name.entity.name))


def _is_solid(name: Scored, others: Sequence[Scored]) -> bool:
    """Whether it can stand without a sentence around it. A capital letter alone does not show that."""
    entity, parts = name.entity, name.entity.name.split()
    texts = [witness.record.source.text for witness in name.candidate.witnesses]
    if name.candidate.own & {"field", "path"}:
        return True
    if entity.name.istitle() and any(f" {entity.name.lower()} " in text for text in texts):
        return False
    if len(parts) == 1 and not (entity.fine and part_of(name) != "thing"):
        key = squash(entity.name)
        if bare(entity.name) in lexicon.ABBREVIATIONS | lexicon.SEASONS or len(key) < 3:
            return False
        if is_acronym(entity.name):
            spelled_out = any(abbreviates(entity.name, other.entity.name.split()) for other in others)
            return bool(texts) and not spelled_out
        if not texts and re.search(r"[a-z]{3}[A-Z\d]", entity.name):  # Words run together.
            return False
    if any(word.lower() in lexicon.SENSITIVE for word in parts):
        return False
    tagged = name.candidate.own and (len(parts) > 1 or not _is_ordinary(name))
    return bool(entity.fine or entity.frame or tagged)
