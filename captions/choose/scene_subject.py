"""When a model's view of the picture gives the subject."""

from dataclasses import replace

from cutline.captions.choose.action import actions_for, trusted
from cutline.captions.choose.plan import Plan
from cutline.captions.choose.weighed import Weighed
from cutline.captions.gather.keywords import noun_phrase
from cutline.captions.text.phrase import PEOPLE, Phrase
from cutline.captions.weigh.phrase_chances import Option
from cutline.models.text import lexicon


def from_scene(plan: Plan, evidence: Weighed) -> Plan | None:
    """A model's subject and action replace a bare keyword. A ship keeps its name, and gains the action."""
    subjects = [
        one for one in evidence.options if one.offer.origin == "scene" and one.phrase.part == "subject"
    ]
    subjects = [
        one
        for one in subjects
        if one.phrase.main.tag != PEOPLE and one.phrase.main.lemma not in lexicon.PICTURES
    ]
    if not subjects:
        return None
    action = trusted(actions_for(evidence, (), subjects[0]), evidence)
    seen = subjects[0] if action else subjects[-1]
    known = plan.subject and [evidence.names.scored[one].entity for one in plan.subject.phrase.main.entities]
    if plan.subject and known and not plan.is_empty and not evidence.is_human(seen.phrase):
        kinds = (
            ("vessel",) if known[0].fine == "Ship" else ("structure",) if known[0].fine == "Facility" else ()
        )
        if evidence.wordnet.is_a(seen.phrase.main.text, *kinds):
            return replace(plan, action=action)
        if known[0].kind != "Location" and not (evidence.is_unlike or evidence.unseen):
            return None
    if (
        not action
        and len(seen.phrase.stems) < 3
        and plan.subject
        and not plan.is_empty
        and not (known and evidence.is_unlike)
    ):
        return None  # It adds nothing to the keyword.
    return Plan(subject=_as_keyworded(seen, evidence), action=action, others=plan.others)


def _as_keyworded(seen: Option, evidence: Weighed) -> Option:
    """The model sees a building or people, and a keyword says that they are a sawmill or loggers."""
    phrase, wordnet = seen.phrase, evidence.wordnet
    things = [one for one in evidence.likely("thing") if one.offer.origin == "keyword"]
    for keyword in sorted(things, key=lambda one: -evidence.worth(one)):
        nouns = [word for word in keyword.phrase.words if word.is_noun]
        text, group = " ".join(word.text for word in nouns), phrase.main.lemma in lexicon.GROUPS
        people = (
            evidence.is_human(phrase)
            and evidence.is_human(keyword.phrase)
            and nouns[-1].lemma not in lexicon.PEOPLE
        )
        built = all(
            wordnet.is_a(one, "building", "building_complex", "housing") for one in (text, phrase.main.text)
        )
        if (
            (people or built)
            and not wordnet.is_a(phrase.main.text, nouns[-1].lemma)
            and not evidence.is_passed_over(keyword.phrase)
        ):
            several = phrase.main.is_plural or group or phrase.main.lemma == "people"
            last = lexicon.inflect(nouns[-1].lemma, "NNS") if several else nouns[-1].lemma
            new = noun_phrase(" ".join([*(word.text for word in nouns[:-1]), last]), wordnet)
            rest = () if group else phrase.words[phrase.head + 1 :]
            return replace(seen, phrase=Phrase("subject", (*new, *rest), len(new) - 1))
    return seen
