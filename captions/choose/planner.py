"""Which claims a draft makes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from cutline.captions.choose.action import Action, actions_for, trusted
from cutline.captions.choose.plan import Plan
from cutline.captions.choose.scene_subject import from_scene
from cutline.captions.choose.setting import choose_setting, choose_stage, with_own_ship
from cutline.captions.choose.subject import (
    is_last_resort,
    is_occasion,
    is_setting,
    is_viewpoint,
    principals,
    ranked_subjects,
    repeats_setting,
    with_second_keyword,
)
from cutline.captions.choose.unnamed_people import in_general
from cutline.captions.choose.weighed import Weighed, stems_of
from cutline.captions.gather.context import FEW_TAGS
from cutline.captions.gather.offers import PhraseOffer
from cutline.captions.text.phrase import Phrase, Word, plain_words
from cutline.captions.text.phrase import stems as stems_in
from cutline.captions.text.sentence import Sentence
from cutline.captions.text.split import is_of_another_time
from cutline.captions.weigh.match import side_of
from cutline.captions.weigh.phrase_chances import Option
from cutline.captions.weigh.scored_names import Scored

_SUBJECTS_TRIED = 6
_WITH_ACTION = 1.6  # How much more a subject is worth when something can be said of it.
_DOING = 3.0
_MOST_PEOPLE = 8
_SURE_SETTING = 0.75  # The chance from which another photo's place or occasion can stand as the subject.


def choose_plan(evidence: Weighed, title: Sentence | None, losers: Collection[str]) -> Plan:
    cast = tuple(
        one
        for at, one in enumerate(evidence.names.cast)
        if one.required or at < _MOST_PEOPLE or evidence.names.rows
    )
    if cast:
        actions = actions_for(evidence, cast, None)
        action = trusted(actions, evidence)
        plan = Plan(cast, action=None if _is_anybodys(action, cast) else action, others=tuple(actions))
    else:
        plan = _without_cast(evidence)
    from_captions = (
        plan.subject is not None and plan.subject.phrase.part == "subject" and plan.subject.offer.source
    )
    if title and not (plan.action and plan.action.option.offer.source) and not from_captions:
        unnamed = tuple(one for one in cast if one.entity.id not in title.entities)
        plan = Plan(unnamed, title)
    return completed(plan, evidence, losers)


def _is_anybodys(action: Action | None, cast: Sequence[Scored]) -> bool:
    """Several numbers in a frame do not say which of their wearers makes the save."""
    subject = action.option.offer.subject if action and not action.objects else None
    alone = subject is not None and not subject.main.is_plural and len(subject.main.entities) <= 1
    return alone and sum(one.is_read for one in cast) > 1


def completed(plan: Plan, evidence: Weighed, losers: Collection[str]) -> Plan:
    """With all that follows from the subject and the action: the opponent and the setting."""
    if plan.subject and not plan.action and is_viewpoint(plan.subject, evidence):
        plan = replace(plan, subject=_seen_from(plan.subject, evidence, losers))
    if plan.subject and not plan.action and _gives_way(plan.subject, evidence, losers):
        plan = replace(plan, subject=None, is_empty=False)
    plan = _with_teams(replace(plan, setting=(), companions=()), evidence)
    said = plan.entities | {team for person in plan.cast for team in person.teams}
    lead = plan.lead
    if plan.title:
        title = Phrase("thing", plain_words(plan.title.text, "NN"), 0)
        lead = [Option(PhraseOffer(title, "keyword"), title, 1.0, "own")]
    plan = replace(
        plan, setting=tuple(choose_setting(evidence, lead, said, losers)), stage=choose_stage(evidence)
    )
    stems = stems_of([*lead, *plan.setting])
    left = [one for one in principals(evidence) if one.entity.id not in plan.entities]
    unsaid = [one for one in left if one.required or not stems.issuperset(stems_in(one.entity.name))]
    # People can be "with" a band. Where captions know a name, they have shown how it is used.
    human = plan.cast or (plan.subject and evidence.is_human(plan.subject.phrase))
    plan = replace(
        plan,
        companions=tuple(
            one
            for one in unsaid
            if one.required
            or (human and one.use != "vessel" and not one.candidate.witnesses)
            or not (lead or plan.cast)
        ),
    )
    if (lead or plan.cast) and not plan.title:
        plan = replace(plan, setting=tuple(with_own_ship(evidence, plan.setting, lead, plan.entities)))
    plan = _with_subject(plan)
    return replace(plan, framing=_framing(plan, evidence))


def _framing(plan: Plan, evidence: Weighed) -> Option | None:
    """As in "an aerial view of". A portrait is of people, and only where the desk's captions say so."""
    bare = (plan.cast or plan.subject) and not (plan.action or plan.title or plan.names_the_picture)
    framings = (
        one
        for one in evidence.likely("framing")
        if one.phrase.main.lemma != "portrait" or (plan.cast and not evidence.is_passed_over(one.phrase))
    )
    return next(framings, None) if bare and len(evidence.photo.tags) <= FEW_TAGS else None


def _with_subject(plan: Plan) -> Plan:
    """With nothing else to show, the photo is of its occasion or its place."""
    around = [one for one in plan.setting if one.phrase.part != "viewpoint"]
    if plan.cast or plan.title or plan.subject or plan.teams or plan.companions or not around:
        return plan
    present = [one for one in around if not is_of_another_time(one.phrase)]
    if not any(one.ground != "captions" or one.chance >= _SURE_SETTING for one in present):
        told = any(is_of_another_time(one.phrase) for one in around)
        return replace(plan, subject=_plain("the", "scene"), is_empty=True) if told else plan
    first = min(present, key=lambda one: one.phrase.part != "occasion")
    return replace(
        plan,
        subject=_as_thing(first),
        setting=tuple(one for one in plan.setting if one is not first),
        is_empty=first.phrase.part != "occasion",
    )


def _plain(article: str, noun: str) -> Option:
    phrase = Phrase("thing", (Word(article, "DT"), Word(noun, "NN", noun)), 1)
    return Option(PhraseOffer(phrase, "keyword"), phrase, 1.0, "own")


def _as_thing(setting: Option) -> Option:
    words, head = setting.phrase.words, setting.phrase.head
    opener = next(
        at
        for at, word in enumerate(words)
        if word.tag not in ("IN", "RB", "VBG", "VBN", "VBD") and word.text != "part"
    )
    return replace(setting, phrase=Phrase("thing", words[opener:], max(head - opener, 0)))


def _seen_from(viewpoint: Option, evidence: Weighed, losers: Collection[str]) -> Option:
    """A satellite or a drone takes a picture of some place, and is not in it."""
    picture = _plain("a", "picture")
    setting = choose_setting(evidence, [picture], (), losers)
    if not any(one.phrase.part == "viewpoint" for one in setting):
        return viewpoint
    places = (one for one in setting if one.phrase.part == "place" and one.ground == "own")
    return next(map(_as_thing, places), picture)


def _gives_way(subject: Option, evidence: Weighed, losers: Collection[str]) -> bool:
    """Whether the setting says it better than a subject of which nothing more is known."""
    if is_last_resort(subject, evidence):
        setting = choose_setting(evidence, [], (), losers)
        if evidence.names.sides or any(one.phrase.part == "occasion" for one in setting):
            return True
    return repeats_setting(
        subject, choose_setting(evidence, [subject], subject.phrase.entities, losers), evidence
    )


def _without_cast(evidence: Weighed) -> Plan:
    best: tuple[float, Plan] = (0.0, Plan())
    for score, subject in ranked_subjects(evidence)[:_SUBJECTS_TRIED]:
        actions = actions_for(evidence, (), subject)
        action = trusted(actions, evidence)
        subject = subject if action else with_second_keyword(subject, evidence)
        empty = not action and is_setting(subject, evidence)
        plan = Plan(subject=subject, action=action, others=tuple(actions), is_empty=empty)
        # People who are doing something come before even the photo's own ship.
        doing = action is not None and action.option.offer.origin == "keyword"
        best = max(
            best, (score * (_WITH_ACTION if action else 1) + _DOING * doing, plan), key=lambda pair: pair[0]
        )
    plan = best[1]
    if plan.action and plan.action.option.offer.source and not evidence.is_unlike:
        return plan
    unnamed = actions_for(evidence, (), None)
    if action := trusted(unnamed, evidence):
        people = action.option.offer.subject
        return Plan(subject=in_general(people, evidence), action=action, others=tuple(unnamed))
    if evidence.names.shortlist and (somebody := in_general(None, evidence)).phrase.main.lemma != "person":
        plan = Plan(subject=somebody, others=tuple(unnamed))
    return from_scene(plan, evidence) or plan


def _with_teams(plan: Plan, evidence: Weighed) -> Plan:
    names = evidence.names
    if not names.sides or not all(map(names.admits, names.sides)):
        return plan
    objects = plan.action.objects if plan.action else ()
    ours = {side_of(one, names) for one in (*plan.cast, *objects)}
    ours |= {one for option in plan.lead for one in option.phrase.entities if one in names.sides}
    others = [names.scored[one] for one in names.sides if one not in ours]
    if len(others) == 1 and None not in ours:
        return replace(plan, opponent=others[0])
    if len(others) == 2:
        return replace(
            plan,
            teams=tuple(others),
            subject=None
            if plan.is_empty or (plan.subject and is_occasion(plan.subject, evidence))
            else plan.subject,
            is_empty=False,
        )
    return plan
