"""Posts as JSON Lines: one object a line, of which only `id` is required."""

import json
import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO, TypeVar

from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.core.taken import parse_taken

T = TypeVar("T")

MAX_LINE = 1_000_000
_TEXTS = ("title", "description", "owner", "url", "license", "event", "venue", "city", "credit")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_jsonl(file: Path, collection: str) -> Iterator[tuple[str, Post] | Problem]:
    """Each post with its place in the file, or the reason why a line is left out."""
    folder = file.resolve().parent
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        yield from read_objects(stream, file, lambda record: _post(record, collection, folder))


def read_objects(
    stream: TextIO, file: Path, convert: Callable[[dict[str, Any]], T]
) -> Iterator[tuple[str, T] | Problem]:
    """What `convert` makes of each line's object. It raises ValueError to leave a line out."""
    for number, line in enumerate(_lines(stream), 1):
        if line is not None and not line.strip():
            continue
        if number == 1 and line and "\0" in line:
            yield Problem(str(file), None, "the file is not UTF-8 text; save it as UTF-8")
            return
        try:
            yield f"line {number}", convert(_record(line))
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
    identifier, taken, image = (text_of(record.get(name), name) for name in ("id", "taken", "image"))
    if not identifier:
        raise ValueError("the post has no id")
    texts: dict[str, Any] = {name: text_of(record.get(name), name) for name in _TEXTS}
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
        image=image_path(folder, image) if image else None,
        **texts,
    )


def image_path(folder: Path, written: str) -> str:
    if "\0" in written:
        raise ValueError("image is not a path")
    return str((folder / written.replace("\\", "/")).resolve())


def text_of(value: object, name: str) -> str | None:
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
    return tuple(filter(None, (text_of(item, f"each of {name}") for item in items)))


def _degrees(record: dict[str, Any], name: str, limit: int) -> float | None:
    text = text_of(record.get(name), name)
    if text is None or text.lower() == "nan":
        return None
    try:
        degrees = float(text.replace(",", "."))
    except ValueError:
        raise ValueError(f"{name} is not a number: {text[:40]!r}") from None
    if not -limit <= degrees <= limit:
        raise ValueError(f"{name} is {text[:40]}, which is not between -{limit} and {limit}")
    return degrees
