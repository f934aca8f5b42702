"""Posts as JSON Lines: one object a line, of which only `id` is required."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TextIO, TypeVar

from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.ingest.formats.read_options import MAX_LINE, Entry, Found, ReadOptions
from cutline.ingest.formats.tables.columns import CONTENT, FIELDS, find_columns
from cutline.ingest.formats.tables.fields import SURROGATE, post_from

T = TypeVar("T")


def read_jsonl(file: Path, collection: str, reading: ReadOptions) -> Iterator[Found]:
    """Each post with its place in the file, or the reason why a line is left out."""
    full = file.resolve()

    def objects(convert: Callable[[dict[str, Any]], T]) -> Iterator[tuple[str, T] | Problem]:
        with file.open(encoding=reading.encoding or "utf-8-sig", errors="surrogateescape") as stream:
            yield from read_objects(stream, file, convert)

    @cache
    def ordered() -> ReadOptions:
        dates = objects(lambda record: date_in(record, reading))
        return reading.ordered_by((one[1] for one in dates if not isinstance(one, Problem)), file)

    def post(record: dict[str, Any]) -> Post:
        found = plain_post(record, collection, full, reading)
        # Only a date that cannot be read alone has the file read a second time.
        return plain_post(record, collection, full, ordered()) if found.unread and not found.taken else found

    yield from (found if isinstance(found, Problem) else Entry(str(file), *found) for found in objects(post))


def is_array(file: Path) -> bool:
    """Whether the file is a JSON array of objects rather than JSON Lines."""
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        return bool(re.match(r"\s*\[\s*\{", stream.read(200)))


def plain_post(record: dict[str, Any], collection: str, file: Path, reading: ReadOptions) -> Post:
    if {"needs_review", "method"} <= record.keys():
        raise ValueError("this is one of Cutline's drafts; to edit drafts, export them as .csv")
    return post_from(_fields(record, reading), collection, file, reading)


def is_photo_record(record: dict[str, Any], reading: ReadOptions) -> bool:
    """Whether a record has an id and a photo's field. An id and a date alone could be any program's."""
    fields = _fields(record, reading).keys()
    return "id" in fields and bool(fields & {*CONTENT, "event", "venue", *reading.columns})


def date_in(record: dict[str, Any], reading: ReadOptions) -> str:
    return str(_fields(record, reading).get("taken"))


def _fields(record: dict[str, Any], reading: ReadOptions) -> dict[str, Any]:
    """A record's values by post field. A nested value counts only under the field's exact name."""
    names = [name for name, value in record.items() if name.lower() in FIELDS or not _is_nested(value)]
    return {field: record[names[at]] for field, at in find_columns(names, reading.columns).items()}


def _is_nested(value: object) -> bool:
    return any(
        isinstance(item, dict | list | bool) for item in (value if isinstance(value, list) else [value])
    )


def read_objects(
    stream: TextIO, file: Path, convert: Callable[[dict[str, Any]], T]
) -> Iterator[tuple[str, T] | Problem]:
    """What `convert` makes of each line's object. It raises ValueError to leave a line out."""
    for number, line in enumerate(bounded_lines(stream), 1):
        if line is not None and not line.strip():
            continue
        if number == 1 and line and "\0" in line:
            yield Problem(str(file), None, "the file is not UTF-8 text; save it as UTF-8")
            return
        try:
            yield f"line {number}", convert(_record(line))
        except ValueError as cause:
            yield Problem(str(file), f"line {number}", str(cause))


def bounded_lines(stream: TextIO) -> Iterator[str | None]:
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
    if SURROGATE.search(line):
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
