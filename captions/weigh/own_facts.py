"""Favours the names in a photo's own record, and rules out neighbours' names of the same kind."""

import re
from dataclasses import replace

from cutline.captions.gather.candidates import own_names
from cutline.captions.gather.keywords import subject_words
from cutline.captions.gather.neighbours import FEW_TAGS, Context
from cutline.captions.weigh.scored_names import USES, Scored
from cutline.core.records import Entity
from cutline.core.spelling import spaced, squash
from cutline.ingest.text.keyword_names import is_housekeeping
from cutline.ingest.text.name_types import head_word, is_numeral
from cutline.models.text.gazetteer import kilometres, regions_of
from cutline.models.text.lexicon import stems

_SPELLED = 0.4
_UNTRIED = 0.65
_NEAR_KM = 10
_REACH_KM = {"Region": 80, "Country": 300, "BodyOfWater": 300}
_IN_TITLE = 0.9
# Two names of one such type need not be the same sort of thing: a launch pad and a library.
_LOOSE_TYPES = {"Facility", "NaturalPlace", "Region", "Organization", "Event"}
# One photo may well show several of these.
_MANY = {"Spacecraft", "Vehicle", "Equipment", "Mission", "HeavenlyBody"}


def apply_own_facts(context: Context, scored: dict[str, Scored]) -> None:
    post = context.photo.post
    for identifier, mention in context.photo.mentions:
        if mention.field == "field" and mention.fine in USES and identifier in scored:
            scored[identifier] = replace(scored[identifier], field_type=mention.fine)
        elif mention.field == "title" and identifier in scored and not context.photo.source.text:
            scored[identifier] = replace(
                scored[identifier], probability=max(scored[identifier].probability, _IN_TITLE)
            )
    meant = {one.entity.name for one in scored.values() if one.candidate.own}
    keywords = [set(stems(subject_words(tag))) for tag in post.keywords]
    for identifier, one in scored.items():
        # The keyword "HMS Wren (frigate)" and the captions' "Wren" are two entities.
        words = set(stems(one.entity.name))
        spelled = words in keywords or (
            (one.entity.kind != "Location" or one.entity.fine == "HeavenlyBody")
            and any(tag >= words for tag in keywords)
        )
        if spelled and one.probability >= _SPELLED and not (one.entity.name in meant or one.is_person):
            scored[identifier] = replace(one, candidate=replace(one.candidate, own=frozenset({"tag"})))
    for identifier, one in scored.items():
        witnesses, words = one.candidate.witnesses, set(stems(one.entity.name))
        if "tag" in one.candidate.own and len(context.photo.tags) <= FEW_TAGS and _is_untried(one):
            scored[identifier] = replace(one, probability=max(one.probability, _UNTRIED))
        elif not (one.candidate.own or any(each.closeness for each in witnesses)):
            scored[identifier] = replace(one, near=any(tag and tag <= words for tag in keywords))
    _add_own_town(scored)


def rule_out_rivals(context: Context, scored: dict[str, Scored]) -> None:
    own = [one for one in scored.values() if one.candidate.own and not one.is_person]
    # "Regatta" says nothing beside "Regatta 12".
    numbered = (one.entity.name.rpartition(" ") for one in own if one.accepted)
    series = {name: f"{name} {number}" for name, _, number in numbered if is_numeral(number)}
    spelled = {one.entity.name for one in scored.values() if one.candidate.own}
    for identifier, one in scored.items():
        if not one.candidate.own and one.entity.name in spelled:
            scored[identifier] = replace(one, barred="the photo means another of that name")
        elif not one.is_stated and (one_of := series.get(one.entity.name)):
            scored[identifier] = replace(one, barred=f"the photo has {one_of}")
        if one.is_person or one.is_stated or scored[identifier].barred:
            continue
        if one.candidate.own and is_housekeeping(one.entity.name) and not one.candidate.witnesses:
            scored[identifier] = replace(one, barred="it is a housekeeping keyword")
        elif _is_far(one, context):
            scored[identifier] = replace(one, barred="the photo was taken far from it")
        elif rival := next((other for other in own if _rules_out(other, one, context)), None):
            scored[identifier] = replace(one, barred=f"the photo has {rival.entity.name}")


def _is_untried(name: Scored) -> bool:
    """Whether a keyword is a clear name, not the photographer's, and no caption omits it or its like."""
    signals = name.candidate.features
    untried = "person.own_untried" in signals or "other.own_untried" in signals
    habit = signals.get("person.own_habit", 0.0) + signals.get("other.own_habit", 0.0)
    solid = " " in name.entity.name or (name.entity.kind == "Location" and name.entity.fine is not None)
    return untried and habit >= 0 and solid and "person.photographer" not in signals


def _add_own_town(scored: dict[str, Scored]) -> None:
    """Raise the probability of a keyworded town and state or country, even if captions seldom name them."""
    own = [one for one in scored.values() if "tag" in one.candidate.own]
    towns = [one for one in own if one.entity.fine == "City"]
    regions = regions_of(towns[0].entity.name) if len(towns) == 1 else frozenset()
    around = [one for one in own if squash(one.entity.name) in regions and one not in towns]
    narrowest = sorted(around, key=lambda one: one.entity.fine != "Region")[:1]
    for one in (*towns, *narrowest) if around else ():
        scored[one.entity.id] = replace(one, probability=max(one.probability, _SPELLED))


def _is_far(place: Scored, context: Context) -> bool:
    """Whether the photo was taken far from every geotagged photo whose caption has the place."""
    post, reach = context.photo.post, _REACH_KM.get(place.entity.fine or "", _NEAR_KM)
    if place.candidate.own or place.entity.kind != "Location" or post.lat is None or post.lon is None:
        return False
    others = [one.photo.post for one in place.candidate.witnesses]
    gaps = [
        kilometres((post.lat, post.lon), (one.lat, one.lon))
        for one in others
        if one.lat is not None and one.lon is not None
    ]
    return bool(gaps) and min(gaps) > reach


def _are_alike(one: Entity, other: Entity) -> bool:
    """Whether two entities are of one type, or of one series, such as "Pier 4" and "Pier 9"."""
    if len({squash(re.sub(r"\d+-?\w?\b|\b[IVX]+$", "0", each.name)) for each in (one, other)}) == 1:
        return True
    heads = {head_word(each.name.split()) for each in (one, other)}
    typed = one.fine not in (None, *_MANY) and one.fine == other.fine
    return typed and (one.fine not in _LOOSE_TYPES or len(heads) == 1)


def _rules_out(own: Scored, other: Scored, context: Context) -> bool:
    """Whether `own` bars a like name. A stated town does, and others do unless a photo has both."""
    if own is other or not _are_alike(own.entity, other.entity):
        return False
    if spaced(own.entity.name) in spaced(other.entity.name):
        return False
    if own.is_stated and own.entity.fine == "City":
        return True
    if other.candidate.own:
        return False
    witnesses = [one.photo for one in other.candidate.witnesses]
    return not any(
        own.entity.id in one.written or own.entity.id in own_names(one, context) for one in witnesses
    )
