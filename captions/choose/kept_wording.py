"""The action that an editor has read or picked stays, whoever is added to the draft or taken out."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from cutline.captions.choose.action import actions_for
from cutline.captions.choose.plan import Plan
from cutline.captions.choose.planner import completed
from cutline.captions.choose.scene_subject import from_scene
from cutline.captions.choose.subject import ranked_subjects
from cutline.captions.choose.unnamed_people import in_general
from cutline.captions.choose.weighed import Weighed
from cutline.captions.weigh.phrase_chances import Option
from cutline.core.spelling import digest

NO_ACTION, WHOLE_SENTENCE = "none", "whole"
_LENGTH = 12


def wording_of(plan: Plan) -> str:
    """A key for its action and for whom that is done to. It holds no words, and so no name."""
    if not plan.action:
        return NO_ACTION
    objects = " ".join(one.entity.id for one in plan.action.objects)
    return _key(plan.action.option) + digest(objects)[:_LENGTH]


def is_offered(wording: str, evidence: Weighed) -> bool:
    return wording in (NO_ACTION, WHOLE_SENTENCE) or any(_is_of(one, wording) for one in evidence.options)


def with_wording(plan: Plan, wording: str, evidence: Weighed, losers: Collection[str]) -> Plan | None:
    """None if nothing offers that action any more. If nobody is left to do it, there is no action."""
    if wording == WHOLE_SENTENCE or not is_offered(wording, evidence):
        return None
    options = tuple(one for one in evidence.options if one.phrase.part != "action" or _is_of(one, wording))
    narrowed = replace(evidence, options=options)
    if actions := actions_for(narrowed, plan.cast, None) if plan.cast else []:
        return completed(Plan(plan.cast, action=actions[0]), evidence, losers)
    if not (told := next((one for one in _without_cast(narrowed) if one.action), None)):
        return completed(replace(plan, action=None), evidence, losers)
    if plan.cast and told.subject and evidence.is_human(told.subject.phrase):
        return completed(Plan(plan.cast, action=told.action), evidence, losers)
    told = completed(told, evidence, losers)
    unsaid = (one for one in plan.cast if one.entity.id not in told.entities)
    return replace(told, companions=(*unsaid, *told.companions))


def _without_cast(evidence: Weighed) -> Iterator[Plan]:
    for _, subject in ranked_subjects(evidence):
        yield from (Plan(subject=subject, action=one) for one in actions_for(evidence, (), subject))
    yield from filter(None, [from_scene(Plan(), evidence)])
    for one in actions_for(evidence, (), None):
        yield Plan(subject=in_general(one.option.offer.subject, evidence), action=one)


def _is_of(option: Option, wording: str) -> bool:
    return option.phrase.part == "action" and wording.startswith(_key(option))


def _key(action: Option) -> str:
    return digest(action.offer.phrase.sentence.text)[:_LENGTH]
