"""The names in a post's tags and fields."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from cutline.core.records import FIRM_WEIGHT, STATED_WEIGHT, SUBDIVISION, Field, Kind, Mention, Post
from cutline.core.spelling import squash
from cutline.core.spelling import words as words_of
from cutline.ingest.text.cross_references import short_for
from cutline.ingest.text.headings import (
    given_name_first,
    is_person_heading,
    person_heading,
    person_mention,
    qualified,
)
from cutline.ingest.text.known_names import (
    class_of,
    guess_known,
    is_fragment,
    is_ordinary,
    short_key,
)
from cutline.ingest.text.name_types import (
    Guess,
    abbreviates,
    bare,
    could_be_person,
    end_of_numbered,
    guess_type,
    is_acronym,
    is_bare_surname,
    is_lone_surname,
    is_plain_personal,
    is_role,
    small_town,
)
from cutline.ingest.text.place_headings import place_heading
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_spelling, place_type, regions_of, town_at
from cutline.models.text.wordnet import WordNet

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])")
# A machine tag, a file name, an address, or a catalogue number.
_NOT_A_NAME = re.compile(r"[:=@/_]|\.[a-zA-Z]{2,4}$|\d{5}|^\d|\d-\d+-\d")
_UNIT_OF_BODY = re.compile(r"(?<=[a-z]{4})\.(?= [A-Z]|$)")  # "United States. Forest Service."
_MOST_WORDS = 8
_TOWN = 100_000  # People.


def keyword_mentions(post: Post, wordnet: WordNet) -> Iterator[Mention]:
    """The mentions in a post's tags, fields and position. `post` must have its batch's options applied."""
    keys = {squash(tag) for tag in post.tags}
    typed = dict(post.typed)
    # Among keywords in lower case a capital is meant, so "Oxford" is the town and not the shoe.
    mostly_lower = 2 * sum(map(str.islower, post.tags)) >= len(post.tags)
    for tag in dict.fromkeys(post.tags):
        town = _as_place(tag.strip().lstrip("#")).title()
        if tag in typed:
            yield from _of_tag(tag, _in_branch(tag, typed[tag], wordnet))
        elif regions_of(town) & keys and small_town(town.split()):
            yield Mention(town, squash(town), "Location", "tag", fine="City", weight=FIRM_WEIGHT)
        elif found := read_tag(tag, wordnet):
            yield from _of_tag(tag, found)
        elif tag.istitle() and mostly_lower and (fine := place_type(tag, _TOWN)):
            yield Mention(tag, squash(tag), "Location", "tag", fine=fine, weight=0.9)
    for person in post.people:
        yield person_mention(person, "field", STATED_WEIGHT)
    if post.event:
        yield stated(post.event, "Miscellaneous", "Event")
    for place, fine in ((post.venue, "Facility"), (post.city, "City")):
        yield from _stated_place(place, fine, wordnet) if place else ()
    yield from (stated(team, "Organization", "SportsTeam") for team in post.batch.teams if squash(team))
    folder = post.from_path
    for own, name, fine in (
        (post.event, folder.event, "Event"),
        (post.venue, folder.venue, "Facility"),
        (post.city, folder.city, "City"),
    ):
        if name and not own:  # Its vote must not turn a person into an event.
            yield replace(stated(name, lexicon.KIND_OF_FINE[fine], fine, "path"), weight=0.9)
    located = None if post.city or post.lat is None or post.lon is None else town_at(post.lat, post.lon)
    if located:
        yield replace(stated(located, "Location", "City", "gps"), weight=FIRM_WEIGHT)


def _of_tag(tag: str, mentions: Iterable[Mention]) -> Iterator[Mention]:
    return (one if one.alias == squash(tag) else replace(one, tag=squash(tag)) for one in mentions)


def as_name(tag: str, kind: Kind, wordnet: WordNet) -> str:
    """A keyword that is known to be a name, as a caption would spell it."""
    if kind == "Location" and (headed := place_heading(tag, wordnet)):
        return headed[0].text
    name = (qualified(tag)[0] or tag).lstrip("#").replace("_", " ")
    uncased = name.islower() or (name.isupper() and " " in name)
    name = " ".join(_titled(_split(name))) if uncased else name
    return given_name_first(name) if kind == "Person" else name


def stated(name: str, kind: Kind, fine: str | None, field: Field = "field") -> Mention:
    return Mention(name, squash(name), kind, field, fine=fine, weight=STATED_WEIGHT)


def _stated_place(text: str, fine: str, wordnet: WordNet) -> list[Mention]:
    """The mentions for a venue or city field: its text as typed, unless it is a catalogue heading."""
    headed = place_heading(text, wordnet) if "(" in text or SUBDIVISION.search(text) else []
    if not headed:
        return [stated(text, "Location", fine)]
    return [replace(one, field="field", weight=STATED_WEIGHT) for one in headed]


def _in_branch(tag: str, kind: Kind, wordnet: WordNet) -> list[Mention]:
    """The mentions for a keyword that is filed under People or Places."""
    if kind == "Location" and (headed := place_heading(tag, wordnet)):
        return [replace(headed[0], weight=STATED_WEIGHT), *headed[1:]]
    name = as_name(tag, kind, wordnet)
    if kind == "Person":
        return [replace(stated(name, kind, None, "tag"), born=person_heading(tag).born)]
    guess = guess_type(name.split()) or small_town(name.split())
    return [stated(name, kind, guess.fine if guess and guess.kind == kind else None, "tag")]


def is_equipment(tag: str) -> bool:
    """Whether a tag tells what the photo was made with."""
    key = squash(tag)
    return any(key.startswith(make) for make in lexicon.EQUIPMENT) or bool(re.search(r"\d ?mm\b", tag, re.I))


def is_housekeeping(tag: str) -> bool:
    """Whether a tag tells how the photo is handled: "selects", "To Print", "5 stars", "scan_batch_3"."""
    parts = [lexicon.singular(word) for word in words_of(tag)]
    handling = [word for word in parts if word in lexicon.HOUSEKEEPING]
    ordinary = all(word in handling or word.isdigit() or lexicon.is_common(word) for word in parts)
    # "Cover drive" and "stock car" are about something else, and "needs review" is not.
    return (
        bool(handling)
        and ordinary
        and (parts[-1] in handling or not parts[-1].isalpha() or len(handling) > 1)
    )


@lru_cache(maxsize=50_000)
def read_tag(tag: str, wordnet: WordNet) -> tuple[Mention, ...]:
    """The names that a tag spells, if it looks like any. Any tag may still match a name from a caption."""
    if places := place_heading(tag, wordnet):
        return tuple(places)
    if SUBDIVISION.search(tag):
        return ()  # Its parts are tags of their own.
    if is_person_heading(tag):
        return (person_mention(tag, "tag"),)
    if (parts := re.fullmatch(r"(.+\)) ([A-Z].+)", tag)) and tag.isupper():
        return *read_tag(parts[1], wordnet), *read_tag(parts[2], wordnet)
    text, asides = qualified(tag)
    text = _UNIT_OF_BODY.sub("", re.sub(r", \d{4}(?:-\d{4})?$", "", text).lstrip("#"))
    if not squash(text) or _NOT_A_NAME.search(text) or is_equipment(text) or "," in text:
        return ()
    words = [text] if " " not in text and is_ordinary(text, wordnet) else _split(text)
    if (cut := end_of_numbered(words)) < len(words):
        return *read_tag(" ".join(words[:cut]), wordnet), *read_tag(" ".join(words[cut:]), wordnet)
    if len(words) > 2 and is_acronym(words[-1]) and abbreviates(words[-1], words[:-1]):
        words, asides = words[:-1], [*asides, words[-1]]
    classes = [class_of(aside.partition(":")[0], wordnet) for aside in asides if not text.islower()]
    if not (found := _read_name(text, words, next(filter(None, classes), None), wordnet)):
        return ()
    shorts = [short for short in asides if abbreviates(short, words)]
    return found, *(short_for(replace(found, text=short, alias=squash(short)), found) for short in shorts)


def _read_name(text: str, words: list[str], stated_class: str | None, wordnet: WordNet) -> Mention | None:
    """The mention for a tag, if it is a name. `stated_class` comes from a qualifier: "Alma (Steamship)"."""
    role = None
    while len(words) > 2 and _is_title(words[0]) and could_be_person(words[-2:]):
        role, words = lexicon.role_noun(words[0]) or role, words[1:]
    titled = len(words) == 2 and is_role(words[0]) and is_bare_surname(words[1]) and not guess_type(words)
    if titled or (
        bare(words[0]) in lexicon.PARTICLES
        and words[1:]
        and is_lone_surname(words)
        and could_be_person(words)
    ):
        surname = " ".join(_titled(["", *words[titled:]])[1:])
        return Mention(surname, squash(surname), "Person", "tag", weight=0.4, surname_only=True)
    dated = all(bare(word) in (*lexicon.CALENDAR_WORDS, "of", "year") or word[0].isdigit() for word in words)
    if len(words) > _MOST_WORDS or dated or (is_role(words[-1]) and not could_be_person(words[:2])):
        return None
    cased = not text.islower() and not text.isupper() and words[-1][0] == words[-1][0].upper()
    acronym = (
        len(words) == 1
        and is_acronym(text)
        and not (is_ordinary(text, wordnet) and len(text) > 4)
        and not (lexicon.is_common(text) or place_type(text))
    )
    words = words if cased or (acronym and not stated_class) else _titled(words)
    name = " ".join(words)
    if is_fragment(name, wordnet):
        return None
    proper = acronym or not is_ordinary(name, wordnet)
    coded = text.isupper() and (acronym or any(map(str.isdigit, text)))
    guess = guess_known(words, wordnet)
    in_sky = guess is not None and guess.fine == "HeavenlyBody" and not text.islower()
    if stated_class and (stated_class != "Animal" or proper or lexicon.is_given_name(name)):
        guess = Guess.of(stated_class, FIRM_WEIGHT)
    elif guess and (proper or cased or in_sky or guess.kind == "Person" or place_type(name, 10**6)):
        fine = role.capitalize() if role and guess.kind == "Person" else guess.fine
        guess = replace(guess, fine=fine, weight=guess.weight * 0.8)
    elif proper and cased and is_plain_personal(words):
        guess = Guess("Person", None, 0.4)
    elif (coded or (cased and ((proper and len(name) > 2) or len(words) > 1))) and name[0].isupper():
        guess = Guess("Miscellaneous", None, 0.1)
    else:
        return None
    short = None if guess.kind == "Person" else short_key(words, wordnet)
    return Mention(
        name, squash(name), guess.kind, "tag", fine=guess.fine, weight=guess.weight, stands_for=short
    )


def _is_title(word: str) -> bool:
    return is_role(bare(word)) or bare(word) in lexicon.LOOSE_ROLES


def _split(text: str) -> list[str]:
    """A tag's words. A run-together hashtag is split only where that makes a recognisable name."""
    if " " in text or not text.isalnum() or place_type(text) or lexicon.is_common(text):
        return _as_place(text).split()
    camel = _CAMEL.split(text)
    if len(camel) > 1:
        return camel if guess_type(camel) else [text]
    if not (text.isascii() and text.isalpha() and 7 <= len(text) <= 40) or lexicon.is_surname(text):
        return [text]
    for cut in range(len(text) - 4, 2, -1):
        given, family = text[:cut], text[cut:]
        ordinary = lexicon.is_common(given) and lexicon.is_common(family)
        if lexicon.is_given_name(given) and lexicon.is_surname(family) and not ordinary:
            return [given, family]
    return [text]


def _as_place(text: str) -> str:
    """A place's name with the spaces that a hashtag has lost."""
    spelled = place_spelling(text)
    return spelled if " " in spelled and " " not in text else text


def _titled(words: list[str]) -> list[str]:
    def titled(index: int, word: str) -> str:
        if (
            any(map(str.isdigit, word))
            or bare(word) in ("ii", "iii", "iv", "uk", "usa")
            or bare(word) in lexicon.SHIP_PREFIXES
        ):
            return word.upper()
        small = word.lower() in ("of", "and", "the", "for", "in", "at") or word.lower() in lexicon.PARTICLES
        if (
            word.isupper()
            and len(word) < 5
            and not (
                small or lexicon.is_common(word) or lexicon.is_given_name(word) or lexicon.is_surname(word)
            )
        ):
            return word
        return word.lower() if index and small else word.title()

    return [titled(index, word) for index, word in enumerate(words)]
