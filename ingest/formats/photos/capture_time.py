"""Choose a photo's capture time from the dates in its files, and check it against its folder's photos."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from statistics import median_low

from cutline.core.date_notation import says_undated
from cutline.core.dates import DAY, HALF_WINDOW, Taken, parse_taken
from cutline.core.records import Post
from cutline.ingest.formats.photos.tagset import TagSet

FAR = 30 * DAY
_ZONES = 26 * 3_600  # No two time zones are further apart.
_LEAST_BATCH = 3
_FIRST_SCANS = 1990
_SCANNER = re.compile(
    r"scan|perfection|silverfast|fastfoto|noritsu|frontier|flextight|opticfilm|sp-?\d000\b|film$|print$",
    re.IGNORECASE,
)


def when_shot(files: Sequence[TagSet]) -> Taken | None:
    """The capture time: the camera's local time, unless a person has set another. Sidecars come first."""
    originals = [taken for tags in files for taken in _originals(tags)]
    stored = [taken for tags in files for taken in _dates(tags.every("CreateDate", "DateTimeDigitized"))]
    created = [taken for tags in files for taken in _created(tags)]
    # An editor that rewrites the time in its own zone has not changed it.
    shot = next((one for one in originals[:1] if not _same_instant(one, originals[-1])), None)
    shot = shot or next(reversed(originals), None)
    stated = [one for one in created if not any(_near(one, other) for other in (*originals, *stored))]
    estimated = [one for tags in files for one in _dates(tags.every("CircaDateCreated"))]
    given = stated + [replace(one, bound=one.bound or "circa") for one in estimated]
    if shot and stated and _contradicts(stated[0], shot, files):
        return replace(
            shot, doubt=f"its IPTC date is {str(stated[0])[:10]}, but the camera's is {str(shot)[:10]}"
        )
    if given:
        return given[0]
    taken = shot or next(iter(created + stored), None)
    untouched = taken and taken.moment.year >= _FIRST_SCANS and not taken.is_vague
    if taken and untouched and any(map(_is_scan, files)) and all(_near(taken, one) for one in stored):
        return replace(taken, doubt=f"{taken.moment:%Y-%m-%d} is when it was scanned")
    return taken


def unread_date(files: Sequence[TagSet]) -> None:
    """Raises ValueError with the cause for a date that is written, and cannot be read."""
    for tags in files:
        for text in tags.every("DateTimeOriginal", "DateCreated", "CreateDate", "CircaDateCreated"):
            if not says_undated(text):
                parse_taken(text)


def _contradicts(stated: Taken, shot: Taken, files: Sequence[TagSet]) -> bool:
    """Whether an embedded IPTC date conflicts with the camera's, as when a template has the last job's.

    A date that only a sidecar has is a correction. That of a scan, or of an old print, is the picture's own.
    """
    embedded = any(stated in _created(tags) for tags in files if not tags.is_sidecar)
    if not embedded or shot.is_vague or stated.moment.year < _FIRST_SCANS or any(map(_is_scan, files)):
        return False
    covers = stated.window[0] <= shot.time <= stated.window[1]
    return not stated.is_vague or (not covers and any(tags.first("Make") for tags in files))


def _dates(texts: Sequence[str]) -> Iterator[Taken]:
    for text in texts:
        with suppress(ValueError):  # A camera whose clock was never set writes zeros or blanks.
            yield parse_taken(text)


def _originals(tags: TagSet) -> Iterator[Taken]:
    """A file's DateTimeOriginal values: XMP's, then Exif's with its time zone offset."""
    *others, last = tags.every("DateTimeOriginal") or [""]
    offset = tags.first("OffsetTimeOriginal") or ""
    yield from _dates(others)
    yield from [*_dates([last + offset] if len(last) == 19 else []), *_dates([last])][:1]


def _created(tags: TagSet) -> Iterator[Taken]:
    time = tags.first("TimeCreated")
    return _dates(
        [f"{text} {time}" if time and len(text) == 10 else text for text in tags.every("DateCreated")]
    )


def _near(one: Taken, other: Taken) -> bool:
    return abs(one.time - other.time) <= _ZONES


def _same_instant(edit: Taken, shot: Taken) -> bool:
    if edit.offset_minutes is None:
        return abs(edit.time - shot.time) < 1
    if shot.offset_minutes is None:
        return _near(edit, shot) and round(edit.time - shot.time) % 900 == 0
    return abs(edit.time - shot.time - 60 * (edit.offset_minutes - shot.offset_minutes)) < 1


def _is_scan(tags: TagSet) -> bool:
    makers = tags.every("Model", "Software", "CreatorTool", "DigitalSourceType")
    source = tags.first("FileSource") or ""
    return source in ("1", "2") or "Scanner" in source or any(map(_SCANNER.search, makers))


def clock_doubt(clock: Taken) -> str:
    return f"the camera's clock says {clock.moment:%Y-%m-%d}, far from the rest of its batch"


def doubted(clock: Taken, batch: Taken) -> Taken:
    """The batch's day, marked as doubtful, to replace a wrong clock's so that the photo finds its context."""
    day = datetime.combine(batch.moment.date(), datetime.min.time())
    precision = "day" if batch.precision == "second" else batch.precision
    return replace(batch, moment=day, precision=precision, offset_minutes=None, doubt=clock_doubt(clock))


def with_checked_clocks(posts: Sequence[Post]) -> list[Post]:
    """Doubt dates over a month from the folder's median, if two thirds of its photos are from one week."""
    clocks = {
        post.key: post.taken
        for post in posts
        if post.taken and post.taken.precision == "second" and not post.taken.doubt
    }
    middle = median_low([taken.time for taken in clocks.values()] or [0])
    batch = [taken for taken in clocks.values() if abs(taken.time - middle) <= HALF_WINDOW]
    if len(batch) < max(_LEAST_BATCH, 2 * len(clocks) / 3):
        return list(posts)
    usual = min(batch, key=lambda taken: abs(taken.time - middle))
    far = {key: taken for key, taken in clocks.items() if abs(taken.time - middle) > FAR}
    return [replace(post, taken=doubted(far[post.key], usual)) if post.key in far else post for post in posts]
