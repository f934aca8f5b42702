"""A person's name in its parts, and the hashes that the library keeps of it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

from cutline.core.spelling import squash
from cutline.graph.names.name_decisions import ForgottenPerson
from cutline.ingest.forgetting.findings import hashed
from cutline.models.text import lexicon

_ASIDE = re.compile(r"""\([^()]*\)|["“][^"“”]*["”]|(?:\b(?:b|d|ca|fl)\. ?)?\d[\d?–-]*""")


@dataclass(frozen=True)
class PersonName:
    """A person's name in parts, each a normalised key. A name of one word has no `given`."""

    given: str
    middles: tuple[str, ...]
    surname: tuple[str, ...]  # Its particles, and its last word.
    suffix: str

    @classmethod
    def parse(cls, text: str) -> "PersonName":
        """Parse "Dr. Wernher von Braun", "Glenn, John H., Jr." or "Braun, Wernher von, 1912-1977"."""
        parts = [re.findall(r"[^\s._]+", part) for part in _ASIDE.sub(" ", text).split(",")]
        parts = [keys for part in parts if (keys := list(filter(None, map(squash, part))))] or [[""]]
        suffix = next((key for part in parts for key in part[-1:] if key in lexicon.SUFFIXES), "")
        parts = [kept for part in parts if (kept := [key for key in part if key != suffix])] or [[""]]
        keys = [*parts[1], *parts[0]] if len(parts) > 1 else parts[0]
        while len(keys) > 1 and _is_title(keys[0], len(keys)):
            keys = keys[1:]
        cut = len(keys) - 1
        while cut and keys[cut - 1] in lexicon.PARTICLES and (cut > 1 or not lexicon.is_given_name(keys[0])):
            cut -= 1
        return cls(keys[0] if cut else "", tuple(keys[1:cut]), tuple(keys[cut:]), suffix)

    @property
    def key(self) -> str:
        return "".join((self.given, *self.middles, *self.surname, self.suffix))

    @property
    def middle(self) -> str:
        return self.middles[0][0] if self.middles else ""

    @property
    def initials(self) -> str:
        return "".join(part[:1] for part in (self.given, *self.middles, self.surname[-1]))

    @property
    def surnames(self) -> set[str]:
        """The surname's forms: with and without particles, and with what may be the first of two surnames."""
        parts = (*(one for one in self.middles[-1:] if len(one) > 1), *self.surname)
        return {"".join(parts[at:]) + end for at in range(len(parts)) for end in ("", self.suffix)}

    @property
    def spellings(self) -> set[str]:
        if not self.given:
            return {self.key}
        surnames = ("".join(self.surname), self.surname[-1])
        middles = ("", self.middle, "".join(self.middles))
        return {self.given + middle + surname + self.suffix for middle in middles for surname in surnames}


def _is_title(key: str, words: int) -> bool:
    return key in lexicon.TITLES or (
        words > 2 and bool(lexicon.role_noun(key)) and not lexicon.is_given_name(key)
    )


def full_names(names: Sequence[PersonName]) -> Sequence[PersonName]:
    """The full names among the spellings, or else the first. Beside Peter van Hale, "Van Hale" is not one."""
    tails = {"".join(one.surname) for one in names if one.given}
    return [one for one in names if one.given and one.key not in tails] or names[:1]


def hashes_of(names: Sequence[PersonName], misspelled: Iterable[PersonName] = ()) -> ForgottenPerson:
    """Hash a person's names, the usual one first. `misspelled` add no surname, as others may bear it."""
    full = full_names(names)
    surnames = {key for one in full for key in one.surnames}
    # The library may hold the surname or the given name alone as a spelling, and others may bear either.
    parts = surnames | {one.given for one in full}
    spelled = [*full, *misspelled, *(one for one in names if one.key not in parts)]
    spellings = {key for one in spelled for key in one.spellings}
    return ForgottenPerson(
        spellings=sorted(map(hashed, spellings)),
        lengths=sorted({*map(len, spellings), *map(len, surnames)}),
        surname=hashed(full[0].surname[-1]),
        posts=[],
        surnames=sorted(map(hashed, surnames)),
        middles=sorted({hashed(one.middle) for one in spelled if one.middle}),
    )


def merge_forgotten(person: ForgottenPerson, *others: ForgottenPerson) -> ForgottenPerson:
    lists = [one.name for one in fields(person) if one.name != "surname"]
    merged = {
        name: sorted({value for one in (person, *others) for value in getattr(one, name)}) for name in lists
    }
    return replace(person, **merged)  # type: ignore[arg-type]
