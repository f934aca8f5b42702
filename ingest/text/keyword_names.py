"""The names in a post's tags and fields."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from cutline.core.records import STATED_WEIGHT, Field, Kind, Mention, Post
from cutline.core.spelling import squash
from cutline.core.spelling import words as words_of
from cutline.ingest.text.name_types import (
    abbreviates,
    bare,
    could_be_person,
    guess_type,
    is_acronym,
    is_bare_surname,
    is_role,
    small_town,
)
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_spelling, place_type, regions_of, town_at

_ASIDE = re.compile(r"\s*\(([^()]*)\)")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])")
# A machine tag, a file name, an address, or a catalogue number.
_NOT_A_NAME = re.compile(r"[:=@/_]|\.[a-zA-Z]{2,4}$|\d{5}|^\d|\d-\d+-\d")
_MOST_WORDS = 8
_TOWN = 100_000  # People.


def keyword_mentions(post: Post) -> Iterator[Mention]:
    """`post` has its batch's options in place."""
    keys = {squash(tag) for tag in post.tags}
    typed = dict(post.typed)
    # Among keywords in lower case a capital is meant, so "Oxford" is the town and not the shoe.
    mostly_lower = 2 * sum(map(str.islower, post.tags)) >= len(post.tags)
    for tag in dict.fromkeys(post.tags):
        town = _as_place(tag.strip().lstrip("#")).title()
        if tag in typed:
            yield _in_branch(tag, typed[tag])
        elif regions_of(town) & keys and (guess := small_town(town.split())):
            yield Mention(town, squash(town), guess.kind, "tag", fine=guess.fine, weight=guess.weight)
        elif tag.istitle() and mostly_lower and not read_tag(tag) and (fine := place_type(tag, _TOWN)):
            yield Mention(tag, squash(tag), "Location", "tag", fine=fine, weight=0.9)
        else:
            yield from read_tag(tag)
    for person in post.people:
        yield stated(upright(person), "Person", None)
    fields: list[tuple[str | None, Kind, str]] = [
        (post.event, "Miscellaneous", "Event"),
        (post.venue, "Location", "Facility"),
        (post.city, "Location", "City"),
    ]
    yield from (stated(name, kind, fine) for name, kind, fine in fields if name and squash(name))
    yield from (stated(team, "Organization", "SportsTeam") for team in post.batch.teams if squash(team))
    folder = post.from_path
    for (own, kind, fine), name in zip(fields, (folder.event, folder.venue, folder.city), strict=True):
        if name and not own:  # Its vote must not turn a person into an event.
            yield replace(stated(name, kind, fine, "path"), weight=0.9)
    located = None if post.city or post.lat is None or post.lon is None else town_at(post.lat, post.lon)
    if located:
        yield replace(stated(located, "Location", "City", "gps"), weight=2)


def stated(name: str, kind: Kind, fine: str | None, field: Field = "field") -> Mention:
    return Mention(name, squash(name), kind, field, fine=fine, weight=STATED_WEIGHT)


def _in_branch(tag: str, kind: Kind) -> Mention:
    """A keyword that its owner has filed under People or Places."""
    name = _ASIDE.sub("", tag).strip() or tag
    name = " ".join(_titled(name.split())) if name.islower() else name
    if kind == "Person":
        return stated(upright(name), kind, None, "tag")
    guess = guess_type(name.split()) or small_town(name.split())
    return stated(name, kind, guess.fine if guess and guess.kind == kind else None, "tag")


def upright(name: str) -> str:
    """ "Surname, Given" as it is said."""
    family, comma, given = (part.strip() for part in name.partition(","))
    return f"{given} {family}" if comma and given and bare(given) not in lexicon.SUFFIXES else name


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
def read_tag(tag: str) -> tuple[Mention, ...]:
    """The name that a tag spells, if it looks like one. Any tag may still match a name from a caption."""
    text = re.sub(r"(?<=[a-z]{4})\.$", "", _ASIDE.sub("", tag).strip().lstrip("#"))
    if not text or _NOT_A_NAME.search(text) or is_equipment(text):
        return ()
    if text.count(",") == 1 and (turned := guess_type(upright(text).split() or [text])):
        text = upright(text) if turned.kind == "Person" and not place_type(text.partition(",")[0]) else text
    if "," in text or bare(text) in lexicon.SUFFIXES:
        return ()
    words = _split(text)
    role = None
    while len(words) > 2 and _is_title(words[0]) and could_be_person(words[-2:]):
        role, words = lexicon.role_noun(words[0]) or role, words[1:]
    if len(words) == 2 and is_role(words[0]) and is_bare_surname(words[1]) and not guess_type(words):
        surname = words[1].title()
        return (Mention(surname, squash(surname), "Person", "tag", weight=0.4, surname_only=True),)
    if len(words) > _MOST_WORDS or all(
        bare(word) in (*lexicon.CALENDAR_WORDS, "of", "year") or word[0].isdigit() for word in words
    ):
        return ()
    cased = not text.islower() and not text.isupper() and words[-1][0] == words[-1][0].upper()
    acronym = len(words) == 1 and is_acronym(text) and not (lexicon.is_common(text) or place_type(text))
    words = words if cased or acronym else _titled(words)
    name = " ".join(words)
    guess = guess_type(words)
    proper = any(not lexicon.is_common(word) and not word.isdigit() for word in words)
    coded = text.isupper() and (acronym or any(map(str.isdigit, text)))
    if guess and (proper or cased or guess.kind == "Person" or place_type(name, 10**6)):
        fine = role.capitalize() if role and guess.kind == "Person" else guess.fine
        found = Mention(name, squash(name), guess.kind, "tag", fine=fine, weight=guess.weight * 0.8)
    elif proper and cased and 1 < len(words) < 4 and could_be_person(words) and _is_plain(words):
        found = Mention(name, squash(name), "Person", "tag", weight=0.4)
    elif (coded or (cased and (proper or len(words) > 1))) and name[0].isupper():
        found = Mention(name, squash(name), "Miscellaneous", "tag", weight=0.1)
    else:
        return ()
    shorts = [short for short in _ASIDE.findall(tag) if abbreviates(short, words)]
    return found, *(
        replace(found, text=short, alias=squash(short), stands_for=found.alias) for short in shorts
    )


def _is_title(word: str) -> bool:
    return is_role(bare(word)) or bare(word) in lexicon.LOOSE_ROLES


def _is_plain(words: list[str]) -> bool:
    """Whether a name that no table knows whole has a person's name at one end."""
    given = lexicon.is_given_name(words[0]) and not (
        lexicon.is_common(words[0]) or place_type(words[0], 10**5)
    )
    known = given or lexicon.is_surname(words[-1])
    return known and not any(map(is_acronym, words)) and not all(map(lexicon.is_common, words))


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
    import wordninja

    parts: list[str] = wordninja.split(text)
    guess = guess_type(_titled(parts)) if len(parts) > 1 and min(map(len, parts)) > 2 else None
    return parts if guess and guess.weight >= 1.5 else [text]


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
