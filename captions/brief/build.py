"""Puts all that has been weighed for a photo into its brief."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from cutline.captions.brief.brief import Action, Brief, Template
from cutline.captions.brief.brief_names import brief_names, close_captions, date_fact, part_of
from cutline.captions.facts import Fact, Part, Subject
from cutline.captions.gather.neighbours import Context
from cutline.captions.gather.style import HouseStyle
from cutline.captions.mask import Mask
from cutline.captions.styles.style import CaptionStyle
from cutline.captions.templates.desk_template import TemplateFiller
from cutline.captions.templates.from_left import listed
from cutline.captions.templates.introductions import introduce_all
from cutline.captions.templates.reuse import ReusedSentence
from cutline.captions.text.finishing import finish, in_present_tense
from cutline.captions.text.grammar import Parser, article, determiner, present
from cutline.captions.text.name_frames import framed
from cutline.captions.text.sentence import Sentence, series
from cutline.captions.weigh.actions import SOMEBODY, Verb
from cutline.captions.weigh.match_teams import side_of
from cutline.captions.weigh.name_probabilities import threshold_for
from cutline.captions.weigh.occasion_and_place import Setting
from cutline.captions.weigh.pronouns import possessive_of
from cutline.captions.weigh.scored_names import Names, Scored
from cutline.captions.weigh.subject import ChosenSubject
from cutline.core.spelling import digest
from cutline.models.text import lexicon

_LEAST_ACTION = 0.66
_EITHER_WAY = 0.5  # Keywords name two players and a tackle, and not who made it.
_WORDINGS = {"burst": 0.95, "stamp": 0.7}  # A batch's description need not fit each frame.
_KEY_LENGTH = 12
_LEAST_LABEL, _MOST_LABELS = 0.5, 3


@dataclass(frozen=True)
class ScoredFacts:
    context: Context
    names: Names
    style: HouseStyle
    people: Sequence[Scored]
    title: Sentence | None
    reused: ReusedSentence | None
    setting: Sequence[Setting]
    verbs: Sequence[Verb]
    filler: TemplateFiller | None = None
    shown: ChosenSubject = field(default_factory=ChosenSubject)
    is_seen: bool = False  # Its picture can be read.


def build_brief(
    weighed: ScoredFacts, mask: Mask, preset: CaptionStyle, boldness: float, parser: Parser
) -> Brief:
    context, names, post = weighed.context, weighed.names, weighed.context.photo.post
    date = date_fact(context, weighed.style, preset)
    taken, templates = post.taken if date else None, []
    subject, has_people = _subject(weighed), bool(weighed.people or weighed.shown.is_person)
    actions = tuple(_actions(weighed, subject, threshold_for(_LEAST_ACTION, boldness)))
    if weighed.filler:
        templates = list(_filled(weighed.filler, subject, actions))
    elif reused := weighed.reused:
        sentence = in_present_tense(reused.sentence, parser) if preset.present_tense else reused.sentence
        text = finish(sentence, taken, preset.date).text
        fact = Fact("wording", text, _WORDINGS[reused.ground], reused.ground, (reused.source.post.key,))
        templates = [Template(fact, reused.template.with_slots(), False)]
    whole = [one for one in (weighed.title, weighed.reused and weighed.reused.sentence) if one]
    people = {one.entity.id for one in weighed.people}.union(*(one.entities for one in whole))
    usable = [one for one in weighed.setting if one.of_people in (None, has_people)]
    setting = tuple(_setting_fact(one) for one in usable if one.phrase.part != "circumstance")
    return Brief(
        brief_names(names, people, weighed.style),
        weighed.style,
        preset,
        taken,
        date,
        tuple(one for one in dict.fromkeys(post.keywords) if not mask.forbids(one)),
        weighed.title.text if weighed.title else None,
        names.rows,
        tuple(term.typed for term in mask.exclude),
        tuple(close_captions(context)),
        tuple(templates),
        weighed.is_seen,
        subject,
        actions,
        setting,
        _opponent(weighed),
        next((_setting_fact(one) for one in usable if one.phrase.part == "circumstance"), None),
        _label(weighed, usable, bool(subject or weighed.is_seen)),
    )


def _filled(filler: TemplateFiller, subject: Subject | None, actions: Sequence[Action]) -> Iterator[Template]:
    """The desk's template filled with the likely action, with none, and then with each other usable one."""
    everybody, without_action = subject.fact.text if subject else "", filler.fill(None)
    is_listed = everybody in without_action.text  # Then one of them can take the place of all.
    usable = [
        one
        for one in actions
        if not subject or one.subject == subject or (is_listed and one.subject.fact.part == "who")
    ]
    likely = [one for one in usable if one.is_likely][:1]
    for action in (*likely, None, *(one for one in usable if one not in likely)):
        filled = (
            filler.fill(action.fact.text, {everybody: action.subject.fact.text}) if action else without_action
        )
        fact, used = Fact("wording", filled.text, 1.0, "own"), action if filled.action else None
        yield Template(
            fact,
            filler.text,
            True,
            filled.doubts,
            filled.action,
            used.key if used else None,
            used.fact if used else None,
        )
        if not filled.action:
            return


def _names_fact(part: Part, text: str, names: Sequence[Scored]) -> Fact:
    borrowed = [one for one in names if not (one.candidate.own or one.required)]
    evidence = dict.fromkeys(each.photo.post.key for one in borrowed for each in one.candidate.witnesses)
    chance = math.prod(one.chance_correct for one in names)
    return Fact(part, text, chance, "captions" if borrowed else "own", tuple(evidence))


def _setting_fact(setting: Setting) -> Fact:
    evidence = tuple(dict.fromkeys(one.post.key for one in setting.sources))
    own = setting.stated or not evidence
    phrase = setting.phrase
    part: Part = "where" if phrase.part == "where" else "occasion"
    return Fact(part, phrase.sentence.text, setting.probability, "own" if own else "captions", evidence)


def _subject(weighed: ScoredFacts) -> Subject | None:
    """The subject: any title, then the people that it does not name, or else what the picture shows."""
    title = weighed.title
    people = [one for one in weighed.people if not (title and one.entity.id in title.entities)]
    if title:
        others = introduce_all(people, weighed.names, weighed.style.introduction).text if people else ""
        return Subject(_names_fact("subject", f"{title.text}: {others}" if people else title.text, people))
    return _people(people, weighed) if people else weighed.shown.subject


def _people(people: Sequence[Scored], weighed: ScoredFacts) -> Subject:
    return Subject(
        _names_fact("who", listed(people, weighed.names, weighed.style).text, people), len(people) > 1
    )


def _actions(weighed: ScoredFacts, subject: Subject | None, least: float) -> Iterator[Action]:
    """Each verb as an action for each possible subject, conjugated to agree with it."""
    people, keys = weighed.people, set()
    verbs = sorted([*weighed.verbs, *filter(None, [weighed.shown.verb])], key=lambda one: -one.probability)
    for verb in (_with_object(one, weighed) for one in verbs):
        for doer, done_to, chance in _participants(verb, weighed, subject):
            words = _verb_phrase(verb, doer, [one for one in people if one is not done_to])
            if done_to:
                words = words.replace(
                    SOMEBODY, introduce_all([done_to], weighed.names, weighed.style.introduction).text
                )
            elif SOMEBODY in words:
                words = f"{'are' if doer.plural else 'is'} in {article(verb.lemma)} {verb.lemma}"
            key = (
                digest(f"{verb.lemma} {verb.rest}")[:_KEY_LENGTH]
                + digest(done_to.entity.id if done_to else "")[:_KEY_LENGTH]
            )
            if key not in keys:
                keys.add(key)
                evidence = (verb.source.post.key,) if verb.source else ()
                yield Action(doer, Fact("action", words, chance, verb.ground, evidence), key, chance >= least)


def _with_object(verb: Verb, weighed: ScoredFacts) -> Verb:
    """Give a keyword's verb an object where two opponents are shown, so that both directions are offered."""
    sides = {one.teams[:1] for one in weighed.people}
    is_shared = verb.is_mutual or verb.lemma in lexicon.SHARED_ACTIONS
    if (
        len(weighed.people) != 2
        or len(sides - {()}) != 2
        or verb.source
        or verb.ground != "keyword"
        or is_shared
    ):
        return verb
    return replace(verb, rest=f"{verb.rest} against {SOMEBODY}" if verb.rest else SOMEBODY)


def _participants(
    verb: Verb, weighed: ScoredFacts, subject: Subject | None
) -> Iterator[tuple[Subject, Scored | None, float]]:
    """Each possible subject and object of a verb, with its probability."""
    people, chance = weighed.people, verb.probability
    if verb.subject:
        if not people and verb.source:
            fact = Fact("subject", verb.subject.text, 1.0, "captions", (verb.source.post.key,))
            yield Subject(fact, verb.plural), None, chance
    elif SOMEBODY in verb.rest:
        if len(people) == 2:
            if (
                verb.ground == "keyword"
                and verb.source
                and verb.rest == SOMEBODY
                and "NOUN" in lexicon.parts_of_speech(verb.lemma)
            ):
                yield _people(people, weighed), None, chance
            for doer, done_to in (people, people[::-1]):
                yield _people([doer], weighed), done_to, chance * _EITHER_WAY
    elif people:
        # Several numbers in a frame do not say which of their wearers makes the save.
        anybodys = sum(one.is_read for one in people) > 1
        # Nor does a keyword say which of two players it is.
        anybodys |= bool(people[1:]) and not (
            verb.source or verb.is_mutual or verb.lemma in lexicon.SHARED_ACTIONS
        )
        yield _people(people, weighed), None, chance * _EITHER_WAY if anybodys else chance
    elif subject and weighed.shown.is_person:
        yield subject, None, chance
    elif weighed.names.shortlist or any(
        one.is_person and one.candidate.own for one in weighed.names.scored.values()
    ):
        several = (
            not weighed.names.shown_singly
            and sum(bool(one.barred and one.candidate.own) for one in weighed.names.scored.values()) > 1
        )
        yield Subject(Fact("subject", "people" if several else "a person", 1.0, "own"), several), None, chance


def _verb_phrase(verb: Verb, doer: Subject, people: Sequence[Scored]) -> str:
    """The verb phrase in the present tense, with the pronoun that the person's own captions use."""
    rest = verb.rest
    if not verb.subject:
        owner = "their" if doer.plural else possessive_of(people[0]) if people else None
        rest = re.sub(r"\b(?:his|her|their) (?=(\w.*))", lambda found: determiner(found[1], owner), rest)
    return f"{present(verb.lemma, doer.plural)} {rest}".strip()


def _opponent(weighed: ScoredFacts) -> Fact | None:
    """The opponent ("against ...") if all the people play for one team, or both teams if none is known."""
    names = weighed.names
    if not names.sides or not all(map(names.admits, names.sides)):
        return None
    ours = {side_of(one, names) for one in weighed.people}
    teams = [names.scored[one] for one in names.sides if one not in ours]
    if not teams or (len(teams) == 1 and None in ours):
        return None
    # A desk that writes "against the Otters" writes "against the Hawks" too.
    the = any(" against the " in one.photo.lead for one in weighed.context.closest)
    words = [
        Sentence(f"the {one.entity.name}") if the and one.entity.name.endswith("s") else framed(one.entity)
        for one in teams
    ]
    return _names_fact("occasion", f"{'between' if teams[1:] else 'against'} {series(words).text}", teams)


def _label(weighed: ScoredFacts, setting: Sequence[Setting], has_subject: bool) -> Fact | None:
    """The one keyworded venue or event that has no phrase or, with nothing else, the likeliest keywords."""
    names = weighed.names
    said = [names.scored[one] for each in setting for one in each.phrase.sentence.entities]
    own = [one for one in names.accepted if one.candidate.own and not one.is_person and one not in said]
    lacks_occasion = all(one.phrase.part == "where" for one in setting)
    if has_subject or not lacks_occasion or names.sides:
        lacks_venue = all(one.use != "venue" for one in said)
        venues = [one for one in own if one.use == "venue" and not one.candidate.witnesses and lacks_venue]
        events = [one for one in own if one.entity.fine in ("Event", "Mission") and lacks_occasion]
        found = next((some for some in (venues, events) if len(some) == 1), [])
    else:
        known = (one for one in own if one.entity.fine or one.candidate.witnesses)
        found = [one for one in known if one.probability >= _LEAST_LABEL][:_MOST_LABELS]
    text = ", ".join(one.entity.name for one in found)
    return _names_fact(part_of(found[0]), text, found) if found else None
