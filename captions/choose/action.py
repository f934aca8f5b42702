"""Which actions suit a subject, and who does what to whom."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cutline.captions.choose.weighed import Weighed
from cutline.captions.text.phrase import NAME, PEOPLE, Phrase, Word
from cutline.captions.weigh.phrase_chances import Option
from cutline.captions.weigh.scored_names import Scored
from cutline.models.text import lexicon

_EITHER_WAY = 0.5  # Keywords name two players and a tackle, and not who made it.
_MUTUAL = ("with", "against", "and")
_STATING = (lexicon.IMAGING - {"shoot", "take"}) | {"be", "have"}
_OFFERED = 0.05


@dataclass(frozen=True)
class Action:
    """`objects` are those of the photo's people who stand in the action's own slot."""

    option: Option
    objects: tuple[Scored, ...] = ()


def actions_for(evidence: Weighed, cast: Sequence[Scored], subject: Option | None) -> list[Action]:
    """Each action in its best form, likely or not, best first. With no subject, those of unnamed people."""
    found = [
        action
        for option in evidence.options
        if option.phrase.part == "action"
        and option.chance >= _OFFERED
        and _suits(option, evidence, cast, subject)
        for action in _staged(option, evidence, cast)
    ]

    def rank(action: Action) -> tuple[bool, bool, float]:
        option = action.option
        if not evidence.trusts(option):
            return False, False, option.chance
        return True, option.offer.source is not None, evidence.worth(option)

    best: dict[object, Action] = {}
    for action in sorted(found, key=rank, reverse=True):
        best.setdefault((action.option.phrase.key, tuple(one.entity.id for one in action.objects)), action)
    return list(best.values())


def trusted(actions: Sequence[Action], evidence: Weighed) -> Action | None:
    return next((one for one in actions[:1] if evidence.trusts(one.option)), None)


def _suits(option: Option, evidence: Weighed, cast: Sequence[Scored], subject: Option | None) -> bool:
    offer, verb = option.offer, option.phrase.main
    states = verb.lemma in _STATING and not _is_placing(option.phrase)
    if states and not (subject and evidence.is_as_written(option) and len(option.phrase.words) > 2):
        return False
    if option.phrase.words[-1].tag == "VBN" or (subject and _repeats(option.phrase, subject.phrase)):
        return False
    if offer.origin == "keyword":
        animal = subject is not None and evidence.wordnet.sort(subject.phrase.main.text) == "animal"
        human = subject is not None and evidence.is_human(subject.phrase)
        return bool(cast) or (verb.tag == "VBG" and (animal or human))
    if offer.subject is None:
        return False
    if offer.origin in ("scene", "model") and cast:
        vague = offer.origin == "scene" and any(word.tag == "IN" for word in option.phrase.words)
        return len(cast) == 1 and not vague and _shows_one_person(option, evidence)
    if cast or subject is None:
        return offer.subject.main.tag == PEOPLE or (
            bool(cast) and option.ground != "captions" and evidence.is_human(offer.subject)
        )
    same = offer.subject.key == subject.phrase.key
    return same or (
        option.ground == "keyword" and evidence.is_human(offer.subject) and evidence.is_human(subject.phrase)
    )


def _is_placing(action: Phrase) -> bool:
    """As in "are on the deck"."""
    return (
        action.main.lemma == "be"
        and len(action.words) > action.head + 2
        and action.words[action.head + 1].tag == "IN"
    )


def _repeats(action: Phrase, subject: Phrase) -> bool:
    said = subject.stems
    return (
        any(word.tag == NAME and set(word.stems) <= said for word in action.words)
        or action.stems <= said
        or any(word.lemma in lexicon.PICTURES for word in action.words if action.main.lemma == "take")
    )


def _shows_one_person(option: Option, evidence: Weighed) -> bool:
    subject = option.offer.subject
    if subject is None or not evidence.is_human(subject) or subject.main.is_plural:
        return False
    words = [word for word in (*subject.words, *option.offer.phrase.words) if word.is_noun]
    people = [word for word in words if word.tag == PEOPLE or evidence.wordnet.sort(word.text) == "person"]
    return len(people) == 1 and people[0].lemma not in lexicon.GROUPS


def _staged(option: Option, evidence: Weighed, cast: Sequence[Scored]) -> Iterator[Action]:
    phrase, names = option.phrase, evidence.names
    slots = [at for at, word in enumerate(phrase.words) if word.tag == PEOPLE]
    written = [one for at in slots for one in phrase.words[at].entities]
    shown = tuple(one for one in cast if one.entity.id in written)
    met = slots and slots[0] <= phrase.head + 2  # As in "greets Ann Lee", and not "sees Ann Lee's ship sail".
    if met and any(names.scored[one].absent for one in written if one in names.scored):
        return
    if not slots or (written and all(map(names.admits, written)) and not shown):
        yield Action(option)
    elif len(slots) > 1:
        return
    elif shown and len(shown) < len(cast) and all(map(names.admits, written)) and option.ground != "keyword":
        yield Action(option, shown)
    elif len(cast) == 2 and phrase.words[slots[0] - 1].text in _MUTUAL:
        yield Action(option, (cast[1],))
    elif option.ground == "keyword":
        if "NOUN" in lexicon.parts_of_speech(lemma := phrase.main.lemma):
            words = (Word("in", "IN"), Word("a", "DT"), Word(lemma, "NN", lemma))
            yield Action(replace(option, phrase=Phrase("action", words, 2)))
        for one in reversed(cast) if len(cast) == 2 else ():
            yield Action(replace(option, chance=option.chance * _EITHER_WAY), (one,))
