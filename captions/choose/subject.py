"""What a photo shows, where it has no people of its own."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.captions.choose.weighed import Weighed
from cutline.captions.gather.context import FEW_TAGS
from cutline.captions.gather.roster_members import is_team
from cutline.captions.text.phrase import NAME, PEOPLE, Word, stems
from cutline.captions.weigh.phrase_chances import Option
from cutline.captions.weigh.scored_names import Scored
from cutline.core.spelling import spaced
from cutline.models.text import lexicon

_CREW = 3
_FEW_NAMES = 2
_FEW_KEYWORDS = 8
_SECOND = 0.25  # The chance from which a second keyword joins the first.
_LEAST_OPENS = 0.3  # For a subject that the photo has no keyword for.
_LEAST_LISTED = 0.12  # For one keyword of a long list.
_STATED_SETTING = 0.05  # A batch's event or venue is the subject only for want of another.
_SHOWN_BUILDING = 0.6
_CLOSEST = 6
_LONE_PERSON = 0.75
_AROUND = ("event", "City", "Region", "Country")
_STARRING = ("Band", "Animal", "Work", "HeavenlyBody")
_ENOUGH = 3
_SELDOM_FIRST = 0.25
# How much less often such a name is the subject than its words' chance would say.
_AS_SUBJECT = {
    "event": 0.3,
    "activity": 0.4,
    "venue": 0.3,
    "Area": 0.6,
    "City": 0.15,
    "Region": 0.12,
    "Country": 0.1,
    "organization": 0.2,
    "viewpoint": 0.1,
}


def ranked_subjects(evidence: Weighed) -> list[tuple[float, Option]]:
    principal, teams = {one.entity.id for one in principals(evidence)}, _teams(evidence)
    scored = [
        (_score(option, evidence, bool(principal & option.phrase.entities)), option)
        for option in evidence.likely("subject", "thing")
        if option.offer.origin != "scene" and _can_lead(option, evidence, teams)
    ]
    return sorted(scored, key=lambda pair: -pair[0])


def principals(evidence: Weighed) -> list[Scored]:
    """The photo's own ship, band or the like, which its caption must name."""
    teams = _teams(evidence)
    swapped = {
        one.phrase.key for one in evidence.options if one.offer.swapped and one.phrase.part == "subject"
    }
    things = [
        one
        for option in evidence.options
        if option.offer.origin == "name" and option.phrase.part == "thing"
        for one in evidence.named_in(option.phrase)
        if one.entity.id not in teams and (one.use in ("thing", "vessel") or (one.entity.id,) in swapped)
    ]
    few = len(things) <= _FEW_NAMES and len(evidence.photo.tags) <= _FEW_KEYWORDS
    return [
        one
        for one in things
        if one.required
        or (one.entity.fine == "Ship" and not _is_backdrop(one))
        or (one.entity.id,) in swapped
        or (few and one.entity.fine in _STARRING)
        or (few and " " in one.entity.name and one.entity.fine != "Organization" and _is_written_alone(one))
    ]


def is_setting(option: Option, evidence: Weighed) -> bool:
    """Whether it is only a town or an organisation, which says nothing of what is to be seen."""
    use = _use(option, evidence)
    return (
        option.phrase.part == "thing"
        and use in _AS_SUBJECT
        and use not in ("venue", "Area", "event", "activity")
    )


def is_viewpoint(option: Option, evidence: Weighed) -> bool:
    """Whether captions know it as what a picture is taken from."""
    return option.phrase.part == "thing" and _use(option, evidence) == "viewpoint"


def is_occasion(option: Option, evidence: Weighed) -> bool:
    return _use(option, evidence) in ("event", "venue")


def is_last_resort(option: Option, evidence: Weighed) -> bool:
    """A keyword such as "rowing", a building or a town is the subject only for want of an occasion."""
    built = (
        any(mark.fine == "Facility" for mark in option.phrase.main.marks) and option.phrase.part == "thing"
    )
    use = _use(option, evidence)
    around = option.phrase.ends_at_head and use in _AROUND
    unseen = built and evidence.opens(option) < _SHOWN_BUILDING
    written = any(len(one.candidate.witnesses) >= _ENOUGH for one in evidence.named_in(option.phrase))
    spot = option.offer.origin == "keyword" and evidence.wordnet.sort(option.phrase.main.text) == "place"
    return use == "activity" or around or unseen or spot or (written and is_topic(option, evidence))


def is_topic(option: Option, evidence: Weighed) -> bool:
    """A bare name that is not known to be anything visible may be a programme, a sponsor or a theme."""
    named = evidence.named_in(option.phrase)
    if option.phrase.main.tag != NAME or not option.phrase.ends_at_head:
        return False
    if any(one.entity.kind == "Location" or one in principals(evidence) for one in named):
        return False
    main = set(option.phrase.main.entities)
    heads = (one.phrase.main for one in evidence.options if one.phrase.part == "subject" and one.offer.source)
    return not any(main.intersection(one.entities) for one in heads)


def repeats_setting(subject: Option, setting: Sequence[Option], evidence: Weighed) -> bool:
    """As in "Heathrow at Heathrow Airport" and "a town in Leeds"."""
    main, words = subject.phrase.main, set(subject.phrase.main.stems)
    if any(subject.phrase.stems <= one.phrase.stems for one in setting):
        return bool(subject.phrase.stems)
    if main.tag == NAME:
        return any(2 * len(words & one.phrase.stems) >= len(words) > 0 for one in setting)
    in_town = any(name.use == "City" for one in setting for name in evidence.named_in(one.phrase))
    return in_town and evidence.wordnet.is_a(main.text, "municipality", "village")


def with_second_keyword(subject: Option, evidence: Weighed) -> Option:
    """As in "mountains and valleys". In a long list, two keywords may have nothing to do with each other."""
    wordnet, phrase = evidence.wordnet, subject.phrase
    bare = phrase.part == "thing" and not phrase.entities and phrase.ends_at_head
    if not bare or len(evidence.photo.tags) > _FEW_KEYWORDS:
        return subject
    things = [one for one in evidence.likely("thing") if one.offer.origin == "keyword"]
    for other in sorted(things, key=lambda one: -evidence.worth(one)):
        nouns = phrase.main, other.phrase.main
        alike = {wordnet.sort(one.text) for one in nouns} <= {"thing", "place", "animal"}
        broader = any(wordnet.is_a(one.text, two.lemma) for one, two in (nouns, nouns[::-1]))
        said = min(map(evidence.words.chance, other.phrase.main.stems), default=0) >= _SECOND
        alike = alike and (len({wordnet.sort(one.text) for one in nouns}) == 1 or nouns[1].is_plural)
        if alike and said and not broader and phrase.stems.isdisjoint(other.phrase.stems):
            words = (*phrase.words, Word("and", "CC"), *other.phrase.words)
            return replace(subject, phrase=replace(phrase, words=words))
    return subject


def _teams(evidence: Weighed) -> set[str]:
    """The sides and the people's own teams, under all their names: "Otters" too."""
    names = evidence.names
    known = {*names.sides, *(team for person in names.cast for team in person.teams)} & names.scored.keys()
    spelled = [names.scored[one].entity.name for one in known]
    return {
        one.entity.id for one in names.accepted if any(is_team(one.entity.name, team) for team in spelled)
    }


def _is_backdrop(name: Scored) -> bool:
    """Whether captions seldom open with it, as with the ship from which a whole voyage was shot."""
    records, words = [one.record for one in name.candidate.witnesses], set(stems(name.entity.name)[-1:])
    opening = sum(words <= one.opening_stems for one in records)
    return len(records) >= _ENOUGH and opening < _SELDOM_FIRST * len(records)


def _is_written_alone(name: Scored) -> bool:
    """No caption has it, or those that do open with it."""
    leads = [spaced(one.record.lead) for one in name.candidate.witnesses]
    return all(lead.removeprefix(" the").startswith(spaced(name.entity.name)) for lead in leads)


def _can_lead(option: Option, evidence: Weighed, teams: set[str]) -> bool:
    phrase, own, main = option.phrase, evidence.words.own, option.phrase.main
    if not (phrase.words[-1].is_noun or phrase.words[-1].text in ("aboard", "onboard")):
        return False
    no_noun = (
        lexicon.is_common(main.text)
        and not lexicon.role_noun(main.text)
        and lexicon.parts_of_speech(main.text.lower()) <= {"ADJ", "ADV"}
    )
    if no_noun and main.tag == NAME and not option.offer.swapped:
        return False  # A keyword's capital made a name of "Onboard" or "Aerial".
    if not all(map(evidence.names.admits, phrase.entities)) or set(main.entities) & teams:
        return False
    if evidence.is_hollow(option) or not evidence.unseen.isdisjoint(main.stems):
        return False
    named = any(one.candidate.own or one.required for one in evidence.named_in(phrase))
    if len(phrase.stems) == 1 and not main.marks and evidence.wordnet.sort(main.text) == "picture":
        return False  # "A postcard" says nothing.
    if main.lemma in lexicon.PICTURES:  # "An image" says nothing.
        told = named or not own.isdisjoint(phrase.stems - set(main.stems))
        if evidence.is_as_written(option) and len(phrase.stems) > 1 and phrase.ends_at_head:
            return True
        return told and (phrase.words[-1].tag == NAME or phrase.words[-1].stems[0] in own)
    if option.offer.source is None or not (main.marks or phrase.part == "subject"):
        listed = len(evidence.photo.tags) > FEW_TAGS and not named and evidence.opens(option) < _LEAST_LISTED
        listed |= not named and evidence.is_passed_over(phrase)
        if listed or option.offer.source is None:
            return not listed
    if main.tag == PEOPLE and not _may_be_named(main, evidence):
        return False
    keyword = not own.isdisjoint(main.stems)
    if main.tag == NAME and not (keyword or named) and all(map(lexicon.is_common, main.text.split())):
        return False
    if not (main.marks or keyword or named) and evidence.wordnet.sort(main.text) in (None, "time"):
        return False
    if phrase.part == "subject" and (option.ground == "burst" or evidence.opens(option) >= _LEAST_OPENS):
        return keyword or named or option.offer.source.closeness > 0
    if main.tag in (NAME, PEOPLE):
        return main.tag == NAME and (keyword or named)
    sort = evidence.wordnet.sort(main.text)
    return (keyword and (named or sort in ("person", "animal", "thing", "place"))) or (
        named and sort == "thing"
    )


def _may_be_named(people: Word, evidence: Weighed) -> bool:
    """Where the captions offer a whole crew and no keyword picks one, a lone subject would be a guess."""
    names = evidence.names
    crew = sum(one.is_person and one.probability >= one.threshold / 2 for one in names.scored.values())
    listed = any(one in names.shortlist or names.scored[one].absent for one in people.entities)
    sure = all(
        names.scored[one].probability >= names.scored[one].threshold / 0.5 * _LONE_PERSON
        for one in people.entities
        if names.scored[one].is_person
    )
    closest = [one.record for one in evidence.words.context.neighbours[:_CLOSEST]]
    shown = {
        next((one for one, mention in record.in_lead if mention.kind == "Person"), None) for record in closest
    }
    alone = sure and crew < _CREW and len(shown - {None}) == 1
    return bool(people.entities) and not listed and (people.is_plural or alone)


def _use(option: Option, evidence: Weighed) -> str:
    phrase, main = option.phrase, option.phrase.main
    if lexicon.HEADS.get(main.lemma) == "Event" and not main.marks:
        return "event"
    if option.offer.origin == "keyword" and evidence.wordnet.sort(main.text) in ("sport", "activity", None):
        return "activity"
    named = evidence.named_in(phrase.upto(phrase.head + 1))
    if named and named[-1].use == "viewpoint":
        return "viewpoint"
    if not named or main.tag != NAME:
        return "thing"
    use = named[-1].use
    return "organization" if use == "thing" and named[-1].entity.fine == "Organization" else use


def _score(option: Option, evidence: Weighed, principal: bool) -> float:
    phrase = option.phrase
    score = (
        (evidence.opens(option) + 0.05 + principal) * option.chance**2 * (1 + 0.4 * evidence.worth(option))
    )
    if principal and option.offer.swapped:
        return score
    score *= _AS_SUBJECT.get(_use(option, evidence), 1.0) ** (0.5 if phrase.part == "subject" else 1)
    if any(
        one.is_stated and not one.required
        for one in evidence.named_in(phrase.upto(phrase.head + 1))
        if one.use != "thing"
    ):
        return score * _STATED_SETTING
    if phrase.part == "subject":
        return score * (1 + evidence.usage(option))
    return score * (1.3 if evidence.is_human(phrase) else 0.85 if option.offer.source is None else 1.0)
