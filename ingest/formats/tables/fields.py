"""Build a post from the named values of a table row or JSON record."""

import json
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cutline.core.date_notation import says_undated
from cutline.core.dates import Taken, parse_taken
from cutline.core.records import Post
from cutline.core.spelling import printable
from cutline.ingest.formats.photos.face_labels import names_in
from cutline.ingest.formats.photos.keyword_trees import SEPARATOR, keyword_fields, split_list
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.formats.tables.columns import LISTS
from cutline.models.text.lexicon import MONTHS

SURROGATE = re.compile("[\ud800-\udfff]")
NO_DATE = "only the date is left out"
_TEXTS = (
    "title",
    "description",
    "owner",
    "url",
    "license",
    "event",
    "venue",
    "city",
    "state",
    "country",
    "credit",
)
_SEXAGESIMAL = re.compile(
    r"""(?P<before>[NSEW]?)\ ?(?P<degrees>[-+]?[\d.]+(?:E[-+]?\d+)?)\ ?(?:(?:°|DEG)\ ?
        (?:(?P<minutes>[\d.]+)\ ?['’\u2032]\ ?(?:(?P<seconds>[\d.]+)\ ?(?:["”\u2033]|'')\ ?)?)?)?
        (?P<after>[NSEW]?)""",
    re.VERBOSE,
)


def post_from(record: Mapping[str, Any], collection: str, file: Path, reading: ReadOptions) -> Post:
    """The post for a record. `file` is the data file's full path. Raises ValueError with the cause."""
    written, image = (text_of(record.get(name), name) for name in ("id", "image"))
    if "\0" in str(record.get("image")):
        raise ValueError("image is not a path")
    if not written:
        raise ValueError("the record has no id")
    if re.fullmatch(r"\d[.,]\d{1,5}E\+\d\d", written):
        raise ValueError(f"a spreadsheet has rounded the id to {written}; format its column as text")
    identifier = whole_number(written)
    texts: dict[str, Any] = {name: text_of(record.get(name), name) for name in _TEXTS}
    if image and re.match(r"https?://", image, re.IGNORECASE):
        texts["url"], image = texts["url"] or image, None
    post = Post(
        key=f"{collection}#{identifier}",
        collection=collection,
        id=identifier,
        people=names_in(_people(record.get("people"))),
        replaces=(f"{collection}#{written}",) * (written != identifier),
        image=image_path(file.parent, image) if image else None,
        rating=stars(record.get("rating")),
        labels=tuple(label.lower() for label in items_of(record.get("label"), "label")),
        albums=items_of(
            [record["album"]] if isinstance(record.get("album"), str) else record.get("album"), "album"
        ),
        origin=str(file),
        **keyword_fields(items_of(record.get("tags"), "tags")),
        **position(record.get("lat"), record.get("lon")),
        **texts,
    )
    return dated(post, lambda: _taken(record, reading))


def dated(post: Post, date: Callable[[], Taken | None]) -> Post:
    """The post with the date that `date` returns, or with a note in `unread` if it cannot be parsed."""
    try:
        return replace(post, taken=date())
    except ValueError as cause:
        return replace(post, unread=(*post.unread, f"{cause} ({NO_DATE})"))


def whole_number(text: str) -> str:
    """Strip zero decimals, "101.0" to "101". A numeric column with a gap is often saved with them."""
    return found[1] if (found := re.fullmatch(r"(\d+)[.,]00?", text)) else text


def image_path(folder: Path, written: str) -> str:
    return os.path.realpath(folder / written.replace("\\", "/"))


def text_of(value: object, name: str) -> str | None:
    if value is None or (isinstance(value, float) and math.isnan(value)):  # pandas writes NaN for a gap.
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"{name} must be text")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # Half an emoji is left when a program cuts text by UTF-16 units.
    return printable(SURROGATE.sub("\ufffd", str(value))).strip() or None


def items_of(value: object, name: str) -> tuple[str, ...]:
    if isinstance(value, str):
        value = _listed(value.strip()) or split_list(value)
    items = value if isinstance(value, list) else [value]
    return tuple(filter(None, (text_of(item, f"each of {name}") for item in items)))


def _listed(text: str) -> list[str]:
    """The items of a list that a program has printed into a cell: ['a', "b's"]."""
    if text == "[]":
        return [""]
    found = (
        re.findall(r"""'([^']*)'|("(?>(?:[^"\\]|\\.)*)")""", text) if re.match(r"""\[['"]""", text) else []
    )
    return [json.loads(double, strict=False) if double else single for single, double in found]


def _people(value: object) -> tuple[str, ...]:
    people = items_of(value, "people")
    inverted = isinstance(value, str) and "," in value and len(people) == 2 and " " not in people[0]
    return (
        (", ".join(people),)
        if inverted and not ("|" in str(value) or SEPARATOR.search(str(value)))
        else people
    )


def joined(field: str, cells: Sequence[str], has_bars: bool) -> str:
    """Join a field's cells into one text. In a table that uses "||", nothing else separates values."""
    values = [
        one.strip() for cell in cells for one in (cell.split("||") if has_bars else [cell]) if one.strip()
    ]
    if field not in LISTS or not values:
        return " ".join(values if field == "description" and len(cells) == 1 else values[:1])
    if not (has_bars or values[1:]):
        return values[0]
    split = _people if field == "people" else partial(items_of, name=field)
    return "".join(f"{item};" for one in values for item in ([one] if has_bars else split(one)))


def _taken(record: Mapping[str, Any], reading: ReadOptions) -> Taken | None:
    date, year, month, day, time = (
        whole_number(text_of(record.get(name), name) or "")
        for name in ("taken", "year", "month", "day", "time")
    )
    date, month, day = ("" if says_undated(one) else one for one in (date, month, day))
    if year and not date:
        month = MONTHS[int(month) - 1] if month and month.isdecimal() and 0 < int(month) <= 12 else month
        date = " ".join(filter(None, (day if month else None, month, year)))
    if not date or says_undated(date):
        return None
    taken = parse_taken(date, reading.date_order, reading.century)
    if time and ":" in time and taken.precision == "day" and not taken.is_vague:
        with suppress(ValueError):  # No caption tells the time, so the day is enough.
            return parse_taken(f"{taken} {time}")
    return taken


def stars(value: object) -> int | None:
    """Parse a rating: 1 to 5, -1 for a rejected frame, or else None."""
    text = str(value).strip()
    with suppress(ValueError, OverflowError):
        rating = text.count("★") + text.count("*") or round(float(text))
        return rating if rating and -1 <= rating <= 5 else None
    return None


def position(lat: object, lon: object) -> dict[str, Any]:
    """A post's `lat` and `lon`, or why they are `unread`. Exports write 0, 0 for "unknown"."""
    try:
        found = {"lat": _degrees(lat, "lat", 90), "lon": _degrees(lon, "lon", 180)}
    except ValueError as cause:
        return {"unread": (f"{cause} (only the position is left out)",)}
    return found if None not in found.values() and any(found.values()) else {}


def best_position(found: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """The first of these results of `position` that could be read, or else the first fault."""
    return max(found, key=lambda one: ("lat" in one, bool(one)), default={})


def _degrees(value: object, name: str, limit: int) -> float | None:
    text = text_of(value, name)
    if text is None or text.lower() in ("nan", "n/a"):
        return None
    found = _SEXAGESIMAL.fullmatch(text[:60].upper().replace(",", ".").replace("\u2212", "-").lstrip("'"))
    try:
        parts = [float(found[part] or 0) for part in ("degrees", "minutes", "seconds")] if found else []
        degrees = abs(parts[0]) + parts[1] / 60 + parts[2] / 3600
    except (ValueError, IndexError):
        raise ValueError(f"{name} is not a number: {text[:40]!r}") from None
    if degrees > limit:
        raise ValueError(f"{name} is {text[:40]}, which is not between -{limit} and {limit}")
    return (
        -degrees
        if found and (found["degrees"][0] == "-" or {"S", "W"} & {found["before"], found["after"]})
        else degrees
    )
