"""People as catalogues write them: "Vane, Ada M., 1901-1977--Portraits"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from cutline.core.records import FIRM_WEIGHT, SUBDIVISION, Field, Mention
from cutline.core.spelling import squash
from cutline.ingest.text.name_types import bare, could_be_person, head_word, is_initial
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type

_ABOUT = r"(?:(?:approximately|approx\.|circa|ca?\.) ?)?"
_YEAR = rf"{_ABOUT}\d{{4}}\??"
# "1901-1977", "1931-", "-1892", "b. 1850", "active 1880-1890", "active 19th century".
_LIFE = (
    rf"(?:(?P<born>{_YEAR}) ?[-–](?: ?{_YEAR})?|[-–]{_YEAR}|(?:b\.|born) (?P<birth>{_YEAR})"
    rf"|(?:d\.|died|fl\.|active) (?:{_YEAR}(?:[-–]{_YEAR})?|\d\d[a-z]{{2}} cent(?:ury|\.)))"
)
# What may follow the dates is the person's part in the work: ", photographer."
_DATED = re.compile(rf"(?:, ?| ?\(){_LIFE} ?\)?(?:, [a-z][a-z ]{{2,30}})?\.?$")
_RELATOR = re.compile(r", [a-z]{4,20}\.?$")
_NAME_WORD = r"(?>(?:[^\W\d_]|['’.-]){1,30})"
_SURNAME = rf"(?:(?:{'|'.join(sorted(lexicon.PARTICLES))}) ){{0,2}}(?![a-z]){_NAME_WORD}"
# A heading with dates, among other words.
DATED_HEADING = re.compile(
    rf"(?<![\w'’-]){_SURNAME}, (?![a-z]){_NAME_WORD}(?: {_NAME_WORD}){{0,4}}(?: \([^()]{{1,60}}\))?"
    rf"(?:, (?![a-z]){_NAME_WORD})?, {_LIFE}"
)
_ASIDE = re.compile(r"\s*\(([^()]*)\)")


@dataclass(frozen=True)
class PersonHeading:
    name: str
    dated: bool = False
    born: int | None = None


def given_name_first(name: str) -> str:
    """Turn "Surname, Given" into "Given Surname"."""
    return person_heading(name).name


@lru_cache(maxsize=50_000)
def person_heading(text: str) -> PersonHeading:
    """Parse a text known to name a person. Its dates go, and with a comma so do its titles and asides."""
    text = SUBDIVISION.split(text)[0].strip()
    life = _DATED.search(text)
    name = text[: life.start()] if life else text
    year = re.search(r"\d{4}", life["born"] or life["birth"] or "") if life else None
    if "," in name:
        name = _turned(_ASIDE.sub("", _RELATOR.sub("", name) if name.count(",") > 1 else name))
    return PersonHeading(name or text, bool(life), int(year[0]) if year else None)


def person_mention(heading: str, field: Field, weight: float = FIRM_WEIGHT) -> Mention:
    person = person_heading(heading)
    return Mention(person.name, squash(person.name), "Person", field, weight=weight, born=person.born)


def _turned(name: str) -> str:
    import nameparser

    family, _, rest = (part.strip() for part in name.partition(","))
    if not (family and rest) or " of " in rest:  # "Elizabeth II, Queen of Great Britain".
        return family or rest
    if bare(rest) in lexicon.SUFFIXES:
        return name
    parsed = nameparser.parse(re.sub(r"(?<=[a-z]{3})\.$", "", name))
    generation = [one for one in re.split(r"[, ]+", parsed.suffix) if bare(one) in lexicon.SUFFIXES]
    # "Mrs. John Smith" is not John Smith, and "Judge Smith" has no other name.
    title = parsed.title if bare(parsed.title) == "mrs" or not parsed.given else ""
    return " ".join(filter(None, (title, parsed.given, parsed.middle, parsed.family, *generation)))


def is_person_heading(text: str) -> bool:
    """Whether a keyword or a cell is one person, surname first. "Boise, Idaho" and "Anna, Peter" are not."""
    text = SUBDIVISION.split(text)[0].strip()
    heading = person_heading(text)
    words = heading.name.split()
    family, _, rest = (part.strip() for part in _ASIDE.sub("", text).partition(","))
    if not (words and words[0][0].isupper()) or re.search(r"\d", heading.name):
        return False
    given = rest.partition(",")[0].split()
    if heading.dated:  # So is "World War, 1939-1945".
        inverted = bool(given) and given[0][0].isupper() and not re.search(r"\d", rest.partition(",")[0])
        known = lexicon.is_given_name(words[0]) and not head_word(words)
        return known or (inverted and (could_be_person(words) or is_initial(words[0])))
    if not given or text.count(",") > 2 or place_type(rest, 10**6) or bare(rest) in lexicon.REGION_OF_SHORT:
        return False
    if text.count(",") == 2 and bare(rest.partition(",")[2].strip()) not in lexicon.SUFFIXES | lexicon.TITLES:
        return False
    named = [word for word in given if bare(word) not in lexicon.TITLES | lexicon.PARTICLES]
    initialled = any(re.fullmatch(r"(?:[A-Z]\.)+", word) for word in named)
    surname = [word for word in family.split() if bare(word) not in lexicon.PARTICLES]
    if len(surname) != 1 or not named or not surname[0][0].isupper() or not named[0][0].isupper():
        return False
    known = lexicon.is_surname(surname[0]) or not (
        lexicon.is_common(surname[0]) or lexicon.is_given_name(surname[0]) or place_type(surname[0], 10**5)
    )
    return initialled or (known and all(map(lexicon.is_given_name, named)))


def qualified(text: str) -> tuple[str, list[str]]:
    """Split a heading such as "Alma (Steamship)" into its text and its bracketed qualifiers."""
    return _ASIDE.sub("", text).strip(), _ASIDE.findall(text)
