"""The built-in writer. It joins the facts of a brief into one plain sentence, and adds none of its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cutline.captions.brief.record import Action, Brief, Fact, Subject
from cutline.captions.drafts import NO_ACTION, Draft, Origin
from cutline.captions.text.finishing import finish, shortened
from cutline.captions.text.name_frames import framed
from cutline.captions.text.sentence import Sentence, series
from cutline.core.spelling import spaced

_LEAST_SUBJECT = 0.5
_NO_SUBJECT = "nothing says who or what is in the picture"
_UNNAMED = "nobody is named, and the subject is only a general word"
_BARE = "it says neither where nor on what occasion"


def write_drafts(brief: Brief) -> Iterator[Draft]:
    """The best first, and then one for each other action."""
    if template := brief.template:
        origin: Origin = "batch" if template.is_users else "neighbour"
        claims = (template.fact, *filter(None, [brief.date]))
        yield Draft(
            origin, Sentence(template.fact.text), "", claims, template=template.slots, doubts=template.doubts
        )
    likely = [one for one in brief.actions if one.is_likely][:1]
    for action in (*likely, None, *(one for one in brief.actions if one not in likely)):
        if draft := _composed(brief, action):
            yield draft


def _composed(brief: Brief, action: Action | None) -> Draft | None:
    subject, setting = action.subject if action else brief.subject, _setting(brief, action)
    if (
        subject
        and subject.fact.probability < _LEAST_SUBJECT
        and subject.fact.ground == "picture"
        and (setting or brief.date)
    ):
        subject = None
    lead = [one for one in (subject and subject.fact, action and action.fact) if one]
    setting = [one for one in setting if not any(_repeats(one, said) for said in lead)]
    said = " ".join(one.text for one in (*lead, *setting))
    label = brief.label if brief.label and spaced(brief.label.text) not in spaced(said) else None
    if not (lead or setting or label or (brief.has_picture and brief.date)):
        return None
    opening = _opening(brief, subject, action, f"{said} {label.text if label else ''}")
    has_verb = bool(action) or (brief.has_picture and not brief.title)
    sentence = Sentence(opening)
    dated = [*setting, *filter(None, [brief.date])]
    # With no verb to lean on, the date goes last.
    order: Sequence[str] = brief.style.order if has_verb else sorted(brief.style.order, key="when".__eq__)
    claims = sorted(dated, key=lambda one: order.index(one.part))
    for before, fact in zip([None, *claims], claims, strict=False):
        sentence += _joined(brief, fact, before, sentence, has_verb)
    if label:
        sentence = (
            f"{label.text}{': ' if opening else ' '}" + finish(sentence, brief.taken, brief.preset)
            if opening
            else label.text + sentence
        )
    elif not opening:
        sentence = sentence.sub(r"^ (?:during|at|in|on) ")
    shown = finish(
        Sentence(" ".join([opening, *(one.text for one in setting if one.part == "where")][:2])),
        None,
        "plain",
    )
    named = bool(subject) and not (subject and subject.fact.part == "subject" and subject.fact.text.islower())
    doubts = [_NO_SUBJECT] if not subject else [] if named else [_UNNAMED]
    doubts += [_BARE] * (not (setting or label or brief.title))
    return Draft(
        "neighbour"
        if action and action.fact.evidence
        else "scene"
        if subject and subject.fact.ground == "picture"
        else "plain",
        Sentence((sentence if label and opening else finish(sentence, brief.taken, brief.preset)).text),
        shortened(shown.text) if opening else "",
        (*filter(None, [label]), *lead, *claims),
        action.key if action else NO_ACTION,
        doubts=tuple(doubts),
    )


def _opening(brief: Brief, subject: Subject | None, action: Action | None, said: str) -> str:
    """The subject and its verb. An included name that nothing else says goes with them."""
    unsaid = [
        framed(one.entity)
        for one in brief.names
        if one.required
        and not any(spaced(alias) in spaced(said) for alias in (one.entity.name, *one.entity.aliases))
    ]
    others = series(unsaid).text
    if not subject:
        return others or "this photograph was taken" * brief.has_picture
    verb = f"{'are' if subject.plural else 'is'} pictured" * (brief.has_picture and not brief.title)
    words = (subject.fact.text, action.fact.text if action else verb, others and f"with {others}")
    return " ".join(filter(None, words))


def _setting(brief: Brief, action: Action | None) -> list[Fact]:
    """An opponent follows the action. Without one, it follows the occasion: "during the final against"."""
    facts, teams = list(brief.setting), brief.opponent
    if not teams:
        return facts
    if action and teams.text.startswith("against"):
        return [teams, *facts]
    if facts and facts[0].part == "occasion":
        return [facts[0], teams, *facts[1:]]
    return [replace(teams, text=f"during the match {teams.text}"), *facts]


def _repeats(fact: Fact, said: Fact) -> bool:
    """As "at the Spring Fair" does after the title "Spring Fair"."""
    return spaced(re.sub(r"^\w+ (?:the )?", "", fact.text)) in spaced(said.text)


def _joined(brief: Brief, fact: Fact, before: Fact | None, sentence: Sentence, has_verb: bool) -> Sentence:
    if fact.part == "when":
        style = brief.style.date
        led = style.has_preposition or (
            has_verb and (before is None or bool(brief.taken and brief.taken.is_vague))
        )
        date = Sentence.name(replace(style, has_preposition=led).example, None, None)
        return " " + date + "," if led else ", " + date + ","
    if (
        before
        and _is_region(fact, brief, ("Region", "Country"))
        and _is_region(before, brief, ("City", "Region"))
    ):
        return Sentence(f", {fact.text.removeprefix('in ')},")  # "In Boise, Idaho,"
    return Sentence(f" {fact.text}")


def _is_region(fact: Fact, brief: Brief, types: Sequence[str]) -> bool:
    return any(one.entity.fine in types and fact.text == f"in {one.entity.name}" for one in brief.names)
