"""Find a person's name or surname in a text and classify each match, using only hashes of the names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from cutline.core.spelling import digest
from cutline.graph.names.name_decisions import ForgottenPerson
from cutline.ingest.forgetting.passage import Passage
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type

# full     the person's name               unsure  the same, perhaps as a part of another name
# surname  the surname alone               loose   the same, perhaps as a part of another name
# other    another bearer of the surname   thing   a thing that has the name in its own
# word     one word that may stand for the person, such as their initials
Shape = Literal["full", "unsure", "surname", "loose", "other", "thing", "word"]

_LONGEST_NAME = 6  # Words.
_MOST_MIDDLES = 4
_YEARS = r"(?:(?:b|d|ca|fl)\. ?\d{4}|\d{4}\?? ?[-–] ?(?:\d{4}|(?!\d)))"
_LIFE = re.compile(rf"\.? ?\({_YEARS}\)")
_HEADING_END = re.compile(rf"\.?(?: \([^()]{{1,60}}\))?,? {_YEARS}")
_PLACE_WORDS = ("at", "in", "inside", "near", "outside")
_TOWN = 100_000  # People.


@lru_cache(maxsize=200_000)
def hashed(key: str) -> str:
    return digest(f"forgotten {key}")


@dataclass(frozen=True)
class Finding:
    """A match over words `first` to `last`. `title` is the role, title or initial before the name."""

    passage: Passage
    shape: Shape
    first: int
    last: int
    title: str = ""
    name: str = ""  # As it is said, where the text has it inverted.

    @property
    def words(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def key(self) -> str:
        return self.passage.joined(self.first, self.last)

    @property
    def form(self) -> str:
        """A key for the match's shape, title and spelling. A decision covers all its uses in one photo."""
        return f"{self.shape} {self.title} {self.key}"

    @property
    def text(self) -> str:
        spans = self.passage.spans
        return " ".join(self.passage.text[spans[self.first][0] : spans[self.last][1]].split())

    @property
    def extent(self) -> tuple[int, int]:
        """The character span to redact: the name with any hashtag sign, titles and life dates."""
        passage, first = self.passage, self.first
        # A wife may be called by her husband's name.
        while passage.is_adjacent(first) and passage.key(first - 1) in lexicon.TITLES - {"mrs"}:
            first -= 1
        start, end = passage.spans[first][0], passage.spans[self.last][1]
        years = (self.name and _HEADING_END.match(passage.text, end)) or _LIFE.match(passage.text, end)
        shortened = passage.is_initial(self.last) or passage.key(self.last) in ("jr", "sr")
        stop = shortened and re.match(r"\.(?:[,;'’]| [^A-Z])", passage.text[end : end + 3])
        return start - passage.is_hashtag(first), years.end() if years else end + bool(stop)

    def overlaps(self, other: "Finding") -> bool:
        return self.first <= other.last and other.first <= self.last


class Finder:
    def __init__(self, person: ForgottenPerson) -> None:
        self.person = person
        self._spellings, self._lengths = frozenset(person.spellings), frozenset(person.lengths)
        self._surnames = frozenset((person.surname, *person.surnames))

    def is_spelling(self, key: str) -> bool:
        return len(key) in self._lengths and hashed(key) in self._spellings

    def findings(self, passage: Passage) -> list[Finding]:
        holders: dict[int, Finding] = {}  # By word.

        def add(one: Finding) -> None:
            for earlier in {holders[at] for at in one.words if at in holders}:
                for at in earlier.words:
                    del holders[at]
            holders.update(dict.fromkeys(one.words, one))

        def holder(first: int, last: int) -> Finding | None:
            return one if (one := holders.get(first)) and last <= one.last else None

        for first, last in self._surname_runs(passage):
            if (one := self._name_around(passage, first, last)) and not holder(one.first, one.last):
                add(one)
        # A spelling need not have the surname as a word: it may be a hashtag, or a stage name.
        for first, last in self._spelled_runs(passage):
            if not (held := holder(first, last)) or held.shape in ("surname", "loose"):
                end = _with_suffix(passage, last)
                own = end == last or self.is_spelling(passage.joined(first, end))
                add(_in_context(Finding(passage, "full" if own else "other", first, end)))
        return sorted(set(holders.values()), key=lambda one: one.first)

    def _spelled_runs(self, passage: Passage) -> Iterator[tuple[int, int]]:
        keys = passage.keys
        for first in range(len(keys)):
            key = ""
            for last in range(first, min(first + _LONGEST_NAME, len(keys))):
                key += keys[last]
                if (
                    self.is_spelling(key)
                    and all(map(passage.continues_name, range(first + 1, last + 1)))
                    and (last > first or passage.is_capital(first) or not lexicon.is_common(key))
                ):
                    yield first, last

    def _surname_runs(self, passage: Passage) -> Iterator[tuple[int, int]]:
        keys = passage.keys
        for last in range(len(keys)):
            key, longest = "", None
            for first in range(last, max(last - _MOST_MIDDLES, -1), -1):
                key = keys[first] + key
                # Earlier versions stored no lengths of surnames.
                possible = len(key) in self._lengths or not self.person.surnames
                if possible and hashed(key) in self._surnames:
                    longest = (
                        first if all(map(passage.continues_name, range(first + 1, last + 1))) else longest
                    )
            if longest is not None:
                yield with_particles(passage, longest), last

    def _name_around(self, passage: Passage, first: int, last: int) -> Finding | None:
        """The name that this surname belongs to."""
        tails = [passage.joined(at, last) for at in range(first, last + 1)]
        end = _with_suffix(passage, last)
        suffix = passage.key(end) * (end > last)
        for at in range(first - 1, max(first - _MOST_MIDDLES - 2, -1), -1):
            if not passage.continues_name(at + 1):
                break
            for start in (at - 1, at) if passage.separator_before(at) == "-" else (at,):
                if self._matches_spelling(given := passage.joined(start, at), tails):
                    own = self._is_own(given, tails, _middle(passage, at + 1, first), suffix)
                    return _in_context(Finding(passage, "full" if own else "other", start, end))
            if not (
                passage.is_initial(at) or passage.is_name(at) or passage.separator_before(at)[-1:] in '"“'
            ):
                break
        if (begin := self._given_before(passage, first)) is not None:
            title = f"{passage.key(begin)}." if passage.is_initial(begin) else ""
            middle = _middle(passage, begin + 1, first)
            own = bool(title) and (hashed(title) in self.person.titles or not self.person.surnames)
            own = own and self._has_middle(middle) and not suffix
            return _in_context(Finding(passage, "surname" if own else "other", begin, end, title))
        if inverted := self._inverted(passage, first, end, tails, suffix):
            return inverted
        if suffix and not any(hashed(tail + suffix) in self._surnames for tail in tails):
            return _in_context(Finding(passage, "other", first, end))
        return _alone(passage, first, last, end)

    def _matches_spelling(self, given: str, tails: list[str]) -> bool:
        return any(self.is_spelling(given + tail + end) for tail in tails for end in ("", *lexicon.SUFFIXES))

    def _is_own(self, given: str, tails: list[str], middle: str, suffix: str) -> bool:
        return self._has_middle(middle) and any(self.is_spelling(given + tail + suffix) for tail in tails)

    def _has_middle(self, initial: str) -> bool:
        return not (initial and self.person.middles) or hashed(initial) in self.person.middles

    def _given_before(self, passage: Passage, first: int) -> int | None:
        """Where the given names and initials before a surname begin."""
        start = first
        while first - start < _MOST_MIDDLES and passage.continues_name(start):
            at, key = start - 1, passage.key(start - 1)
            given = passage.is_name(at) and lexicon.is_given_name(key) and not passage.is_title(at)
            rare = passage.is_name(at) and not lexicon.is_common(key) and not place_type(key, _TOWN)
            acronym = passage.words[at].isupper() and not passage.words[first].isupper()
            nearest = all(map(passage.is_initial, range(start, first)))
            initial = passage.is_initial(at) and (key not in "ai" or "." in passage.separator_before(start))
            parted = start == first and not (
                passage.is_adjacent(start) or passage.separator_before(start)[0] in '"”)'
            )
            if parted or not (initial or ((given or (rare and nearest)) and not acronym)):
                break
            start = at
        return start if start < first else None

    def _inverted(
        self, passage: Passage, first: int, last: int, tails: list[str], suffix: str
    ) -> Finding | None:
        """The match for a name written surname first, as in "Braun, Wernher von, 1912-1977"."""
        comma = passage.separator_before(last + 1).strip(". ") == ","
        if not (
            comma or (passage.is_adjacent(last + 1) and (passage.label or passage.words[last].isupper()))
        ):
            return None
        start = last + 1
        # A title or a first initial may stand before the given name.
        while passage.is_adjacent(start + 1) and not self._matches_spelling(passage.key(start), tails):
            initial = passage.is_initial(start) and self._matches_spelling(passage.key(start + 1), tails)
            if not (initial or passage.is_title(start)):
                break
            start += 1
        end = given_end = start + (
            passage.separator_before(start + 1) == "-" and passage.is_capital(start + 1)
        )
        given = passage.joined(start, given_end)
        if not (given and passage.is_capital(start)):
            return None
        while end - given_end < _MOST_MIDDLES and (
            passage.is_adjacent(end + 1) or _is_dotted(passage, end + 1)
        ):
            named = passage.is_name(end + 1) and passage.key(end + 1) not in lexicon.SUFFIXES
            if not (named or passage.is_initial(end + 1) or passage.key(end + 1) in lexicon.PARTICLES):
                break
            end += 1
        names_end, end = end, _with_suffix(passage, end)
        whole = passage.label or (not passage.key(end + 1) and first == 0)
        whole = whole or bool(_HEADING_END.match(passage.text, passage.spans[end][1]))
        rest = range(given_end + 1, names_end + 1)
        middle = _middle(passage, given_end + 1, names_end + 1)
        known = (
            bool(self.person.middles)
            and self._has_middle(middle)
            and lexicon.is_given_name(passage.key(names_end))
        )
        spelled = any(self.is_spelling(passage.joined(start, names_end) + tail) for tail in tails)
        if not (whole or known or spelled) and any(
            not passage.is_initial(at) and passage.key(at) not in lexicon.PARTICLES for at in rest
        ):
            return None  # A list: "Vane, Ada Reed and Stubb".
        suffix = suffix or passage.key(end) * (end > names_end)
        surname = [word for word in passage.words[first : last + 1] if word.lower() != suffix]
        name = " ".join((*passage.words[start : names_end + 1], *surname, suffix.title())).strip()
        if self._matches_spelling(given, tails):
            own = self._is_own(given, tails, middle, suffix)
            return Finding(passage, "full" if own else "other", first, end, passage.title_before(first), name)
        if comma and whole and passage.is_initial(start):
            own = hashed(f"{given}.") in self.person.titles and self._has_middle(middle)
            return Finding(passage, "surname" if own else "other", first, end, f"{given}.", name)
        return (
            Finding(passage, "other", first, end, "", name)
            if comma and whole and passage.is_name(start)
            else None
        )


def with_particles(passage: Passage, first: int) -> int:
    """The index of a surname's first word, counting particles such as "von" but not "Al" in "Al Vane"."""
    while passage.is_adjacent(first) and passage.key(first - 1) in lexicon.PARTICLES:
        if passage.words[first - 1].istitle() and lexicon.is_given_name(passage.key(first - 1)):
            break
        first -= 1
    return first


def _is_dotted(passage: Passage, at: int) -> bool:
    return passage.is_initial(at) and passage.continues_name(at)


def _with_suffix(passage: Passage, last: int) -> int:
    follows = (
        passage.key(last + 1) in lexicon.SUFFIXES and passage.separator_before(last + 1).strip(".,_- ") == ""
    )
    return last + follows


def _middle(passage: Passage, start: int, stop: int) -> str:
    """The first middle initial. A nickname stands in quotation marks or brackets, and is no middle name."""
    for at in range(start, stop):
        if passage.key(at) not in lexicon.PARTICLES and passage.separator_before(at)[-1] not in "\"“'‘(":
            return passage.key(at)[0]
    return ""


def _in_context(found: Finding) -> Finding:
    """The match adjusted for the words around it, which may make it uncertain or a thing's name."""
    passage, first, last = found.passage, found.first, found.last
    thing, start, end = passage.thing(first, last)
    if thing == "yes":
        return Finding(passage, "thing", start, end)
    found = replace(found, title=found.title or passage.title_before(first))
    before = passage.key(first - 1)
    after_given = (
        passage.is_name(first - 1) and lexicon.is_given_name(before) and not lexicon.is_common(before)
    )
    doubled = any(
        passage.separator_before(at) == "-" and not passage.is_adjacent(at) and passage.is_name(beside)
        for at, beside in ((first, first - 1), (last + 1, last + 1))
    )
    ordinary = not (passage.label or passage.is_hashtag(first)) and all(
        word.islower() and lexicon.is_common(word) for word in passage.words[first : last + 1]
    )
    if (
        thing == "maybe"
        or doubled
        or ordinary
        or (after_given and passage.is_adjacent(first) and not found.title)
    ):
        weaker: dict[Shape, Shape] = {"full": "unsure", "surname": "loose"}
        return replace(found, shape=weaker.get(found.shape, found.shape))
    return found


def _alone(passage: Passage, first: int, last: int, end: int) -> Finding | None:
    key = passage.joined(first, last)
    hashtag = passage.is_hashtag(first)
    if passage.words[last].islower() and lexicon.is_common(key) and not (hashtag or len(passage.keys) == 1):
        return None
    found = _in_context(Finding(passage, "surname", first, end))
    if found.shape == "thing":
        return found
    before = passage.key(first - 1) if passage.is_adjacent(first) else ""
    if found.title:  # "Dean" may be a role or a given name.
        either = lexicon.is_given_name(before) and passage.words[first - 1].istitle()
        return replace(found, shape="loose") if either and before in lexicon.ROLES else found
    after = passage.key(end + 1) if passage.is_adjacent(end + 1) and passage.is_name(end + 1) else ""
    if after and lexicon.is_given_name(key) and (lexicon.is_surname(after) or not lexicon.is_common(after)):
        return None  # It is somebody's given name.
    joins = before and passage.is_capital(first - 1) and not passage.is_function_word(first - 1)
    joins = joins and not (passage.is_adverb(first - 1) or lexicon.parts_of_speech(before) == {"VERB"})
    possessive = passage.separator_before(end + 1) in ("'", "’")
    opens = (
        not passage.label
        and lexicon.is_common(key)
        and passage.separator_before(first).strip(" ") in ("|", ".", "\n")
    )
    if (
        joins
        or (before in _PLACE_WORDS and not possessive)
        or (opens and not _marks_subject(passage, end + 1))
    ):
        return replace(found, shape="loose")
    return found


def _marks_subject(passage: Passage, at: int) -> bool:
    """Whether the word makes a subject of the one before: "Green smiles", but not "Green fields lie"."""
    key = passage.key(at)
    verb = lexicon.verb_of(key) not in (None, key) and not lexicon.is_base_verb(passage.key(at + 1))
    return (
        not passage.is_adjacent(at)
        or verb
        or passage.is_function_word(at)
        or (passage.is_function_word(at + 1) and key.endswith("s"))
    )
