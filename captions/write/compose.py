"""Join a plan's claims into one sentence, in the order and form of the desk's own captions."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cutline.captions.choose.action import Action
from cutline.captions.choose.plan import Plan
from cutline.captions.choose.subject import is_topic
from cutline.captions.choose.weighed import Weighed
from cutline.captions.drafts import ClaimPart, Draft, DraftClaim, Origin
from cutline.captions.gather.context import FEW_TAGS
from cutline.captions.gather.style import HouseStyle
from cutline.captions.text.grammar import present, tidy
from cutline.captions.text.name_frames import framed, named
from cutline.captions.text.phrase import NAME, PEOPLE, Phrase, Word, stems
from cutline.captions.text.sentence import Sentence, series
from cutline.captions.weigh.phrase_chances import Option
from cutline.captions.weigh.scene_phrases import SCENE
from cutline.captions.weigh.scored_names import Scored
from cutline.captions.write.articles import article_for, as_own_subject, in_running_text
from cutline.captions.write.from_left import listed
from cutline.captions.write.introductions import introduce_all
from cutline.captions.write.name_claims import date_claims, name_claim
from cutline.captions.write.pronouns import possessive_of
from cutline.models.text import lexicon

_PARTS: dict[str, ClaimPart] = {
    "action": "action",
    "place": "where",
    "viewpoint": "viewpoint",
    "occasion": "occasion",
    "stage": "occasion",
}
_WIDE = ("City", "Region", "Country")
_SHOWN, _SHOWN_OF_FEW = 0.62, 0.8
_SEVERAL_PEOPLE = 0.75  # In a long list, "players" is a heading, and is on photos of one player too.
_SEVERAL, _VERY_FEW = 4, 6  # Keywords.
# Of the keywords that a caption would leave out, the share taken to be wrong for the photo.
_UNSAID, _UNSAID_OF_FEW = 0.5, 0.15
_THIN = "it says little more than a keyword does"
_EMPTY = "nothing says who or what is in the picture"


@dataclass(frozen=True)
class Composer:
    evidence: Weighed
    style: HouseStyle
    date: float

    def compose(self, plan: Plan) -> Draft | None:
        lead = list(self._lead(plan))
        if not lead:
            return None
        parts = {
            "occasion": list(self._occasion(plan)),
            "place": list(self._places(plan)),
            "when": date_claims(self.date, self.style.date),
        }
        order = list(self.style.order)
        scenery = (
            plan.subject
            and not plan.subject.phrase.entities
            and self.evidence.wordnet.sort(plan.subject.phrase.main.text) == "place"
        )
        viewpoints = [
            self._claim(one, self._viewpoint(one.phrase, plan))
            for one in plan.setting
            if one.phrase.part == "viewpoint"
        ]
        # "Ann Lee, Monday, at the quay" has no verb to lean on.
        dangles = not any(parts[part] for part in order[: order.index("when")])
        purpose = any(one.sentence.text.startswith("for ") for one in parts["occasion"])
        if viewpoints or purpose or (not plan.action and (scenery or dangles)):
            order.sort(key=lambda part: part != "place")
        parts["place"] += viewpoints
        claims = [*lead, *(claim for part in order for claim in parts[part])]
        sentence = _joined(claims)
        borrowed = [
            one.offer for one in reversed(plan.lead) if one.offer.origin in ("caption", "scene", "model")
        ]
        origin: Origin = "plain"
        if borrowed:
            origin = (
                "scene"
                if borrowed[0].origin == "scene"
                else "model"
                if borrowed[0].origin == "model"
                else "neighbour"
            )
        return Draft(
            origin,
            sentence,
            tuple(claims),
            sentence,
            borrowed[0].record if borrowed else None,
            _joined(
                [one for one in lead if one.part != "occasion"]
                + [one for one in claims if one.part == "where"][:1]
            ),
            (_EMPTY,)
            if plan.is_empty
            else (_THIN,)
            * (
                sum(one.part != "when" for one in claims) == 1
                and len(stems(sentence.masked)) < 3
                and not plan.title
            ),
        )

    def _lead(self, plan: Plan) -> Iterator[DraftClaim]:
        objects = plan.action.objects if plan.action else ()
        actors = [one for one in plan.cast if one not in objects]
        if plan.title:
            yield DraftClaim("subject", plan.title + ":" * bool(actors), 1.0, "own")
        if plan.framing:
            yield self._claim(plan.framing, plan.framing.phrase.sentence + " " + self._of(plan.subject))
        if actors:
            opens = not (plan.title or plan.framing)
            yield name_claim("who", listed(actors, self.evidence.names, self.style, opens), actors)
        elif plan.subject:
            phrase = plan.subject.phrase
            words = self._words(as_own_subject(phrase))
            if plan.names_the_picture:
                words = words.sub(r"^([\w ]+?) of (?!.*\x02)", rf"\1 {self._of(plan.subject)} ")
            claim = self._claim(plan.subject, words + "," * ("," in words.masked and bool(plan.action)))
            if plan.subject.offer.origin == "scene":
                claim = claim if plan.action else replace(claim, chance=min(claim.chance, SCENE))
            elif plan.subject.ground != "burst":
                claim = replace(claim, chance=claim.chance * self._is_shown(plan))
            yield replace(claim, part="who" if phrase.main.tag == PEOPLE else "subject")
        elif plan.teams and not plan.title:
            first, second = map(self._team, plan.teams)
            yield name_claim("subject", first + " against " + second, plan.teams)
        if plan.action:
            several = (
                len(actors) > 1
                if actors
                else bool(plan.subject and _is_plural(plan.subject.phrase, plan.action))
            )
            yield self._action(plan.action, actors, several)
        if plan.companions:
            led = bool(actors or plan.title or plan.subject)
            things = series([framed(one.entity) for one in plan.companions])
            yield name_claim("subject", "with " * led + things, plan.companions)
        if plan.opponent:
            yield name_claim("occasion", "against " + self._team(plan.opponent), [plan.opponent])

    def _of(self, subject: Option | None) -> str:
        """One keyword of several is in the picture, and need not be what the picture is of."""
        bare = subject is not None and subject.offer.origin != "scene" and not subject.phrase.entities
        return "showing" if bare and len(self.evidence.photo.tags) >= _SEVERAL else "of"

    def _is_shown(self, plan: Plan) -> float:
        """A keyword may be true of a photo that shows something else. A town or event claims less."""
        if plan.subject is None or plan.is_empty or not plan.subject.phrase.stems - {"person", "peopl"}:
            return 1.0
        if not plan.action and is_topic(plan.subject, self.evidence):
            return _SHOWN
        several = plan.subject.phrase.main.is_plural and self.evidence.is_human(plan.subject.phrase)
        if several and plan.subject.phrase.main.tag != PEOPLE and len(self.evidence.photo.tags) > _VERY_FEW:
            return _SEVERAL_PEOPLE
        opens, carried = self.evidence.opens(plan.subject), bool(self.evidence.words.context.sources)
        few = len(self.evidence.photo.tags) <= _VERY_FEW
        acts = plan.action is not None and plan.action.option.ground == "keyword"
        return min(1.0, (_SHOWN_OF_FEW if few and (acts or not carried) else _SHOWN) + opens / 2)

    def _viewpoint(self, phrase: Phrase, plan: Plan) -> Sentence:
        """A picture is "taken from" a ship, and what it shows is "seen from" it."""
        words = self._words(phrase)
        if phrase.words[1].text == "with":
            return ", " + words + ","
        return words if plan.framing or plan.names_the_picture else words.sub("^taken", "as seen")

    def _team(self, team: Scored) -> Sentence:
        """A desk that writes "against the Otters" writes "against the Hawks" too."""
        written = [one.phrase for one in self.evidence.options if one.phrase.part == "opponent"]
        the = team.entity.name.endswith("s") and any(one.words[1].text == "the" for one in written)
        return "the " + named(team.entity) if the else framed(team.entity)

    def _people(self, people: Sequence[Scored]) -> Sentence:
        return introduce_all(people, self.evidence.names, self.style.introduction)

    def _action(self, action: Action, actors: Sequence[Scored], several: bool) -> DraftClaim:
        phrase, subject = action.option.phrase, action.option.offer.subject
        owner = "their" if several else possessive_of(actors[0]) if actors else None
        own_subject = not actors and subject is not None and subject.main.tag != PEOPLE
        changes: dict[int, list[Word]] = {}
        for at, word in enumerate(phrase.words):
            if word.tag == PEOPLE and action.objects:
                people = self._people(action.objects)
                changes[at] = [replace(word, text=people.text, marks=people.marks)]
            elif word.tag == "PRP$" and word.text != "its" and not own_subject:
                changes[at] = [word.spelled(owner)] if owner else article_for(phrase.words[at + 1 :])
            elif at == phrase.head == 0 and word.lemma == "be" and phrase.words[1].tag == "IN":
                changes[at] = []
            elif word.agrees and word.lemma == "be" and phrase.main.tag == "VBG" and at + 1 == phrase.head:
                changes |= {at: [], at + 1: [phrase.main.spelled(present(phrase.main.lemma, several))]}
            elif word.tag in ("VBZ", "VBP") and (word.agrees or at == 0):
                changes[at] = [word.spelled(present(word.lemma, several))]
            elif word.text in ("was", "were") and word.agrees:
                changes[at] = [word.spelled("were" if several else "was")]
        return self._claim(action.option, phrase.rewritten(changes.items()).sentence, action.objects)

    def _occasion(self, plan: Plan) -> Iterator[DraftClaim]:
        occasions = [one for one in plan.setting if one.phrase.part == "occasion"]
        between = Sentence()
        if plan.teams and (plan.subject or plan.cast or plan.title):
            between = "between " + series(list(map(self._team, plan.teams)))
        for at, option in enumerate(occasions):
            words = self._words(option.phrase)
            # A crew is "on" a mission and a test is "part of" one, but anything happens during it.
            if not any(
                option.offer.record in one.witnesses for one in plan.lead if one.phrase.part == "action"
            ):
                words = words.sub(r"^(?:as part of|on|for|in)\b", "during")
            if self._may_be_outside(option):
                words = words.sub("^during", "for")
            first = words.text.partition(" ")[0]
            if first in ("of", "during"):
                staged = plan.stage is not None and not at
                if plan.stage and staged:
                    yield self._claim(plan.stage, self._words(plan.stage.phrase))
                words = ("of" if staged else "during") + words.part(len(first), len(words.text))
            yield self._claim(option, words)
        if plan.stage and not occasions:
            yield self._claim(plan.stage, self._words(plan.stage.phrase))
        if between:
            last = occasions[-1].phrase.main if occasions else None
            played = last is not None and (last.tag == NAME or lexicon.HEADS.get(last.lemma) == "Event")
            yield name_claim("occasion", "at the match " * (not played) + between, plan.teams)

    def _may_be_outside(self, occasion: Option) -> bool:
        """A mission or a tour is a keyword of its preparations too, unless that week's captions say not."""
        phrase = occasion.phrase
        named = self.evidence.named_in(phrase)
        if phrase.main.text.split()[-1].lower() not in lexicon.UNDERTAKINGS or occasion.ground == "burst":
            return False
        if any(one.is_stated for one in named) or not self.evidence.words.context.sources:
            return False
        name = re.escape(" ".join(word.text for word in phrase.words[1 : phrase.head + 1] if word.marks))
        during = re.compile(rf"[Dd]uring (?:\S+ ){{0,2}}(?i:{name})")
        return not any(during.search(one.record.lead) for one in self.evidence.words.context.neighbours)

    def _places(self, plan: Plan) -> Iterator[DraftClaim]:
        wide = plan.subject is not None and not plan.action and self._is_wide(plan.subject.phrase)
        adjacent = not any(one.phrase.part != "place" for one in plan.setting) and not plan.companions
        wide = wide and adjacent
        for option in (one for one in plan.setting if one.phrase.part == "place"):
            phrase, words = option.phrase, self._words(option.phrase)
            if phrase.words[0].tag == NAME:
                words = ("in " if self._is_wide(phrase) else "at ") + words
            if phrase.words[-1].text.lower() in lexicon.SHORT_REGIONS and phrase.words[-1].text.istitle():
                words += "."  # Its own was taken for the end of the sentence.
            if wide and self._is_wide(phrase) and words.text.startswith("in "):
                words = ", " + words.part(3, len(words.text)).sub("^the ")
            yield self._claim(option, words + "," * ("," in words.masked))
            wide = self._is_wide(phrase)

    def _is_wide(self, phrase: Phrase) -> bool:
        scored, last = self.evidence.names.scored, phrase.words[-1]
        return any(scored[one].use in _WIDE for one in last.entities if one in scored)

    def _words(self, phrase: Phrase) -> Sentence:
        return in_running_text(phrase, self.evidence.wordnet)

    def _claim(self, option: Option, sentence: Sentence, people: Sequence[Scored] = ()) -> DraftClaim:
        """A keyword of the photo's own is in doubt as far as captions that carry it leave it unsaid."""
        phrase, words = option.phrase, self.evidence.words
        own = [one for one in (*self.evidence.named_in(phrase), *people) if one.candidate.own or one.required]
        own = [one for one in own if one.entity.id in sentence.entities]
        things = min((one.truth for one in own if not one.is_person), default=1.0)
        chance = option.chance * things * math.prod(one.truth for one in own if one.is_person)
        if not own and option.ground == "own" and set(phrase.main.stems) <= words.own:
            wrong = _UNSAID_OF_FEW if len(self.evidence.photo.tags) <= FEW_TAGS else _UNSAID
            chance *= 1 - wrong * (1 - min(map(words.chance, phrase.main.stems), default=1.0))
        evidence = dict.fromkeys(filter(None, (option.offer.record, *option.witnesses)))
        if option.offer.origin == "name" and not own:
            evidence = dict.fromkeys(
                one.record for name in self.evidence.named_in(phrase) for one in name.candidate.witnesses
            )
        return DraftClaim(
            _PARTS.get(phrase.part, "subject"), sentence, chance, option.ground, tuple(evidence)
        )


def _joined(claims: Sequence[DraftClaim]) -> Sentence:
    result = Sentence()
    for claim in claims:
        result += " " * bool(result and not claim.sentence.text.startswith(",")) + claim.sentence
    return tidy(result)


def _is_plural(subject: Phrase, action: Action) -> bool:
    """A name's number shows only in the verb that it had."""
    if subject.main.tag == NAME and action.option.offer.origin == "caption":
        return action.option.phrase.words[0].tag == "VBP" or action.option.phrase.words[0].text == "were"
    joins = any(word.text == "and" for word in subject.words[: subject.head + 2])
    return subject.main.is_plural or subject.main.lemma in ("people", "personnel") or joins
