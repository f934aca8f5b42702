"""What a name's own words say of its type, with no sentence around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cutline.core.records import Kind
from cutline.core.spelling import squash
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type

# A town this large outweighs a person or a word of the same name.
_WELL_KNOWN_TOWN = 200_000
_NUMERAL = re.compile(r"\d{1,3}[A-Z]?|(?=[IVX]{2})X{0,3}(?:IX|IV|V?I{0,3})")


@dataclass(frozen=True)
class Guess:
    kind: Kind
    fine: str | None = None
    weight: float = 1.0

    @classmethod
    def of(cls, fine: str, weight: float) -> "Guess":
        return cls(lexicon.KIND_OF_FINE[fine], fine, weight)


def bare(word: str) -> str:
    return word.lower().strip(".,")


def is_initial(word: str) -> bool:
    letters = word.replace(".", "")
    return letters.isalpha() and letters.isupper() and (len(letters) == 1 or "." in word[:-1])


def is_acronym(word: str) -> bool:
    letters = word.replace(".", "")
    return 2 <= len(letters) <= 7 and letters.isupper() and letters.replace("&", "").isalpha()


def is_role(word: str) -> bool:
    return lexicon.role_noun(word) is not None or bare(word) in lexicon.TITLES


def is_bare_surname(word: str) -> bool:
    return lexicon.is_surname(word) and not (lexicon.is_common(word) or place_type(word, _WELL_KNOWN_TOWN))


def without_suffix(words: Sequence[str]) -> Sequence[str]:
    return words[:-1] if len(words) > 1 and bare(words[-1]) in lexicon.SUFFIXES else words


def surname_words(words: Sequence[str]) -> Sequence[str]:
    """A name's surname with its particles: "von Braun". The "Al" of "Al Marsh" is a given name."""
    words = without_suffix(words)
    first = len(words) - 1
    while first and bare(words[first - 1]) in lexicon.PARTICLES and (first > 1 or _leads_surname(words[0])):
        first -= 1
    return words[first:]


def _leads_surname(particle: str) -> bool:
    return particle.islower() or bare(particle) in ("von", "van", "de", "du")


def surname_key(name: str) -> str:
    return squash("".join(surname_words(name.split())))


def is_lone_surname(words: Sequence[str]) -> bool:
    return len(surname_words(words)) == len(without_suffix(words))


def is_numeral(word: str) -> bool:
    return bool(_NUMERAL.fullmatch(word))


def is_model(word: str) -> bool:
    """Whether a word is a model designation, such as "MH-60"."""
    return bool(re.fullmatch(r"[A-Z]{2,3}-\d+[A-Z]?", word))


def end_of_numbered(words: Sequence[str]) -> int:
    """How many of the words make one name. "Apollo 9 Launch" ends at its number, unlike "Pius XI School"."""
    if lexicon.HEADS.get(head_word(words) or "", "Event") != "Event" or is_numeral(words[-1]):
        return len(words)
    numbered = (
        at + 1
        for at, word in enumerate(words[:-1])
        if (at and is_numeral(word)) or re.fullmatch(r"[A-Z]{3,}-\d+[A-Z]?", word)
    )
    return next(
        (at for at in numbered if words[at][0].isupper() and words[at].isalpha() and words[at][1:]),
        len(words),
    )


def head_word(words: Sequence[str]) -> str | None:
    """The word that says what is named: "Hall" in "Albert Hall 2", "Gulf" in "Gulf of Mexico"."""
    lower = [bare(word) for word in words]
    lower = lower[: next((at for at, word in enumerate(lower) if at and word in ("of", "for")), None)]
    if lexicon.is_common(lower[0] if lower else "") and (
        base := {"base", "station"}.intersection(lower[1:-1])
    ):
        return min(base)  # "Naval Air Station Lone Island".
    while len(lower) > 1 and (
        len(lower[-1]) == 1
        or is_numeral(lower[-1].upper())
        or (re.match(r"\w{0,2}-?\d", lower[-1]) and not is_model(words[len(lower) - 1]))
    ):
        lower.pop()
    return lower[-1] if lower and lower[-1] in lexicon.HEADS else None


def _may_be_surname(word: str) -> bool:
    """Whether a capitalised word could be a surname. Many are ordinary words, and no table has them all."""
    lower = bare(word)
    return word.istitle() and not (
        lower in lexicon.function_words() or lower in lexicon.HEADS or is_role(word)
    )


def is_person_or_place(words: Sequence[str]) -> bool:
    """Whether the words could name either a person or a place, like "Anna Hall" or "Victoria Park"."""
    named = len(words) == 2 and lexicon.is_given_name(words[0]) and lexicon.is_surname(words[1])
    return named and head_word(words) is not None


def could_be_person(words: Sequence[str]) -> bool:
    """Whether nothing in the words rules a person out."""
    words = without_suffix(words)
    if not 1 <= len(words) <= 5 or any(character.isdigit() for word in words for character in word):
        return False
    if bare(words[0]) in lexicon.PLACE_PREFIXES | lexicon.SHIP_PREFIXES or is_initial(words[-1]):
        return False
    if len(words) == 3 and lexicon.is_given_name(words[0]) and is_initial(words[1]):
        return True
    if len(words) == 2 and lexicon.is_given_name(words[0]) and _may_be_surname(words[1]):
        return True
    return all(
        is_initial(word)
        or bare(word) in lexicon.PARTICLES
        or not lexicon.is_common(word)
        or lexicon.is_given_name(word)
        or lexicon.is_surname(word)
        for word in words
    ) and not (len(words) > 2 and head_word(words) and not is_initial(words[-2]))


def is_plain_given(word: str) -> bool:
    return lexicon.is_given_name(word) and not (lexicon.is_common(word) or place_type(word, 10**5))


def is_plain_personal(words: Sequence[str]) -> bool:
    """Whether two or three words that no table knows whole have a person's name at one end."""
    words = without_suffix(words)
    if not (1 < len(words) < 4 and could_be_person(words)):
        return False
    known = is_plain_given(words[0]) or lexicon.is_surname(words[-1])
    return known and not any(map(is_acronym, words)) and not all(map(lexicon.is_common, words))


def guess_type(words: Sequence[str]) -> Guess | None:
    name, first = " ".join(words), bare(words[0])
    if len(words) > 1 and first in lexicon.SHIP_PREFIXES:
        return Guess("Miscellaneous", "Ship", 3)
    if fine := place_type(name, _WELL_KNOWN_TOWN):
        return Guess("Location", fine, 2)
    if len(words) > 1 and first in lexicon.PLACE_PREFIXES:
        fine = place_type(name) or lexicon.HEADS.get(head_word(words) or "")
        return Guess.of(fine, 2) if fine else Guess("Location", None, 1.2)
    proper = without_suffix(words)
    if len(proper) > 1 and could_be_person(words):
        if any(map(is_initial, proper[1:-1])) or bare(words[-1]) in ("jr", "sr"):
            return Guess("Person", None, 3)
        if is_initial(words[0]) and "." in words[0] and not (head_word(words) or place_type(words[0])):
            return Guess("Person", None, 1.1) if words[-1].istitle() and len(proper) < 4 else None
        if lexicon.is_given_name(first) and not (place_type(name) or head_word(words)):
            if lexicon.is_surname(proper[-1]):
                return Guess("Person", None, 0.8 if lexicon.is_common(first) else 1.5)
            # Teams and firms begin with their town, and towns lend their names to children.
            if not (lexicon.is_common(first) or lexicon.is_common(proper[-1])):
                return None if place_type(first, _WELL_KNOWN_TOWN) else Guess("Person", None, 1.1)
    if len(words) > 1 and (head := head_word(words)):
        weight = 0.6 if is_person_or_place(words) else 2
        return Guess.of(lexicon.HEADS[head], weight)
    return None


def small_town(words: Sequence[str]) -> Guess | None:
    """A weak guess that the words name a town. Many ships, rockets and people share a small town's name."""
    known = place_type(" ".join(words)) and not all(map(lexicon.is_common, words))
    return Guess("Location", "City", 0.9) if known else None


def abbreviates(short: str, words: Sequence[str]) -> bool:
    """Whether an acronym is made of the initials of these words, with or without the small ones."""
    letters = "".join(filter(str.isalpha, short)).lower()
    return len(words) > 1 and letters in (
        "".join(word[0] for word in words).lower(),
        "".join(word[0] for word in words if word[0].isupper()).lower(),
    )


def shortens(short: str, words: Sequence[str]) -> bool:
    """Whether its letters are the first word's initial, and then others in order: "Ofcom", "NASDA"."""
    letters, rest = squash(short), iter(squash("".join(words)))
    capitals = sum(map(str.isupper, short))
    fits = capitals > 1 and len(words) - 1 <= len(letters) <= len(words) + 2 and len(words) > 1
    return fits and letters[0] == squash(words[0])[:1] and all(letter in rest for letter in letters)
