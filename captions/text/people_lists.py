"""Finds the lists of people in a sentence, each person with the words that describe them.

Parsers fail on "A, commander; B, pilot; and C of the Agency", so regular expressions find these.
"""

import re
from dataclasses import dataclass

from cutline.captions.text.sentence import Mark, Sentence
from cutline.models.text import lexicon

_ROLE = rf"(?i:(?:[\w]+-)?(?:{'|'.join(sorted(lexicon.ROLES, key=len, reverse=True))})s?)\b"
_NAME = r"\x02++(?:['’]s?)?(?>(?: \(\x02++\))?)"
_NAMES = rf"{_NAME}(?: {_NAME})*"
_WORD = r"(?!(?:with|in|at|on|by|to|as|is|are|was|were|who)\b)[\w.-]+"
_POST = rf"(?: (?:of|for|at) (?:the )?(?:{_NAMES}|[A-Z]\w+(?: [A-Z]\w+)*))*"
_AFTER = re.compile(
    rf"(?:, (?!and\b)(?:(?:{_NAME}|{_WORD}) ){{0,7}}?{_ROLE}(?>(?: {_ROLE})*)"
    rf"(?!(?: [A-Z]\w+\.?)* \x01){_POST})?"
    rf"(?:,? (?:from|of|representing) (?:the )?(?>{_NAMES})(?! \x01|(?: \w+)? {_ROLE})"
    r"(?:, \x02++(?=, (?!and\b)[a-z]))?)?"  # A home town's state.
)
_BEFORE_ROLE = re.compile(rf"(?:\b[Tt]he )?(?:{_NAMES} )?$")
_BEFORE_COMMA = re.compile(rf"(?:\b[Tt]he )?(?:{_NAMES} )?(?:[A-Z]\w+ )*{_ROLE}{_POST}, $")
_LONG_TITLE = re.compile(rf"(?!(?:In|On|At|During|With|As|From) )(?:(?:{_NAME}|[A-Z][\w.-]*|and|of) )+")
_BETWEEN = re.compile(r"[,;]{0,2} (?:(?:and|&|along with) )?")
_REACH = 160  # How far before a name its description may begin.


@dataclass(frozen=True)
class ListedPerson:
    mark: Mark
    start: int
    end: int


@dataclass(frozen=True)
class Group:
    members: tuple[ListedPerson, ...]

    @property
    def start(self) -> int:
        return self.members[0].start

    @property
    def end(self) -> int:
        return self.members[-1].end

    @property
    def entities(self) -> list[str | None]:
        return [member.mark.entity for member in self.members]

    @property
    def several(self) -> bool:
        return len(self.members) > 1 or self.members[0].mark.fine == "People"


def find_groups(sentence: Sentence) -> list[Group]:
    masked = sentence.masked
    groups: list[list[ListedPerson]] = []
    floor = 0
    for mark in sentence.marks:
        if mark.kind != "Person":
            continue
        start, reach = mark.start, max(floor, mark.start - _REACH)
        if mark.role and sentence.text[floor:start].lower().endswith(f"{mark.role.lower()} "):
            start -= len(mark.role) + 1
            before = _BEFORE_ROLE.search(masked, reach, start)
        else:
            before = _BEFORE_COMMA.search(masked, reach, start)
        start = before.start() if before else start
        if mark.role and not groups and _LONG_TITLE.fullmatch(masked, 0, start):
            start = 0
        after = _AFTER.match(masked, mark.end)
        described = after and not _is_verb(after[0].removeprefix(", ").partition(" ")[0])
        member = ListedPerson(mark, start, after.end() if after and described else mark.end)
        if groups and _BETWEEN.fullmatch(masked, floor, member.start):
            groups[-1].append(member)
        else:
            groups.append([member])
        floor = member.end
    return [Group(tuple(members)) for members in groups]


def _is_verb(word: str) -> bool:
    """Whether a word can only be a finite verb, as in "Ann and Tom, greet team members"."""
    return lexicon.parts_of_speech(word) == {"VERB"} and not word.endswith(("ed", "ing"))
