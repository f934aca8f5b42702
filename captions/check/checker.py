"""The one check that every writer's draft must pass."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from cutline.captions.brief.brief import Brief, BriefName
from cutline.captions.check.dates import is_own_date
from cutline.captions.check.names import KnownWords, NameFinder
from cutline.captions.drafts import Draft
from cutline.captions.facts import Fact
from cutline.captions.gather.roster_members import is_team
from cutline.captions.mask import Mask
from cutline.captions.templates.from_left import with_true_positions
from cutline.captions.text.date_wording import DATE
from cutline.captions.text.finishing import alt_text, shortened
from cutline.captions.text.grammar import is_well_formed
from cutline.captions.text.prepare import alt_text_of
from cutline.captions.text.sentence import Edit, Mark, Sentence
from cutline.captions.weigh.match_teams import AGAINST
from cutline.core.spelling import spaced, squash
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.text.placeholders import find_gaps
from cutline.models.text.wordnet import WordNet

_LONGEST = 1_000  # Characters.
_NO_PROSE = re.compile(r"[<>{}\[\]\\|*_`=@]|\.\.\.|…|://|www\.|\w\.(?:com|org|net)\b|\b(\w+) \1\b")
_SHIRT_NUMBER = re.compile(
    r"(?<=\x01),? \(?(?:#|No\. ?)?([A-Z]?\d{1,6})\b|(?:#|No\. ?)([A-Z]?\d{1,6})(?= \x01)"
)
_OWN_TEAM = re.compile(r"(?:['’]s?)? (?:[a-z]+ ){0,2}|(?: \(\w+\))?,? (?:of|for) (?:the )?")
_SEEN_BY_WRITER = 0.9  # A name of the close captions that a writer with the picture has chosen.


@dataclass(frozen=True)
class Refusal(Exception):
    """A failed check. `cause` is for the editor and never quotes the draft. `words` go to the model."""

    cause: str
    words: str | None = None
    person: str | None = None  # The entity of somebody who was named and has not been accepted.


@dataclass(frozen=True)
class Checker:
    brief: Brief
    mask: Mask
    forgotten: ForgottenNames
    wordnet: WordNet

    def check(self, draft: Draft) -> Draft:
        """The draft with marks and claims for its names, or Refusal. The caption replaces a bad alt text."""
        is_given = draft.origin == "batch" or any(
            draft.sentence.text == one.fact.text for one in self.brief.templates
        )
        sentence = self._as_given(draft.sentence.text) if is_given else self._checked(draft.sentence.text)
        left = [
            one.entity.name
            for one in self.brief.names
            if one.required and one.entity.id not in sentence.entities
        ]
        if left and draft.origin == "batch":
            draft = replace(
                draft, doubts=(*draft.doubts, f"cannot include {left[0]}: the template has no gap for it")
            )
        elif left and draft.origin != "model":
            raise Refusal("it leaves out a name that is to be included", left[0])
        plain = alt_text(sentence)
        if draft.origin == "batch":  # An edit that fills the gaps gives it its alt text.
            plain = "" if any(find_gaps(sentence.text, in_template=True)) else alt_text_of(sentence.text)
        try:
            alt = shortened(self._checked(draft.alt_text).text) if draft.alt_text else plain
        except Refusal:
            alt = plain
        claims = (*draft.claims, *self._name_claims(sentence, draft))
        return replace(draft, sentence=sentence, alt_text=alt, claims=claims)

    def check_phrase(self, words: str) -> str:
        """Check a few words that are to go into a template, and return them with names respelled."""
        return self._checked(f"They {words}.").text.removeprefix("They ").removesuffix(".")

    @cached_property
    def _names(self) -> dict[str, BriefName]:
        return {one.entity.id: one for one in self.brief.names}

    @cached_property
    def _finder(self) -> NameFinder:
        return NameFinder(self.brief.names)

    @cached_property
    def _vocabulary(self) -> KnownWords:
        return KnownWords(self.brief, self._finder, self.wordnet)

    @cached_property
    def _quotes(self) -> str:
        """A pattern for the title and the phrases that are exempt from checks when quoted verbatim."""
        brief = self.brief
        facts = (*brief.setting, brief.circumstance)
        texts = [
            brief.title,
            *(one.text.strip(",") for one in facts if one and (one is brief.circumstance or "," in one.text)),
        ]
        return rf"(?i)(?<!\w)({'|'.join(map(re.escape, filter(None, texts))) or '(?!)'})(?!\w)"

    def _checked(self, text: str) -> Sentence:
        brief = self.brief
        if len(text) > _LONGEST:
            raise Refusal("it is too long")
        if self.forgotten.named_in(text):
            raise Refusal("it gives a name that is not among the facts")
        if self.mask.forbids(text):
            raise Refusal("it says something that is excluded")
        sentence = rest = Sentence()
        for at, part in enumerate(re.split(self._quotes, text)):
            sentence += (marked := self._as_given(part) if at % 2 else self._marked(part))
            rest += Sentence.name(part, "Miscellaneous", None) if at % 2 else marked
        self._check_names(rest)
        self._check_teams(rest)
        rest = rest.edit(self._shirt_numbers(rest))
        if words := self._vocabulary.unknown_name(rest):
            raise Refusal("it gives a name that is not among the facts", words)
        if words := self._vocabulary.unknown_number(rest):
            raise Refusal("it gives a number that is not among the facts", words)
        if not is_well_formed(rest) or _NO_PROSE.search(rest.masked):
            raise Refusal("it is no sound sentence")
        has_people = any(one.kind == "Person" for one in rest.marks)
        return with_true_positions(sentence, brief.rows) if has_people and not brief.title else sentence

    def _as_given(self, text: str) -> Sentence:
        """Mark the date and the accepted names in the desk's own words, without changing or refusing them."""
        dated = self._with_dates(Sentence(text), strict=False)
        marked = self._finder.marked(dated)
        marks = (
            one
            for one in marked.marks
            if not one.entity or self._names[one.entity].status in ("accepted", "group")
        )
        return Sentence(text, tuple(marks)) if marked.text == text else dated

    def _marked(self, text: str) -> Sentence:
        return self._with_dates(
            self._finder.marked(self._with_dates(Sentence(text), strict=False)), strict=True
        )

    def _with_dates(self, sentence: Sentence, strict: bool) -> Sentence:
        """Marks the photo's date. Once the names are marked too, `strict` refuses any other."""
        date = self.brief.date
        if not strict:
            found = date and re.search(rf"(?i)(?<![\w-]){re.escape(date.text)}(?![\w-])", sentence.text)
            whole = found and not any(
                one.start("date") < found.start() < one.end("date") for one in DATE.finditer(sentence.text)
            )
            spans = [found.span()] if found and whole and not found[0].isdigit() else []
        else:
            spans = []
            for one in DATE.finditer(sentence.masked):
                start = one.end("lead") if one["lead"] else one.start()
                if is_own_date(sentence.text[start : one.end()], self.brief):
                    spans.append((start, one.end()))
                elif not any(
                    spaced(one["date"]) in spaced(tag) != spaced(one["date"])
                    and self._is_quoted(tag, sentence)
                    for tag in self.brief.keywords
                ):
                    raise Refusal("it gives a date that is not the photo's", one["date"])
        return sentence.edit(
            Edit(*span, Sentence.name(sentence.text[slice(*span)], None, None)) for span in spans
        )

    def _is_quoted(self, keyword: str, sentence: Sentence) -> bool:
        return spaced(keyword) in spaced(sentence.text)

    def _check_names(self, sentence: Sentence) -> None:
        said = [self._names[one] for one in sentence.entities]
        for one in said:
            if one.status == "barred":
                raise Refusal("it gives a name that is ruled out for this photo", one.entity.name)
            if one.status == "candidate":
                raise Refusal(
                    "it names somebody who may not be in the picture", one.entity.name, one.entity.id
                )
        group = [one for one in self.brief.names if one.status == "group"]
        if (named := [one for one in group if one in said]) and named != group:
            cause = "it names only some of the people who are keyworded together"
            raise Refusal(cause, ", ".join(one.entity.name for one in named))

    def _check_teams(self, sentence: Sentence) -> None:
        """Refuse a sentence in which somebody plays against their own team, or for another."""
        people = [one for one in sentence.marks if one.kind == "Person" and one.entity]
        sides = {team for one in self.brief.names for team in one.teams}
        for team in (one for one in sentence.marks if one.entity and one.kind != "Person"):
            name = self._names[team.entity or ""].entity
            for person in people if name.id in sides or name.fine == "SportsTeam" else ():
                teams = self._names[person.entity or ""].teams
                spelled = (self._names[one].entity.name if one in self._names else one for one in teams)
                plays_for = name.id in teams or any(is_team(name.name, one) for one in spelled)
                between = sentence.text[min(team.end, person.end) : max(team.start, person.start)]
                introduces = any(_OWN_TEAM.fullmatch(sentence.text, team.end, one.start) for one in people)
                if AGAINST.search(sentence.text, 0, team.start) and not introduces:
                    wrong = plays_for and person == people[0]
                else:
                    is_player = bool(self._names[person.entity or ""].number) or name.fine == "SportsTeam"
                    wrong = (
                        is_player
                        and bool(teams and _OWN_TEAM.fullmatch(between))
                        and not plays_for
                        and " and " not in between
                    )
                if wrong:
                    raise Refusal("it puts somebody on the wrong team", name.name)

    def _shirt_numbers(self, sentence: Sentence) -> Iterator[Edit]:
        """Edits that remove each person's own shirt number. Any other number beside a name is refused."""
        for found in _SHIRT_NUMBER.finditer(sentence.masked):
            person = self._person_at(sentence.marks, found.start() if found[1] else found.end() + 1)
            number, span = found[1] or found[2], found.span(1) if found[1] else found.span()
            if squash(number) != squash(person.number or "") and spaced(number) not in spaced(
                person.introduction or ""
            ):
                raise Refusal("it gives a number that is not among the facts", number)
            yield Edit(
                found.start() if "No" in found[0] else span[0], span[1], "(" * ("(No" in found[0]) + "number"
            )

    def _person_at(self, marks: tuple[Mark, ...], offset: int) -> BriefName:
        return next(
            self._names[one.entity or ""]
            for one in marks
            if one.kind == "Person" and offset in (one.start, one.end)
        )

    def _name_claims(self, sentence: Sentence, draft: Draft) -> Iterator[Fact]:
        """For a sentence that was written whole, one claim for each of its names."""
        if any(one.part == "wording" for one in draft.claims):
            for entity, mark in {one.entity: one for one in sentence.names if one.entity}.items():
                name = self._names[entity]
                seen = draft.origin == "writer" and name.part != "who"
                chance = max(name.probability, _SEEN_BY_WRITER * seen)
                yield Fact(
                    name.part,
                    sentence.spelling(mark),
                    chance,
                    "own" if name.own else "captions",
                    name.evidence,
                )
