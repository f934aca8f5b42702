"""When a photo was taken: local wall-clock time, how exactly it is known, and its window."""

import re
from dataclasses import dataclass
from datetime import datetime, time
from typing import Literal

from dateutil import parser
from dateutil.relativedelta import relativedelta

Precision = Literal["second", "day", "month", "year"]

DAY = 86_400.0
HALF_WINDOW = 3.5 * DAY
# Undated posts share one instant far before any real date, so that they are indexed like the rest.
UNDATED = -1e15
FOREVER = 1e15

_EPOCH = datetime(1970, 1, 1)
_EXIF_DATE = re.compile(r"^(\d{4}):(\d\d)(?::(\d\d))?")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)|^\d{8}(?:T|\d{6}$|$)")
_ZEROS = re.compile(r"^(\d{4}(?:-(?!00)\d\d)?)(?:-00){1,2}(?:[T ]00:00:00)?$")
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?")
_EARLY, _LATE = datetime(2000, 1, 1), datetime(2004, 3, 2, 1)
_LONGEST = 80


@dataclass(frozen=True)
class Taken:
    moment: datetime
    precision: Precision
    offset_minutes: int | None = None

    @property
    def time(self) -> float:
        """Seconds on the wall clock since 1970; the machine's zone plays no part."""
        return (self.moment - _EPOCH).total_seconds()

    @property
    def is_vague(self) -> bool:
        return self.precision in ("month", "year")

    @property
    def window(self) -> tuple[float, float]:
        """Seven days around the shot, or all of a month or a year with the same margins."""
        span = {"month": relativedelta(months=1), "year": relativedelta(years=1)}.get(self.precision)
        end = (self.moment + span - _EPOCH).total_seconds() if span else self.time
        return self.time - HALF_WINDOW, end + HALF_WINDOW

    def __str__(self) -> str:
        return self.moment.isoformat()[: {"second": 19, "day": 10, "month": 7, "year": 4}[self.precision]]


def parse_taken(text: str) -> Taken:
    """Read a date as ISO 8601, as Exif writes it, or as people type it.

    Raises ValueError with the cause for anything else, or where day and month could be swapped.
    """
    typed = _EXIF_DATE.sub(lambda date: "-".join(filter(None, date.groups())), text.strip())
    # Catalogues pad what they do not know with zeros.
    typed = _ZEROS.sub(r"\1", typed)
    shown = repr(text[:_LONGEST])
    if len(typed) > _LONGEST or not _YEAR.search(typed):
        raise ValueError(f"{shown} is not a date with a four-digit year; write it as 2024-05-31")
    try:
        # What the text leaves out comes from the default, so two defaults show what it states.
        first, second = _parse(typed, _EARLY), _parse(typed, _LATE)
        swapped = first if typed[:4].isdigit() else _parse(typed, _EARLY, dayfirst=True)
        offset = first.utcoffset()
    except (ValueError, ArithmeticError):
        raise ValueError(f"{shown} is not a date; write it as 2024-05-31") from None
    if first.year != second.year or not 1000 <= first.year < 9000:
        raise ValueError(f"{shown} has no plausible year; write it as 2024-05-31")
    if swapped != first:
        raise ValueError(f"day and month cannot be told apart in {shown}; write it as 2024-05-31")
    moment = first.replace(tzinfo=None)
    precision: Precision = "second"
    if first.month != second.month:
        precision, moment = "year", datetime(moment.year, 1, 1)
    elif first.day != second.day:
        precision, moment = "month", datetime(moment.year, moment.month, 1)
    elif first.hour != second.hour:
        precision = "day"
    elif moment.time() == time.min:
        precision = "year" if (moment.month, moment.day) == (1, 1) else "day"
    return Taken(moment, precision, None if offset is None else round(offset.total_seconds() / 60))


def _parse(typed: str, default: datetime, dayfirst: bool = False) -> datetime:
    if _ISO.fullmatch(typed):  # Much the commonest form, and this way many times faster.
        return datetime.fromisoformat(typed)
    # A zone's name is ignored: dateutil would read it by the machine's own zone.
    return parser.parse(typed, default=default, dayfirst=dayfirst, tzinfos=lambda name, seconds: seconds)
