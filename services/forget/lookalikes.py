"""Finds near matches of a person's name. Hashes cannot match them, so this runs while the name is known."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache

from cutline.ingest.forgetting.findings import Finding
from cutline.ingest.forgetting.passage import Passage, is_firm_head
from cutline.ingest.forgetting.verdicts import word_at
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type
from cutline.services.forget.person_name import PersonName, full_names

_ALIKE = 0.75  # One letter in four may differ.
_CLOSE = 0.8  # For a word that stands alone, and for a whole name.
_SHORTEST = 5  # Shorter words resemble too many others.


def resembles(one: str, other: str, least: float = _ALIKE) -> bool:
    return abs(len(one) - len(other)) <= 2 and SequenceMatcher(None, one, other).ratio() >= least


class Lookalikes:
    def __init__(self, names: Sequence[PersonName]) -> None:
        self._names = full_names(names)
        self.givens = {one.given for one in self._names}
        self.initials = {one.initials for one in self._names if len(one.initials) > 2}
        self._surnames = {one.surname[-1] for one in self._names}
        self._surname_forms = {key for one in self._names for key in one.surnames}
        self._spellings = {key for one in self._names for key in one.spellings}
        self._is_near, self._is_within = cache(self._near), cache(self._within)

    def has_given(self, other: PersonName) -> bool:
        """Whether the other's given name could be a misspelling or a short form of the person's."""
        return any(
            resembles(own.given, other.given)
            or own.given.startswith(other.given)
            or other.given.startswith(own.given)
            or other.given in own.middles
            for own in self._names
        )

    def is_misspelled(self, other: PersonName) -> bool:
        surname = other.surname[-1]
        return surname not in self._surnames and any(
            own.surname[-1][0] == surname[0]
            and (resembles(own.surname[-1], surname) or resembles(own.key, other.key, _CLOSE + 0.05))
            for own in self._names
        )

    def findings(self, passage: Passage) -> Iterator[Finding]:
        """Yield the near matches: shape `other` for a full name with a misspelled surname, else `word`."""
        after = 0
        for at, key in enumerate(passage.keys):
            found = self._from_given(passage, at) if key in self.givens and passage.is_capital(at) else None
            if not found and at >= after and self._stands_for(passage, at):
                found = word_at(passage, at)
            if found and passage.thing(found.first, found.last)[0] != "yes":
                after = found.last + 1
                yield found

    def _from_given(self, passage: Passage, at: int) -> Finding | None:
        last = at + 1
        while passage.is_adjacent(last) and (
            passage.is_initial(last) or passage.key(last) in lexicon.PARTICLES
        ):
            last += 1
        if passage.is_adjacent(last) and passage.is_capital(last):
            found = Finding(passage, "other", at, last)
            if self.is_misspelled(PersonName.parse(found.text)):
                return found
        beside = (passage.is_adjacent(at) and passage.is_name(at - 1) and not passage.is_title(at - 1)) or (
            passage.is_adjacent(last) and passage.is_name(last)
        )
        return None if beside else word_at(passage, at)

    def _stands_for(self, passage: Passage, at: int) -> bool:
        key = passage.keys[at]
        if key in self.initials:
            return passage.words[at].isupper() or (passage.label and not lexicon.is_common(key))
        if self._is_within(key):
            return True
        if not (self._is_near(key) and passage.is_capital(at)):
            return False
        first = word_at(passage, at).first
        if passage.is_adjacent(first) and passage.is_name(first - 1) and not passage.is_title(first - 1):
            return any(resembles(given, passage.key(first - 1)) for given in self.givens)
        listed = (
            lexicon.is_common(key) or lexicon.is_surname(key) or lexicon.is_given_name(key) or place_type(key)
        )
        return not listed or (first < at and any(len(one.surname) > 1 for one in self._names))

    def _near(self, key: str) -> bool:
        return key not in self._surname_forms | self._spellings and any(
            len(own) >= _SHORTEST
            and own[0] == key[:1]
            and abs(len(own) - len(key)) < 2
            and resembles(own, key, _CLOSE)
            for own in self._surnames | self._spellings
        )

    def _within(self, key: str) -> bool:
        """Whether a run-together word holds the name: "#GoAdaVane" and "#DrVane", but not "#AdaVaneCup"."""
        for own in self._spellings | self._surname_forms:
            before, found, after = key.partition(own)
            titled = not after and (before in lexicon.TITLES or bool(before and lexicon.role_noun(before)))
            if (
                found
                and key not in self._spellings
                and (titled or (own in self._spellings and own not in self._surname_forms))
            ):
                prefixed = before in (lexicon.SHIP_PREFIXES | lexicon.PLACE_PREFIXES) - lexicon.TITLES
                headed = any(is_firm_head(after[at:]) for at in range(len(after) - 2))
                return not (prefixed or headed or after in lexicon.SUFFIXES or lexicon.is_common(key))
        return False
