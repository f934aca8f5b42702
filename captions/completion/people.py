"""Offers a person, as the desk introduces them, for a shirt number, a roster's code or a few letters."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from cutline.captions.gather.roster_members import code_key, number_of, role_of
from cutline.captions.gather.style import Introduction
from cutline.captions.mask import Mask
from cutline.captions.templates.introductions import in_house_style, in_phrase, introduce
from cutline.captions.text.sentence import Sentence
from cutline.captions.weigh.scored_names import Names
from cutline.core.records import Entity, Member
from cutline.core.spelling import squash

_LETTERS = 3
_MOST = 3
# A code may stand between the marks that Photo Mechanic uses.
_LAST_WORD = re.compile(r"(?:^|(?<=[\s(]))[=\\#]?(\w[\w'’-]{0,39})[=\\]?$")
_NO_NAME_FOLLOWS = re.compile(r"(?:\b[A-Z]\w*\.?|\d,?) $")


@dataclass(frozen=True)
class PersonOffer:
    """An offer whose `text` replaces the last `replaces` characters. `by_code`: a number or code matched."""

    name: str
    text: str
    replaces: int
    by_code: bool


@dataclass(frozen=True)
class _Person:
    name: str
    introduction: Callable[[], Sentence]


class People:
    """Finds people by code or first letters: the photo's candidates by probability, then its rosters."""

    def __init__(self, names: Names, members: Sequence[Member], style: Introduction, mask: Mask) -> None:
        self._by_code: dict[str, list[_Person]] = defaultdict(list)
        self._by_letters: dict[str, list[_Person]] = defaultdict(list)
        self._mask, rostered = mask, {squash(one.name) for one in members}
        people = [
            _Person(one.entity.name, partial(introduce, one, names, style))
            for one in names.scored.values()
            if one.is_person
            and not one.barred
            and " " in one.entity.name
            and squash(one.entity.name) not in rostered
        ]
        for member in (one for one in members if not mask.excludes(Entity("", one.name, "Person"))):
            people.append(person := _Person(member.name, partial(self._introduced, member, style)))
            for code in set(map(code_key, member.codes)):
                self._by_code[code].append(person)
        chances = {squash(one.entity.name): one.confidence for one in names.scored.values()}
        for person in sorted(people, key=lambda one: -chances.get(squash(one.name), 0)):
            for letters in {squash(word)[:_LETTERS] for word in person.name.split()}:
                self._by_letters[letters].append(person)
        for wearers in self._by_code.values():
            wearers.sort(key=lambda one: -chances.get(squash(one.name), 0))

    def offers(self, typed: str) -> list[PersonOffer]:
        if not (last := _LAST_WORD.search(typed := typed[-200:])):
            return []
        before, found = typed[: last.start()], dict[str, PersonOffer]()
        for person, by_code in self._matches(last[1], before, last[0] != last[1]):
            text = person.introduction().text
            # What has been typed of the introduction is not said twice.
            begun = next(
                (
                    at
                    for at in range(len(text), 0, -1)
                    if f" {before}".lower().endswith(f" {text[:at].lower()}")
                ),
                0,
            )
            if not begun and before.split()[-1:] and before.split()[-1].lower() in text.lower().split():
                text = text[text.index(person.name) :] if person.name in text else text
            text = text if before[: len(before) - begun].strip() else text[0].upper() + text[1:]
            found.setdefault(text, PersonOffer(person.name, text, len(last[0]) + begun, by_code))
            if len(found) == _MOST:
                break
        return list(found.values())

    def _matches(self, word: str, before: str, is_marked: bool) -> Iterator[tuple[_Person, bool]]:
        """The people whom a word may mean, and whether by code. The 12 of "Gate 12" or "May 12" is none."""
        if is_marked or not (word.isdecimal() and _NO_NAME_FOLLOWS.search(before)):
            yield from ((one, True) for one in self._by_code.get(code_key(word), ()))
        if word[0].isupper() and len(letters := squash(word)) >= _LETTERS:
            for person in self._by_letters.get(letters[:_LETTERS], ()):
                if any(squash(one).startswith(letters) for one in person.name.split()):
                    yield person, False

    def _introduced(self, member: Member, style: Introduction) -> Sentence:
        team = Entity("", member.team, "Organization", "SportsTeam") if member.team else None
        team = None if team and self._mask.excludes(team) else team
        name = Sentence.name(member.name, "Person", None)
        if member.phrase and not self._mask.forbids(member.phrase):
            return in_phrase(name, member.phrase)
        return in_house_style(name, role_of(member), number_of(member), team, style)
