"""Posts as JSON Lines: one object a line, of which only `id` is required."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.core.taken import parse_taken

MAX_LINE = 1_000_000
_TEXTS = ("title", "description", "owner", "url", "license", "event", "venue", "city", "credit")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_jsonl(file: Path, collection: str) -> Iterator[tuple[str, Post] | Problem]:
    """Each post with its place in the file, or the reason why a line is left out."""
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        for number, line in enumerate(_lines(stream), 1):
            if line is not None and not line.strip():
                continue
            if number == 1 and line and "\0" in line:
                yield Problem(str(file), None, "the file is not UTF-8 text; save it as UTF-8")
                return
            try:
                yield f"line {number}", _post(_record(line), collection, file.resolve().parent)
            except ValueError as cause:
                yield Problem(str(file), f"line {number}", str(cause))


def _lines(stream: TextIO) -> Iterator[str | None]:
    """Each line, or None for one that is too long to hold."""
    while line := stream.readline(MAX_LINE + 1):
        if len(line) <= MAX_LINE:
            yield line
            continue
        while line and not line.endswith("\n"):
            line = stream.readline(MAX_LINE)
        yield None


def _record(line: str | None) -> dict[str, Any]:
    if line is None:
        raise ValueError(f"the line is longer than {MAX_LINE:,} characters")
    if _SURROGATE.search(line):
        raise ValueError("the line is not UTF-8 text; save the file as UTF-8")
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not valid JSON at column {error.colno} ({error.msg}); write one object a line"
        ) from None
    except RecursionError:
        raise ValueError("the line is nested too deeply") from None
    if not isinstance(record, dict):
        raise ValueError("the line is not a JSON object; write one object a line")
    return {name.strip().lower(): value for name, value in record.items()}


def _post(record: dict[str, Any], collection: str, folder: Path) -> Post:
    identifier, taken, image = (_text(record.get(name), name) for name in ("id", "taken", "image"))
    if not identifier:
        raise ValueError("the post has no id")
    if image and "\0" in image:
        raise ValueError("image is not a path")
    texts: dict[str, Any] = {name: _text(record.get(name), name) for name in _TEXTS}
    lat, lon = _degrees(record, "lat", 90), _degrees(record, "lon", 180)
    if lat is None or lon is None or lat == lon == 0:  # Exports write 0, 0 for "unknown".
        lat = lon = None
    return Post(
        key=f"{collection}#{identifier}",
        collection=collection,
        id=identifier,
        tags=_list(record, "tags"),
        people=_list(record, "people"),
        taken=parse_taken(taken) if taken else None,
        lat=lat,
        lon=lon,
        image=str((folder / image.replace("\\", "/")).resolve()) if image else None,
        **texts,
    )


def _text(value: object, name: str) -> str | None:
    if value is None or (isinstance(value, float) and math.isnan(value)):  # pandas writes NaN for a gap.
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"{name} must be text")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # Half an emoji is left when a program cuts text by UTF-16 units.
    return _SURROGATE.sub("\ufffd", str(value)).strip() or None


def _list(record: dict[str, Any], name: str) -> tuple[str, ...]:
    value = record.get(name)
    if isinstance(value, str):
        value = re.split(r"[,;|\n]|\s(?=#)", value)
    items = value if isinstance(value, list) else [value]
    return tuple(filter(None, (_text(item, f"each of {name}") for item in items)))


def _degrees(record: dict[str, Any], name: str, limit: int) -> float | None:
    text = _text(record.get(name), name)
    if text is None or text.lower() == "nan":
        return None
    try:
        degrees = float(text.replace(",", "."))
    except ValueError:
        raise ValueError(f"{name} is not a number: {text[:40]!r}") from None
    if not -limit <= degrees <= limit:
        raise ValueError(f"{name} is {text[:40]}, which is not between -{limit} and {limit}")
    return degrees
