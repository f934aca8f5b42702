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
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)|^\d{8}(?:T|$)")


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
    if not _YEAR.search(typed):
        raise ValueError(f"{text!r} is not a date with a four-digit year; write it as 2024-05-31")
    # What the text leaves out comes from the default, so two defaults show what it states.
    early, late = datetime(2000, 1, 1), datetime(2004, 3, 2, 1)
    try:
        first, second = parser.parse(typed, early), parser.parse(typed, late)
        swapped = first if typed[:4].isdigit() else parser.parse(typed, early, dayfirst=True)
        offset = first.utcoffset()
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a date; write it as 2024-05-31") from None
    if first.year != second.year or not 1000 <= first.year < 9000:
        raise ValueError(f"{text!r} has no plausible year; write it as 2024-05-31")
    if swapped != first:
        raise ValueError(f"day and month cannot be told apart in {text!r}; write it as 2024-05-31")
    moment = first.replace(tzinfo=None)
    precision: Precision = "second"
    if first.month != second.month:
        precision = "year"
    elif first.day != second.day:
        precision = "month"
    elif first.hour != second.hour:
        precision = "day"
    elif moment.time() == time.min:  # Catalogues pad what they do not know with zeros.
        precision = "year" if (moment.month, moment.day) == (1, 1) else "day"
    return Taken(moment, precision, None if offset is None else round(offset.total_seconds() / 60))
