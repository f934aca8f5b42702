"""Check what a caller typed, before anything is started or stored."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from cutline.captions.templates.desk_template import LONGEST_TEMPLATE
from cutline.core.dates import DateOrder, Taken, parse_taken
from cutline.core.errors import CutlineError
from cutline.core.progress import Say
from cutline.core.records import Batch
from cutline.core.spelling import squash
from cutline.graph.posts.selection import Selection
from cutline.graph.time_span import TimeSpan
from cutline.ingest.formats.choose_reader import MAX_NAME, MAX_TAGS
from cutline.ingest.formats.exports.flickr_search import Search
from cutline.ingest.formats.photos.folder_patterns import compiled
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.formats.tables.columns import FIELDS, find_columns
from cutline.ingest.formats.training_captions import captions_file
from cutline.ingest.formats.zips import home_of
from cutline.ingest.knowledge import roster_columns

PathLike = str | os.PathLike[str]
Texts = str | Iterable[str]
When = str | date | None

_DEFAULT_READING = ReadOptions()
_VERSUS = re.compile(r"\s(?:vs?\.?|versus)\s", re.IGNORECASE)


def texts(given: Texts) -> tuple[str, ...]:
    """One text or several, without blanks."""
    return tuple(filter(None, (str(text).strip() for text in ([given] if isinstance(given, str) else given))))


def as_paths(given: Iterable[PathLike]) -> list[Path]:
    return [Path(path).expanduser() for path in given]


def training_file(given: PathLike | None, library: Path) -> Path | None:
    """The captions file to train on, or None for the library's own captions (no path, or the library's)."""
    path = Path(given).expanduser() if given else library
    return None if path.resolve() == library else captions_file(path)


def when(given: When, option: str, reading: ReadOptions = _DEFAULT_READING) -> Taken | None:
    try:
        text = given.isoformat() if isinstance(given, date) else given
        return parse_taken(text, reading.date_order, reading.century) if text else None
    except ValueError as cause:
        raise CutlineError(f"{option}: {cause}.") from cause


def span(since: When, until: When) -> TimeSpan:
    found = TimeSpan.between(when(since, "since"), when(until, "until"))
    if found.until <= found.since:
        raise CutlineError(f"The dates end ({until}) before they begin ({since}).")
    return found


def batch(
    tags: Texts,
    taken: Taken | None,
    template: str | None,
    pattern: str | None,
    teams: Texts = (),
    **fields: str | None,
) -> Batch:
    listed = texts(part for tag in texts(tags) for part in tag.split(","))
    stated = {name: " ".join(value.split()) or None for name, value in fields.items() if value}
    sides = texts(" ".join(part.split()) for team in texts(teams) for part in _VERSUS.split(team))
    if len(sides) not in (0, 2) or len(set(map(squash, sides)) - {""}) < len(sides):
        raise CutlineError('A match has two different teams; give --team twice or once as "Otters v Rovers".')
    if len(listed) > MAX_TAGS or any(
        len(text or "") > MAX_NAME for text in (*listed, *sides, *stated.values())
    ):
        raise CutlineError(f"A batch may have {MAX_TAGS:,} tags, and a tag or name {MAX_NAME:,} characters.")
    if len(template or "") > LONGEST_TEMPLATE:
        raise CutlineError(f"A template may have at most {LONGEST_TEMPLATE:,} characters.")
    if pattern:
        compiled(pattern)
    return Batch(
        listed,
        taken,
        template=template or None,
        pattern=pattern or None,
        teams=sides,
        **stated,
    )


def reading(
    columns: Mapping[str, str] | None,
    date_order: DateOrder | None,
    century: int | None,
    encoding: str | None,
    say: Say,
) -> ReadOptions:
    """Check the options for reading a file. A mapping may be column=field if only one side is a field."""
    mapped = {}
    for left, right in (columns or {}).items():
        fields = [next(iter(find_columns([side], {})), None) for side in (left, right)]
        if left.strip().lower() not in FIELDS and (right.strip().lower() in FIELDS or not fields[0]):
            fields[0], right = fields[1], left
        if not fields[0]:
            raise CutlineError(f"There is no field {left!r} to map a column to; use {', '.join(FIELDS)}.")
        mapped[fields[0]] = right.strip()
    if date_order not in (None, "dmy", "mdy") or century not in (None, 18, 19, 20):
        raise CutlineError("The date order is dmy or mdy, and the century is 18, 19 or 20.")
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise CutlineError(f"There is no encoding {encoding!r}; use one such as windows-1250.") from None
    return ReadOptions(mapped, date_order, century, encoding, say)


def search(tags: Texts, since: When, until: When) -> Search | None:
    listed = texts(part for tag in texts(tags) for part in tag.split(","))
    first, last = when(since, "since"), when(until, "until")
    if not (listed or first or last):
        return None
    if not (listed and first and last) or last.end <= first.moment:
        raise CutlineError(
            "A search of Flickr needs --flickr TAG, --since and an --until that is not before it."
        )
    return Search(listed, first.moment, last.end - timedelta(seconds=1))


def selection(
    paths: Iterable[PathLike], store: Path, batch: Texts, rating: int | None, label: Texts
) -> Selection:
    """Build a checked `Selection`. A zip's path becomes the folder in `store` that it was unpacked to."""
    if rating is not None and not 1 <= rating <= 5:
        raise CutlineError("A rating is from 1 to 5 stars.")
    found = [home_of(path, store) if path.suffix.lower() == ".zip" else path for path in as_paths(paths)]
    return Selection(found, texts(batch), rating, texts(label))


def roster_reading(columns: Mapping[str, str], encoding: str | None, say: Say) -> ReadOptions:
    mapped = {field.strip().lower(): heading.strip() for field, heading in columns.items()}
    if unknown := mapped.keys() - set(roster_columns.FIELDS):
        raise CutlineError(f"A roster has no field {min(unknown)!r}; use {', '.join(roster_columns.FIELDS)}.")
    return replace(reading(None, None, None, encoding, say), columns=mapped)
