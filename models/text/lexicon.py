"""What is known of single words: the closed classes in `english.toml`, a dictionary, and people's names."""

import calendar
import importlib
import pkgutil
import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

import snowballstemmer

from cutline.core.records import Kind
from cutline.core.spelling import squash, words

_LISTS = tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))


def _listed(name: str) -> frozenset[str]:
    return frozenset(_LISTS[name].split())


ROLES = _listed("roles")
LOOSE_ROLES = _listed("loose_roles")
TITLES = _listed("titles")
SUFFIXES = _listed("suffixes")
LETTERS = _listed("letters")
COUNTERS = _listed("counters")
PREFIXES = _listed("prefixes")
COMPASS = _listed("compass")
PARTICLES = _listed("particles")
PLACE_PREFIXES = _listed("place_prefixes")
SHIP_PREFIXES = _listed("ship_prefixes")
VESSELS = _listed("vessels")
NAMED_AFTER = _listed("named_after")
LOOSE_HEADS = _listed("loose_heads")
EQUIPMENT = _listed("equipment")
_SENSITIVE_PASSIVES = _listed("sensitive_passives")
UNITS = _listed("units")
PEOPLE = _listed("people")
EMPTY_WORDS = _listed("empty_words")
GROUPS = _listed("groups")
HAPPENS_ONCE = _listed("happens_once")
SINGLING_OUT = _listed("singling_out")
IMAGING = _listed("imaging")
SHARED_ACTIONS = _listed("shared_actions")
SKY = ("sun", "moon", "earth")  # Anybody can see these, so their capitals claim nothing.
PICTURES = _listed("pictures")
HOUSEKEEPING = _listed("housekeeping")
HEADS: dict[str, str] = {word: fine for fine, words in _LISTS["heads"].items() for word in words.split()}
CLASSES: dict[str, str] = {word: fine for fine, words in _LISTS["classes"].items() for word in words.split()}
ACTIONS: dict[str, str] = _LISTS["actions"]
TAKES_THE = frozenset(_LISTS["articles"]["the"].split())

# `calendar` speaks English unless a program has set another locale.
MONTHS = tuple(calendar.month_name[1:])
WEEKDAYS = tuple(calendar.day_name)
SEASONS = frozenset({"spring", "summer", "autumn", "fall", "winter"})
_SHORT_MONTHS = {month[:3].lower() for month in MONTHS} - {"may"} | {"sept"}
CALENDAR_WORDS = frozenset(word.lower() for word in MONTHS + WEEKDAYS) | _SHORT_MONTHS
REGION_OF_SHORT: dict[str, str] = _LISTS["short_regions"]
# Those that are no words too, so that a full stop after them need not end a sentence.
SHORT_REGIONS = frozenset(REGION_OF_SHORT) - {"ark", "del", "ill", "la", "mass", "miss", "ore", "tex", "wash"}
_SHORT_TITLES = TITLES - {"miss", "sir", "dame", "lord", "lady"}
ABBREVIATIONS = _listed("abbreviations") | SHORT_REGIONS | _SHORT_TITLES | _SHORT_MONTHS

_PERSON = ("person", "persons", "people")  # The dictionary has them as two nouns.

# The types of what people can be aboard.
CRAFT = ("Ship", "Aircraft", "Spacecraft")
KIND_OF_FINE: dict[str, Kind] = {
    **dict.fromkeys(("Facility", "NaturalPlace", "BodyOfWater", "Region", "City", "Country"), "Location"),
    "HeavenlyBody": "Location",
    **dict.fromkeys(("Organization", "SportsTeam", "Band"), "Organization"),
    **dict.fromkeys(("Event", "Mission", "Work", "Animal", "Equipment"), "Miscellaneous"),
    **dict.fromkeys(("Ship", "Aircraft", "Spacecraft", "Vehicle"), "Miscellaneous"),
}


@lru_cache(maxsize=100_000)
def parts_of_speech(word: str) -> frozenset[str]:
    """The open classes that a dictionary gives a lower-case word."""
    import lemminflect

    return frozenset(lemminflect.getAllLemmas(word))


@cache
def function_words() -> frozenset[str]:
    from spacy.lang.en.stop_words import STOP_WORDS

    return frozenset(STOP_WORDS)


def is_common(word: str) -> bool:
    """Whether a word is ordinary English rather than a name, whatever its case here."""
    lower = word.lower()
    if "-" in lower:
        return all(is_common(part) for part in lower.split("-") if part)
    return lower in function_words() or bool(parts_of_speech(lower)) or role_noun(lower) is not None


def is_base_verb(word: str) -> bool:
    import lemminflect

    return word in lemminflect.getAllLemmas(word).get("VERB", ())


def role_noun(word: str) -> str | None:
    """The role that a word names, singular and in lower case."""
    lower = word.lower().rpartition("-")[2]
    for form in (lower, lower.removesuffix("s"), lower.replace("men", "man")):
        if form in ROLES:
            return form
    return None


def names_several(text: str) -> bool:
    """Whether a role in the plural stands among these words."""
    return any(
        role_noun(word) not in (None, word.rpartition("-")[2]) for word in re.findall(r"[\w-]+", text.lower())
    )


def inflect(lemma: str, tag: str) -> str:
    """A word's form for a Penn Treebank tag, such as NNS or VBZ."""
    import lemminflect

    forms = lemminflect.getInflection(lemma, tag)
    return str(forms[-1 if lemma == "be" else 0]) if forms else lemma


@lru_cache(maxsize=100_000)
def singular(noun: str) -> str:
    import lemminflect

    return str(next(iter(lemminflect.getLemma(noun, "NOUN")), noun)) or noun


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """The Snowball stem of a lower-case word, which "dribble", "dribbles" and "dribbling" share."""
    return str(snowballstemmer.stemmer("english").stemWord(word))


@lru_cache(maxsize=40_000)
def stems(text: str) -> tuple[str, ...]:
    """The distinct stems of a text's content words, in order."""
    return tuple(dict.fromkeys(stem(word) for word in words(text) if word not in EMPTY_WORDS))


@lru_cache(maxsize=100_000)
def verb_of(word: str) -> str | None:
    """The verb that a lower-case word may be a form of."""
    import lemminflect

    return next(iter(lemminflect.getAllLemmas(word).get("VERB", ())), None)


def noun_forms(noun: str) -> set[str]:
    """A lower-case noun in both numbers, whichever it is given in."""
    import lemminflect

    lemmas = {noun, singular(noun)} | ({"person", "people"} if noun in _PERSON else set())
    return lemmas.union(*(lemminflect.getInflection(lemma, "NNS") for lemma in lemmas))


@cache
def _personal_names() -> tuple[frozenset[str], frozenset[str]]:
    """Given names and surnames of some sixty locales, from Faker's tables."""
    package = importlib.import_module("faker.providers.person")
    given: set[str] = set()
    family: set[str] = set()
    for locale in pkgutil.iter_modules(package.__path__):
        provider = importlib.import_module(f"{package.__name__}.{locale.name}").Provider
        for names, table in ((given, provider.first_names), (family, provider.last_names)):
            if not isinstance(table, property):
                names.update(name.lower() if name.isascii() else squash(name) for name in table)
    return frozenset(given), frozenset(family)


def is_given_name(word: str) -> bool:
    return squash(word.partition("-")[0]) in _personal_names()[0]


def is_surname(word: str) -> bool:
    return squash(word) in _personal_names()[1]


def tells_of_harm(text: str) -> bool:
    """Whether a text has a word of harm or blame, which must never carry over to another photo."""
    passive = not _SENSITIVE_PASSIVES.isdisjoint(words(text))
    return passive or not _sensitive_stems().isdisjoint(stems(text))


@cache
def _sensitive_stems() -> frozenset[str]:
    return frozenset(map(stem, _listed("sensitive")))
