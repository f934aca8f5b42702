"""The built-in writer. It joins the facts of a brief into one plain sentence, and adds none of its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cutline.captions.brief.brief import Action, Brief, Template
from cutline.captions.drafts import NO_ACTION, NO_SETTING, WHOLE_SENTENCE, Draft, Origin
from cutline.captions.facts import Fact, Subject
from cutline.captions.text.finishing import finish
from cutline.captions.text.name_frames import framed
from cutline.captions.text.sentence import Sentence, series
from cutline.core.spelling import spaced

_LEAST_SUBJECT = 0.5
_PREPOSITION = r"^ (?:aboard|as part of|at|during|in|inside|on|onboard) "
_NO_SUBJECT = "nothing says who or what is in the picture"
_UNNAMED = "the subject is only what the picture or a keyword suggests"


def write_drafts(brief: Brief) -> Iterator[Draft]:
    """The drafts of a brief: the best first, and then one for each other action."""
    yield from (template_draft(brief, one) for one in brief.templates)
    if brief.template and brief.template.is_users:
        return
    # A verb alone needs a place after it: "stands" says nothing.
    likely = [
        one for one in brief.actions if one.is_likely and (brief.setting or one.fact.ground != "picture")
    ][:1]
    for action in (*likely, None, *(one for one in brief.actions if one not in likely)):
        if draft := _composed(brief, action):
            yield draft


def template_draft(brief: Brief, template: Template, alt_text: str = "") -> Draft:
    origin: Origin = "batch" if template.is_users else "neighbour"
    claims = (template.fact, *filter(None, [template.action_fact, brief.date]))
    wording = template.action_key or (NO_ACTION if template.action else WHOLE_SENTENCE)
    return Draft(
        origin, Sentence(template.fact.text), alt_text, claims, wording, template.slots, template.doubts
    )


def _composed(brief: Brief, action: Action | None) -> Draft | None:
    subject, setting = action.subject if action else brief.subject, _setting(brief, action)
    is_guess = subject and subject.fact.ground == "picture" and subject.fact.probability < _LEAST_SUBJECT
    subject = None if is_guess and (setting or brief.date) else subject
    lead = [one for one in (subject and subject.fact, action and action.fact) if one]
    last = [brief.circumstance] if brief.circumstance and (lead or brief.has_picture) else []
    setting = [one for one in setting if not any(_repeats(one, said) for said in (*lead, *last))]
    label = [
        one
        for one in [brief.label]
        if one and not any(spaced(one.text) in spaced(said.text) for said in (*lead, *last))
    ]
    if not (lead or setting or label or (brief.has_picture and brief.date)):
        return None
    opening = _opening(brief, subject, action, " ".join(one.text for one in (*label, *lead, *setting, *last)))
    has_verb = bool(action) or (brief.has_picture and not brief.title)
    # With no verb to lean on, the date goes last.
    order: Sequence[str] = brief.style.order if has_verb else sorted(brief.style.order, key="when".__eq__)
    facts = [*setting, *filter(None, [brief.date])]
    facts.sort(key=lambda one: -1 if _is_viewpoint(one) else order.index(one.part))
    sentence = Sentence(opening)
    for before, fact in zip([None, *facts], facts, strict=False):
        sentence += _joined(brief, fact, before, has_verb)
    for one in last:
        sentence += f"{',' * bool(facts)} {one.text}"
    if not opening:
        sentence = label[0].text + sentence.sub(_PREPOSITION, ", ") if label else sentence.sub(_PREPOSITION)
    text = finish(sentence, brief.taken, brief.preset.date).text
    place = next((one.text for one in setting if one.part == "where"), "")
    doubts = [_UNNAMED] * (not _is_named(subject)) if subject else [_NO_SUBJECT]
    return Draft(
        _origin(lead),
        Sentence(f"{label[0].text}: {text}" if label and opening else text),
        finish(Sentence(f"{opening} {place}"), None, None).text if subject else "",
        (*label, *lead, *facts, *last),
        action.key if action else NO_ACTION,
        doubts=(*doubts, *[NO_SETTING] * (not (setting or label or last or brief.title))),
    )


def _origin(lead: Sequence[Fact]) -> Origin:
    if lead and lead[-1].ground == "model":
        return "model"
    if lead and lead[-1].part == "action" and lead[-1].evidence:
        return "neighbour"
    return "scene" if lead and lead[0].ground == "picture" else "plain"


def _is_named(subject: Subject) -> bool:
    return subject.fact.ground not in ("picture", "keyword") and not subject.fact.text.islower()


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
    if subject.framing and not action:
        return f"{subject.framing} shows {subject.fact.text}" + f", with {others}" * bool(others)
    words = (subject.fact.text, action.fact.text if action else verb, others and f"with {others}")
    return " ".join(filter(None, words))


def _setting(brief: Brief, action: Action | None) -> list[Fact]:
    """The setting with the opponent, who follows the action or else the occasion: "the final against"."""
    facts, teams = [one for one in brief.setting if not (action and _is_viewpoint(one))], brief.opponent
    if not teams:
        return facts
    if action and teams.text.startswith("against"):
        return [teams, *facts]
    if facts and facts[0].part == "occasion":
        return [facts[0], teams, *facts[1:]]
    return [replace(teams, text=f"during the match {teams.text}"), *facts]


def _is_viewpoint(fact: Fact) -> bool:
    """Whether a fact says where the picture was taken from. Such a phrase can follow only "is pictured"."""
    return fact.text.startswith("from ")


def _repeats(fact: Fact, said: Fact) -> bool:
    """Whether a fact repeats what is said, as "at the Spring Fair" does after the title "Spring Fair"."""
    name = re.sub(r"^\w+ (?:the )?|.* of (?:the )?", "", fact.text)
    return said.part != "who" and spaced(fact.text if said.part == "action" else name) in spaced(said.text)


def _joined(brief: Brief, fact: Fact, before: Fact | None, has_verb: bool) -> Sentence:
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
