"""Read a date, event and place from a folder's or album's name, by a pattern such as "{date} {event}"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePath

from cutline.core.dates import parse_taken
from cutline.core.errors import CutlineError
from cutline.core.records import Batch, Post
from cutline.ingest.formats.photos.capture_time import FAR, doubted
from cutline.ingest.text.name_types import guess_type, is_bare_surname
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import place_type

_NAMES = ("event", "venue", "city")
_MOST_PARTS = 6
_MONTH = rf"(?:{'|'.join(month[:3] for month in lexicon.MONTHS)})[a-z]*"
_PARTS = {
    "date": rf"(?:c(?:a|irca)?\.? ?)?(?:\d{{8}}|\d\d?[-_. ]\d\d?[-_. ]\d{{4}}|(?:\d\d? )?{_MONTH} \d{{4}}"
    r"|\d{4}(?:s|-\d{4}|[-_.]\d\d(?:[-_.]\d\d)?| \d\d \d\d)?)(?!\d)",
    "year": r"\d{4}",
    "month": rf"\d\d?|{_MONTH}",
    "day": r"\d\d?",
    **dict.fromkeys(_NAMES, r"[^/]+?"),
}


@lru_cache
def compiled(pattern: str) -> re.Pattern[str]:
    """The pattern as a regex for whole folder names. `*` is any text, and a space any separator."""
    pieces = re.split(r"(\{[^{}]*\}|\*)", pattern.strip().replace("\\", "/").strip("/"))
    names = [piece[1:-1].strip().lower() for piece in pieces[1::2] if piece != "*"]
    if unknown := [name for name in names if name not in _PARTS]:
        raise CutlineError(
            f"The pattern has an unknown part {{{unknown[0]}}}; use {', '.join(_PARTS)} or *. "
            "A path never names a person."
        )
    if not names or len(set(names)) < len(names) or len(pieces) // 2 > _MOST_PARTS:
        raise CutlineError(
            f"A pattern has from 1 to {_MOST_PARTS} parts, each once, as in '{{date}} {{event}}'."
        )
    parts = iter(names)
    written = (
        "[-_ ]+".join(map(re.escape, piece.split(" ")))
        if at % 2 == 0
        else "[^/]*?"
        if piece == "*"
        else f"(?P<{(name := next(parts))}>{_PARTS[name]})"
        for at, piece in enumerate(pieces)
    )
    return re.compile(f"(?:^|(?<=/)){''.join(written)}(?=/|$)", re.IGNORECASE)


def with_path(post: Post) -> Post:
    """The post with the fields that its batch's pattern reads from an album or the nearest folder."""
    if not post.batch.pattern:
        return post
    file = next(iter(post.files), post.image)
    places = (*post.albums, *([PurePath(file).parent.as_posix()] if file else []))
    found = next((one for place in places if (one := _read(post.batch.pattern, place))), None)
    if not found:
        return post
    clock, day = post.taken, found.taken
    if clock and day and not clock.doubt and not day.window[0] - FAR <= clock.time <= day.window[1] + FAR:
        post = replace(post, taken=doubted(clock, day))
    return replace(post, from_path=found)


@lru_cache(maxsize=1_024)
def _read(pattern: str, place: str) -> Batch | None:
    matches = list(compiled(pattern).finditer(place))
    if not matches:
        return None
    parts = matches[-1].groupdict()
    taken = None
    with suppress(ValueError):
        numbers = "-".join(filter(None, (parts.get(name) for name in ("year", "month", "day"))))
        taken = parse_taken(re.sub(r"(?<=\d)[_. ](?=\d)", "-", parts.get("date") or numbers))
    stated = {
        name: " ".join(parts[name].replace("_", " ").split()).strip(" -") for name in _NAMES if name in parts
    }
    names = {
        name: text
        for name, text in stated.items()
        if any(map(str.isalpha, text)) and not _holds_a_person(text)
    }
    event, venue, city = map(names.get, _NAMES)
    return Batch(tuple(_folder_tags(list(stated.values()), list(names.values()))), taken, event, venue, city)


def _holds_a_person(text: str) -> bool:
    words = re.findall(r"[^\W\d]+", text)
    if not words or place_type(text, 10_000):
        return False
    given = [
        lexicon.is_given_name(word) and not (lexicon.is_common(word) or place_type(word, 50_000))
        for word in words
    ]
    pairs = (
        lexicon.is_given_name(first) and lexicon.is_surname(last) and not lexicon.is_common(last)
        for first, last in pairwise(words)
    )
    owned = (not lexicon.is_common(word) for word in re.findall(r"(\w+)['’]s\b", text))
    guess = guess_type(text.split())
    return (
        any(given)
        or any(pairs)
        or any(owned)
        or (guess.kind == "Person" if guess else is_bare_surname(words[-1]))
    )


def _folder_tags(stated: list[str], names: list[str]) -> Iterator[str]:
    """Tags that group a folder's photos. One that could be a person's name gets the prefix "folder:"."""
    for text in filter(None, stated):
        guess = guess_type(text.split())
        yield text if text in names and guess and guess.kind != "Person" else f"folder:{text}"
