"""What the dictionary and the gazetteer know of a name, or of the noun that stands beside it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from cutline.core.records import FIRM_WEIGHT
from cutline.core.spelling import squash
from cutline.ingest.text.name_types import (
    Guess,
    bare,
    guess_type,
    head_word,
    is_initial,
    is_model,
    is_plain_given,
    is_role,
)
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_spelling, place_type, state_of_code
from cutline.models.text.wordnet import WordNet

# The first of these broader terms decides.
_BY_CLASS = {
    "ship": "Ship",
    "boat": "Ship",
    "sailing_vessel": "Ship",
    "aircraft": "Aircraft",
    "vertebrate": "Animal",
}
_BY_HEAD = {
    **dict.fromkeys(("building", "room", "facility", "way", "establishment", "workplace"), "Facility"),
    "geological_formation": "NaturalPlace",
    "body_of_water": "BodyOfWater",
}
_BY_BEARER = {
    "celestial_body": "HeavenlyBody",
    "galaxy": "HeavenlyBody",
    "country": "Country",
    "municipality": "City",
    "seat": "City",
    "administrative_district": "Region",
    "body_of_water": "BodyOfWater",
    "island": "NaturalPlace",
    "geological_formation": "NaturalPlace",
    "geographical_area": "Region",
}
_PHRASES = {
    "space station": "Spacecraft",
    "space telescope": "Spacecraft",
    "launch vehicle": "Spacecraft",
    "musical group": "Band",
    "motion picture": "Work",
    "television program": "Work",
}
_NAMED_AFTER = ("Ship", "Aircraft", "Spacecraft", "HeavenlyBody")
_ROMAN = dict(zip("23456789", ("II", "III", "IV", "V", "VI", "VII", "VIII", "IX"), strict=True))
_ROADS = {
    "st": "Street",
    "streets": "Street",
    "ave": "Avenue",
    "rd": "Road",
    "blvd": "Boulevard",
    "hwy": "Highway",
}
_MYTHS = {"deity", "imaginary_being"}


@dataclass(frozen=True)
class KnownPlace:
    name: str  # Its usual one: "United States" for "U.S.".
    fine: str


def class_of(words: str, wordnet: WordNet) -> str | None:
    """The fine type that a noun phrase denotes, by its last noun: "a rock band" is a Band."""
    parts = words.lower().split()
    if not parts or not parts[-1].isalpha():
        return None
    noun = lexicon.singular(parts[-1])
    if listed := _PHRASES.get(" ".join([*parts[-2:-1], noun])) or lexicon.CLASSES.get(noun):
        return listed
    if noun in lexicon.VESSELS:
        return "Ship"
    if lexicon.role_noun(noun) or noun in lexicon.HEADS or noun in lexicon.HAPPENS_ONCE:
        return None
    return next((fine for term, fine in _BY_CLASS.items() if wordnet.is_a(noun, term)), None)


@lru_cache(maxsize=100_000)
def known_place(name: str, wordnet: WordNet) -> KnownPlace | None:
    """The place or heavenly body that a name means, if its best-known real bearer in WordNet is one."""
    bearers = [one for one in wordnet.bearers(name) if _MYTHS.isdisjoint(one.classes)]
    if len(squash(name)) < 4 and (
        name.isupper() or len(name) < 3
    ):  # Most such letters stand for many things.
        bearers = [one for one in bearers if {"country", "celestial_body"} & one.classes]
    fine = next(
        (fine for one in bearers[:1] for term, fine in _BY_BEARER.items() if term in one.classes), None
    )
    if fine is None:
        return None
    if fine == "HeavenlyBody":
        return KnownPlace(name, fine)
    ordinary = wordnet.is_ordinary(name) or (lexicon.is_common(name) and not name.isupper())
    if ordinary:
        return None
    if len(bearers) > 1:  # "Ontario" is a lake, and more often the province.
        regions = [one for one in bearers if {"state", "country"} & one.classes]
        return KnownPlace(name, place_type(name, 10**7) or "Region") if regions else None
    # The gazetteer's spelling joins the others, unless they are places of their own, like England.
    usual = next((one for one in bearers[0].names if place_type(one, 50_000)), name)
    if place_type(name) and name not in ("USA", "UK"):
        return KnownPlace(place_spelling(name), place_type(name, 50_000) or fine)
    return KnownPlace(place_spelling(usual), fine)


def guess_known(words: Sequence[str], wordnet: WordNet) -> Guess | None:
    """Guess a name's type from its own words and from WordNet."""
    name, guess = " ".join(words), guess_type(words)
    if guess and guess.kind == "Person" and guess.weight > 1:
        return guess
    place = known_place(name, wordnet)
    personal = name.isalpha() and name.istitle() and (lexicon.is_surname(name) or lexicon.is_given_name(name))
    if place and (guess or not personal or place.fine == "HeavenlyBody"):
        return Guess.of(place.fine, 2)
    fine = (
        class_of(name, wordnet)
        if words[1:] and lexicon.singular(bare(words[-1])) == bare(words[-1])
        else None
    )
    if fine and fine not in ("Animal", "HeavenlyBody"):
        return Guess.of(fine, 2) if not guess or guess.weight < FIRM_WEIGHT else guess
    if len(words) > 1 and wordnet.is_a(words[-1], "sport") and (guess or not is_ordinary(words[-2], wordnet)):
        return Guess.of("SportsTeam", 1.5)
    if (
        len(words) == 2
        and bare(words[0]) in lexicon.COMPASS
        and re.fullmatch(r"\d+(?:st|nd|rd|th)", words[1])
    ):
        return Guess.of("Facility", 1.5)
    if guess is None and (classed := split_class(words, wordnet)):
        return Guess.of(classed[0], FIRM_WEIGHT)
    return guess if guess and guess.weight > 1 else _by_dictionary(words, wordnet) or guess


def _by_dictionary(words: Sequence[str], wordnet: WordNet) -> Guess | None:
    """Guess a type from WordNet, by the whole name ("Labor Day") or by its last word ("Ayr Garage")."""
    last = lexicon.singular(bare(words[-1]))
    if len(words) < 2 or not last.isalpha():
        return None
    if wordnet.has(name := " ".join(words)) and wordnet.any_sense_is_a(name, "day"):
        return Guess.of("Event", 2)
    if is_plain_given(words[0]) and lexicon.is_surname(words[-1]):
        return None
    fine = lexicon.HEADS.get(last) if last != bare(words[-1]) else None
    fine = fine or next((one for term, one in _BY_HEAD.items() if wordnet.is_a(last, term)), None)
    return Guess.of(fine, 1.2) if fine else None


def split_class(words: Sequence[str], wordnet: WordNet) -> tuple[str, Sequence[str]] | None:
    """The type and the name in "Research Vessel Alma"."""
    for cut in range(max(1, len(words) - 2), len(words)):
        before, name = words[:cut], words[cut:]
        plain = all(lexicon.is_common(word) or wordnet.is_nationality(word) for word in before)
        whole = name[0].istitle() and not (head_word(name) or class_of(" ".join(name), wordnet))
        fine = class_of(" ".join(before), wordnet) if plain and whole else None
        if fine == "Spacecraft" and bare(before[-1]) == "satellite" and known_place(" ".join(name), wordnet):
            return "HeavenlyBody", name
        if fine in _NAMED_AFTER and not (name[-1].endswith(("ing", "ions", "ion")) or is_role(name[-1])):
            return fine, name
    return None


def short_key(words: Sequence[str], wordnet: WordNet) -> str | None:
    """The key of the plainest spelling of a name that is no person's, if this is another."""
    name = " ".join(words)
    if place := known_place(name, wordnet):
        plain = place.name
    elif classed := split_class(words, wordnet):
        plain = " ".join(classed[1])
    elif len(words) > 1 and (" ".join(words[1:]).lower() in _PHRASES or _is_class_word(words[1:])):
        named = not (is_ordinary(words[0], wordnet) or words[0].isupper() or known_place(words[0], wordnet))
        plain = words[0] if named else name
    else:
        plain = " ".join(_ROMAN.get(word, word) if at else word for at, word in enumerate(words))
        last = bare(words[-1])
        plain = " ".join([*words[:-1], _ROADS[last]]) if last in _ROADS and words[1:] else plain
        plain = plain.removeprefix("The ") if len(words) > 2 else plain
        plain = (
            plain.removesuffix("s")
            if (words[2:] and class_of(name, wordnet)) or (words[1:] and is_model(words[0]))
            else plain
        )
    return squash(plain) if squash(plain) != squash(name) else None


def _is_class_word(words: Sequence[str]) -> bool:
    return len(words) == 1 and words[0].lower() in (
        "spacecraft",
        "program",
        "programme",
        "project",
        "mission",
    )


def region_named(text: str, wordnet: WordNet) -> KnownPlace | None:
    """The state, province or country that follows a town: "Idaho", "Mont.", "NM"."""
    if state := state_of_code(text) or (text.istitle() and lexicon.REGION_OF_SHORT.get(bare(text))):
        return KnownPlace(state, "Region")
    if fine := place_type(text, 10**7):
        return known_place(text, wordnet) or KnownPlace(place_spelling(text), fine)
    known = known_place(text, wordnet)
    return known if known and known.fine in ("Region", "Country") else None


def is_ordinary(name: str, wordnet: WordNet) -> bool:
    """Whether all its words are everyday ones, so that only its use can show it to be a name."""
    words = [bare(word) for word in name.split() if squash(word) and not word.isdigit()]
    return all(lexicon.is_common(word) or wordnet.is_ordinary(word) or _is_prefixed(word) for word in words)


def _is_prefixed(word: str) -> bool:
    stems = (word.removeprefix(one).lstrip("-") for one in lexicon.PREFIXES if word.startswith(one))
    return any(len(one) > 3 and lexicon.is_common(one) for one in stems) and not place_type(word)


def is_fragment(name: str, wordnet: WordNet) -> bool:
    """Whether the text names nothing alone: a rank, degree, nationality, "East", "Day 2" or a file number."""
    words = [bare(word) for word in name.split()]
    if len(words) == 2 and words[0] in lexicon.COUNTERS and words[1].isdigit():
        return True
    if len(words) > 1:
        cut_short = len(words) == 2 and is_plain_given(words[0]) and is_initial(name[-2:]) and name[-1] == "."
        return cut_short or set(words) <= lexicon.TITLES | lexicon.LETTERS
    closed = (lexicon.TITLES, lexicon.ABBREVIATIONS, lexicon.SUFFIXES, lexicon.COMPASS, lexicon.SEASONS)
    return (
        any(words[0] in one for one in (*closed, lexicon.HEADS))
        or lexicon.CLASSES.get(words[0], "HeavenlyBody") != "HeavenlyBody"
        or squash(name) in lexicon.LETTERS
        or bool(re.fullmatch(r"I['’][a-z]+|[A-Z][-/][A-Z]|[A-Z]{1,4}\d{2,}", name))
        or (is_initial(name) and not known_place(name, wordnet))
        or (name.istitle() and words[0] in lexicon.PARTICLES and not lexicon.is_given_name(name))
        or wordnet.is_nationality(name)
    )
