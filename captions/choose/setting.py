"""The occasion, the places and the viewpoint."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cmp_to_key, partial

from cutline.captions.choose.places import (
    SPOT,
    VENUE,
    inner_first,
    is_place,
    lie_together,
    named_place,
    scale_of,
)
from cutline.captions.choose.weighed import Weighed, stems_of
from cutline.captions.gather.context import FEW_TAGS
from cutline.captions.gather.usage import SCALES
from cutline.captions.text.phrase import NAME, PEOPLE, Phrase
from cutline.captions.text.phrase import stems as stems_in
from cutline.captions.text.split import is_of_another_time
from cutline.captions.weigh.name_phrases import place_option
from cutline.captions.weigh.phrase_chances import Option
from cutline.captions.weigh.scored_names import Scored
from cutline.core.spelling import squash
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type

_MOST = {"occasion": 2, "place": 4, "viewpoint": 1}
_LEAST_WORTH = 0.12
_CONTESTED = 0.8  # The chance of a place that has won against another of the photo's keywords.
_STAGE = 0.9
_USUAL = 0.3  # The share of a name's captions that must use it so, where its type does not say.


def choose_setting(
    evidence: Weighed, lead: Sequence[Option], said: Collection[str], losers: Collection[str]
) -> list[Option]:
    """`lead` holds the subject and the action, and `said` every name that the draft has so far."""
    options = [
        replace(one, chance=one.chance * _CONTESTED) if _has_rival(one, evidence, losers) else one
        for one in evidence.likely(*_MOST)
        if _is_specific(one, evidence, lead) and one.phrase.entities.isdisjoint(losers)
    ]
    placed = [one for option in lead for one in evidence.named_in(option.phrase) if is_place(one)]
    chosen: list[Option] = []
    while True:
        stems = stems_of([*lead, *chosen])
        named = {*said, *(one for option in chosen for one in option.phrase.entities)}
        ranked = [
            (
                _is_stated(one, evidence),
                evidence.worth(one, stems) * (1 + evidence.usage(one)) * one.chance,
                one,
            )
            for one in options
            if _is_new(one, evidence, stems, named) and _fits(one, chosen, placed, evidence)
        ]
        ranked = [row for row in ranked if row[0] or _is_due(row[2], evidence) or row[1] >= _LEAST_WORTH]
        if not ranked:
            chosen = [
                one
                for one in chosen
                if not (_is_said_by_another(one, chosen) or _is_elsewhere(one, chosen, evidence))
            ]
            return sorted(chosen, key=cmp_to_key(partial(inner_first, evidence)))
        chosen.append(max(ranked, key=lambda row: row[:2])[2])


def with_own_ship(
    evidence: Weighed, setting: Sequence[Option], lead: Sequence[Option], said: Collection[str]
) -> list[Option]:
    """A keyworded ship is shown, or is what the photo was taken from. "Near" is true either way."""
    stems = stems_of([*lead, *setting])
    ships = [
        one
        for one in evidence.names.own_ships
        if one.entity.id not in said and not stems.issuperset(stems_in(one.entity.name))
    ]
    named = [one for option in setting for one in evidence.named_in(option.phrase)]
    if len(ships) != 1 or any(one.use in ("vessel", "venue") and one.candidate.witnesses for one in named):
        return list(setting)
    near = place_option("near", ships[0])
    at = next((at for at, one in enumerate(setting) if one.phrase.part == "place"), len(setting))
    return [*setting[:at], near, *setting[at:]]


def choose_stage(evidence: Weighed) -> Option | None:
    """A half or a round: by the photo's keyword, or where the frames before and after it agree."""
    stages = [one for one in evidence.options if one.phrase.part == "stage"]
    if own := next((one for one in stages if one.offer.origin == "keyword"), None):
        return own
    for one in stages:
        whole = len(one.phrase.words) == len(one.offer.phrase.words)
        if whole and (one.ground == "burst" or evidence.words.is_bracketed(one.phrase.stems)):
            return replace(one, chance=max(one.chance, _STAGE))
    return None


def _is_due(option: Option, evidence: Weighed) -> bool:
    """What the whole shoot says, and one of a few keywords, is said however little it adds."""
    few = len(evidence.photo.tags) <= FEW_TAGS and not evidence.is_passed_over(option.phrase)
    return option.ground == "shoot" or (few and option.offer.origin == "keyword")


def _is_said_by_another(option: Option, chosen: Sequence[Option]) -> bool:
    """As "on the ice" is by "during an ice hockey match", and "at the school" by "at the school's pool"."""
    phrase = option.phrase
    owners = (word for one in chosen if one is not option for word in one.phrase.words if word.tag == "POS")
    if phrase.entities:
        return phrase.part == "place" and any(set(phrase.main.entities) & set(one.entities) for one in owners)
    others = stems_of(one for one in chosen if one.phrase.part != "place")
    return phrase.part == "place" and phrase.stems <= others


def _is_elsewhere(option: Option, chosen: Sequence[Option], evidence: Weighed) -> bool:
    """Whether an occasion has a place of its own, which no caption has together with this one."""
    place = named_place(option, evidence)
    if place is None or option.phrase.part != "place" or place.is_stated:
        return False
    occasions = [one for one in chosen if one.phrase.part == "occasion"]
    others = [name for one in occasions for name in evidence.named_in(one.phrase) if is_place(name)]
    written = (one.record.lead_entities for name in others for one in name.candidate.witnesses)
    return bool(others) and not any(place.entity.id in one for one in written)


def _has_rival(option: Option, evidence: Weighed, losers: Collection[str]) -> bool:
    scored = evidence.names.scored
    uses = {scored[one].use for one in losers if scored[one].candidate.own}
    named = evidence.named_in(option.phrase)
    return option.ground == "own" and any(one.use in uses and not one.is_stated for one in named)


def _is_specific(option: Option, evidence: Weighed, lead: Sequence[Option]) -> bool:
    """Without its name, "aboard a ship" is not worth saying. The photo's own keyword is."""
    phrase, wordnet = option.phrase, evidence.wordnet
    people = [one for word in phrase.words if word.tag == PEOPLE for one in word.entities]
    if phrase.main.tag == PEOPLE or not all(map(evidence.names.admits, people)) or evidence.is_hollow(option):
        return False
    if (
        evidence.is_as_written(option)
        and phrase.entities
        and any(option.offer.record in one.witnesses for one in lead)
    ):
        return True
    subject = next((one.phrase for one in lead if one.phrase.part != "action"), None)
    if subject and is_of_another_time(phrase) and wordnet.sort(subject.main.text) == "activity":
        return False  # Keywords do not say in which order two things happened.
    alive = subject is None or evidence.is_human(subject) or wordnet.sort(subject.main.text) == "animal"
    seen = any(
        one.offer.origin == "scene" and any(word.tag == "IN" for word in one.phrase.words) for one in lead
    )
    aboard = phrase.words[0].text.lower() in ("aboard", "onboard")
    doing = any(one.offer.origin == "keyword" and one.phrase.part == "action" for one in lead)
    if aboard and (seen or doing or not (alive or _carries_things(option, evidence))):
        return False
    if phrase.part == "viewpoint" and not _can_be_viewpoint(phrase, evidence, alive):
        return False
    if named := evidence.named_in(phrase):
        typed = named[-1].use == "event" if phrase.part == "occasion" else is_place(named[-1])
        if phrase.main.tag == NAME and lexicon.is_common(phrase.main.text) and len(phrase.words) < 3:
            return place_type(phrase.main.text) is not None  # "On Ranch" has lost the rest of its name.
        return option.offer.source is None or typed or evidence.share_of_use(option) >= _USUAL
    sort = wordnet.sort(phrase.main.text)
    if phrase.part == "place":
        if option.offer.source:  # The keyword "flight deck", as the desk writes it.
            usual = option.ground in ("own", "shoot") or evidence.is_as_written(option)
            return (
                usual and sort in ("place", "time", "thing") and not seen and evidence.usage(option) >= _USUAL
            )
        chosen = evidence.words.context.is_particular(
            squash(" ".join(word.text for word in phrase.words if word.is_noun))
        )
        moves = subject is not None and (
            wordnet.is_a(subject.main.text, "vehicle")
            or any(mark.fine == "Ship" for mark in subject.main.marks)
        )
        return (
            chosen
            and not evidence.is_passed_over(phrase)
            and (((alive or moves) and not seen) or sort == "time")
        )
    if phrase.part == "viewpoint" or sort in ("person", "animal", "thing", "place", "picture"):
        return option.ground == "shoot"
    if phrase.words[0].text.lower() not in ("during", "of", "at") and len(phrase.stems) < 2:
        return option.ground == "shoot"
    return option.ground != "captions" or len(phrase.stems) > 1


def _carries_things(aboard: Option, evidence: Weighed) -> bool:
    """Whether captions mostly put things aboard this vessel, and do not take pictures from it."""
    names = aboard.phrase.entities
    views = any(not names.isdisjoint(one.phrase.entities) for one in evidence.likely("viewpoint"))
    return not views and evidence.share_of_use(aboard) >= 2 * _USUAL


def _can_be_viewpoint(phrase: Phrase, evidence: Weighed, alive: bool) -> bool:
    """`alive` says that the subject is a person or an animal."""
    own = any(one.candidate.own for one in evidence.named_in(phrase))
    if phrase.words[1].text != "with" and (alive or not own):
        return False
    if phrase.main.marks:
        return all(mark.fine != "Event" for mark in phrase.main.marks)
    return evidence.wordnet.sort(phrase.main.text) in ("thing", "place")


def _is_stated(option: Option, evidence: Weighed) -> bool:
    named = evidence.named_in(option.phrase)
    return any(one.is_stated for one in named if one.entity.id not in evidence.names.sides)


def _is_new(option: Option, evidence: Weighed, stems: frozenset[str], named: Collection[str]) -> bool:
    """An owner may be named twice, as in "the Navy's base" after "a Navy diver"."""
    words = [word for word in option.phrase.words if word.tag != "POS"]
    if any(one in named for word in words for one in word.entities):
        return False
    if option.offer.origin == "name" and _is_stated(option, evidence):
        return True
    telling = [word for word in words if word.marks or word is option.phrase.main]
    return not any(word.stems and set(word.stems) <= stems for word in telling)


def _fits(option: Option, chosen: Sequence[Option], placed: Sequence[Scored], evidence: Weighed) -> bool:
    part = option.phrase.part
    others = [one for one in chosen if one.phrase.part == part]
    if option.offer.origin == "name" and _is_stated(option, evidence):
        return True
    if len(others) >= _MOST[part]:
        return False
    if part == "occasion":
        opener = option.phrase.words[0].text.lower()
        return all(
            option.offer.record in one.witnesses and opener != one.phrase.words[0].text.lower()
            for one in others
        )
    if part != "place":
        return True
    place, scale = named_place(option, evidence), scale_of(option, evidence)
    if place is None:
        narrowest = SPOT if option.offer.source else VENUE
        return not placed and all(scale_of(one, evidence) > narrowest for one in others)
    for inner in placed:  # What the subject or the action names, the setting can only surround.
        inside = (inner.entity.id, place.entity.id) in evidence.nestings
        wider = scale > SCALES.index(inner.use) and lie_together(inner, place, evidence)
        if not (inside or wider or evidence.is_as_written(option)):
            return False
    for other in others:
        if (known := named_place(other, evidence)) is None:
            if scale <= VENUE and not other.offer.source:
                return False
        elif option.offer.record in other.witnesses and not any(
            one.offer.swapped and scale_of(one, evidence) > VENUE for one in (option, other)
        ):
            continue
        elif not lie_together(
            *((place, known) if scale < scale_of(other, evidence) else (known, place)), evidence
        ):
            return False
    return True
