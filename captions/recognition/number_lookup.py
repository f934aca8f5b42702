"""Looks up the text of a shirt or a bib among the rosters' numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cutline.core.records import Member

_CODE = re.compile(r"([A-Z]{0,3})0*(\d{1,6})([A-Z]?)")
_WITHIN = re.compile(r"(?<![A-Z])[A-Z]{1,3}\d{4,6}(?!\d)")  # A bib that is read in one with its neighbours.
_LABEL = re.compile(r"^(?:#|NO\.?|NR\.?)\s*(?=\d)")
_LOOKALIKES = str.maketrans("OQDILZSB", "00011258")
# How often a hand or a fold hides one, two or more characters at one end, for each time that it hides none.
_HIDDEN = (0.012, 0.002, 0.0004)
_PRINTED = 0.00005
_INEXACT = 0.85
_DISTINCT = 4  # Characters.
_LEAST_CROWDING = 0.3


@dataclass(frozen=True)
class NumberMatch:
    code: str
    members: tuple[Member, ...]
    chance: float  # That the text is the whole of their number.
    is_part: bool  # A longer number holds it.
    crowding: float  # The chance that a misread digit would give a listed number too.

    @property
    def is_distinct(self) -> bool:
        """Whether the number is too long to be likely on a shirt or a sign by chance."""
        return len(self.code) >= _DISTINCT


def plain_code(text: str) -> str | None:
    """The normalised number, such as M412 for "m-0412", or None. "00" is a shirt number of its own."""
    joined = re.sub(r"[\s-]", "", _LABEL.sub("", text.strip().upper()))
    found = _CODE.fullmatch(joined)
    return joined if joined == "00" else "".join(found.groups()) if found else None


class NumberLookup:
    def __init__(self, members: Sequence[Member]) -> None:
        self._wearers: dict[str, list[Member]] = {}
        for member in members:
            for code in filter(None, map(plain_code, member.codes[:1])):
                self._wearers.setdefault(code, []).append(member)
        self._by_digits: dict[str, list[str]] = {}
        self._longer: Counter[tuple[str, int]] = Counter()
        for code in self._wearers:
            self._by_digits.setdefault(_digits(code), []).append(code)
            for hidden in range(1, len(code)):
                self._longer.update({(code[hidden:], min(hidden, 3)), (code[:-hidden], min(hidden, 3))})
        self._has_letters = not all(map(str.isdigit, self._wearers))

    def __bool__(self) -> bool:
        return bool(self._wearers)

    def read(self, text: str) -> NumberMatch | None:
        """Match a line that is a number and little else. "10K", "26.2" and "Since 1897" match nobody."""
        text = text.strip(" .:'\"|()[]*_,").upper()
        if not (code := plain_code(text)) and len(re.findall(r"\d", text)) >= 3:
            code = plain_code(text[0] + text[1:].translate(_LOOKALIKES))
        if not code:
            within = [one for one in _WITHIN.findall(text) if plain_code(one) in self._wearers]
            return self.read(within[0]) if len(within) == 1 else None
        padded = bool(re.match(r"\D*0\d", text))  # Nothing is hidden before a leading zero.
        if code in self._wearers:
            return self._reading([code], 1.0, padded)
        digits = _digits(code)
        if len(digits) < 3 or code[-1].isalpha():
            return None
        # A bib's letter is often printed apart from its digits, and some start lists leave it out.
        if code == digits or not self._has_letters:
            return self._reading(self._by_digits.get(digits, []), _INEXACT, padded)
        return None

    def _reading(self, codes: Sequence[str], chance: float, whole: bool) -> NumberMatch | None:
        if not codes:
            return None
        rivals = sum(self._longer[codes[0], at] * rate for at, rate in enumerate(_HIDDEN, 1)) * (not whole)
        # Among thousands of bibs, "38" is more often a shirt's print than one of the few short numbers.
        prints = _PRINTED * len(self._wearers) * (len(codes[0]) <= 2 and not whole)
        members = {one.name: one for code in codes for one in self._wearers[code]}
        shown = next(iter(members.values())).codes[0] if len(codes) == 1 else _digits(codes[0])
        chance /= 1 + rivals + prints
        return NumberMatch(shown, tuple(members.values()), chance, rivals > 0, self._crowding(codes[0]))

    def _crowding(self, code: str) -> float:
        """The chance that a misread digit gives another listed number. It is low for a few long numbers."""
        if len(code) < _DISTINCT:
            return 1.0
        near = {code[:at] + one + code[at + 1 :] for at in range(len(code)) for one in "0123456789"} - {code}
        return min(_LEAST_CROWDING + len(near & self._wearers.keys()) / 10, 1.0)


def _digits(code: str) -> str:
    return re.sub(r"\D", "", code)
