"""When a photo was taken: local wall-clock time, how exactly it is known, and its window."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Literal

from dateutil import parser
from dateutil.relativedelta import relativedelta

from cutline.core.date_notation import BOUNDS, Bound, period_in, range_ends, unpadded

Precision = Literal["second", "day", "month", "year"]
DateOrder = Literal["dmy", "mdy"]

DAY = 86_400.0
HALF_WINDOW = 3.5 * DAY
# Undated posts share one instant far before any real date, so that they are indexed like the rest.
UNDATED = -1e15
UPLOADED = "only the day of its upload is known"
FOREVER = 1e15
OPEN_ENDS: dict[Bound | None, str] = {"by": " or earlier", "since": " or later"}

_EPOCH = datetime(1970, 1, 1)
_EXIF_DATE = re.compile(r"^(\d{4}):(\d\d)(?::(\d\d))?")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)|^\d{8}(?:T|\d{6}$|$)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?")
_EARLY, _LATE = datetime(2000, 1, 1), datetime(2004, 3, 2, 1)
_LONGEST = 80
_NUMERIC = re.compile(r"^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_SHORT_YEAR = re.compile(r"^((?:\d\d?([-/. ])(?:\d\d?|[^\W\d]+)\2|[^\W\d]+ \d\d?, ))(\d\d)(?![\d:])")
# How far a window reaches back and forth from a date that is only a bound, in years.
_REACH: dict[Bound | None, tuple[int, int]] = {
    None: (0, 0),
    "circa": (2, 2),
    "by": (10, 0),
    "since": (0, 10),
    "before": (10, 0),
    "after": (0, 10),
}


@dataclass(frozen=True)
class Taken:
    moment: datetime
    precision: Precision
    offset_minutes: int | None = None
    until: "Taken | None" = None  # The last day, month or year of a range.
    bound: Bound | None = None
    doubt: str | None = None  # Why it may not be the day of the shot. Such a date is never printed.
    period: str | None = None  # The words for its years: "the summer of 1944", "the late 20th century".

    @property
    def time(self) -> float:
        """Seconds on the wall clock since 1970; the machine's zone plays no part."""
        return (self.moment - _EPOCH).total_seconds()

    @property
    def is_vague(self) -> bool:
        return self.precision in ("month", "year") or bool(self.until or self.bound)

    @property
    def is_range(self) -> bool:
        """Whether it has two ends, and is neither a decade nor a named period."""
        return bool(self.until) and not (self.period or self.is_decade)

    @property
    def is_decade(self) -> bool:
        start = self.moment.year
        return self.precision == "year" and start % 10 == 0 and self.until == _year(start + 9)

    @property
    def end(self) -> datetime:
        """The first moment after all of its second, day, month, year or range."""
        last = self.until or self
        return last.moment + relativedelta(**{f"{last.precision}s": 1})  # type: ignore[arg-type]

    @property
    def window(self) -> tuple[float, float]:
        """The time window in seconds: the moment or whole period, plus 3.5 days a side, more for a bound."""
        end = (self.end - _EPOCH).total_seconds() if self.is_vague else self.time
        exact = self.bound == "circa" and self.precision != "year"
        back, forth = (30 * DAY if exact else 365 * DAY * years for years in _REACH[self.bound])
        return self.time - back - HALF_WINDOW, end + forth + HALF_WINDOW

    def __str__(self) -> str:
        text = self.moment.isoformat()[: {"second": 19, "day": 10, "month": 7, "year": 4}[self.precision]]
        text += "s" if self.is_decade else f"/{self.until}" if self.until else ""
        text = self.period or text
        if self.bound in OPEN_ENDS:
            return text + OPEN_ENDS[self.bound]
        return f"{self.bound} {text}" if self.bound else text


def _order_shown(text: str) -> DateOrder | None:
    """The order of day and month, where a date in numbers can be read only one way."""
    found = _NUMERIC.match(text.strip())
    first, second = (int(found[1]), int(found[3])) if found else (0, 0)
    return "dmy" if second <= 12 < first else "mdy" if first <= 12 < second else None


def common_order(texts: Iterable[str]) -> DateOrder | None:
    """The order that a file's dates show, if some do and none disagree."""
    orders = set(filter(None, map(_order_shown, texts)))
    return orders.pop() if len(orders) == 1 else None


def parse_taken(text: str, order: DateOrder | None = None, century: int | None = None) -> Taken:
    """Read a date as ISO 8601, as Exif writes it, as people type it or as an archive estimates it.

    `century` is the first two digits of a year that lacks them. Raises ValueError with the cause for
    anything else, or where day and month could be swapped.
    """
    typed = unpadded(" ".join(re.sub(r"[][{}]", "", text[: 2 * _LONGEST]).split()))
    if _ISO.fullmatch(typed):
        return _parse_single(typed, order, century)
    if period := _period(typed):
        return period
    for bound, words in BOUNDS.items():
        if (bare := words.sub("", typed)) != typed and bare:
            return _bounded(parse_taken(bare, order, century), bound)
    for ends in range_ends(typed):
        with suppress(ValueError):
            bare_ends = [one if _period(one) else BOUNDS["circa"].sub("", unpadded(one)) for one in ends]
            start, end = (
                replace(_period(one) or _parse_single(one, order, None), period=None) for one in bare_ends
            )
            if start.time <= end.time and "second" not in (start.precision, end.precision):
                whole = start if start == end else replace(start, until=end.until or end)
                return whole if bare_ends == list(map(unpadded, ends)) else replace(whole, bound="circa")
    return _parse_single(typed, order, century)


def _bounded(taken: Taken, bound: Bound) -> Taken:
    """Add a bound such as "before" to a date. Except with "circa", a range becomes its relevant end."""
    if bound == "circa":
        return replace(taken, bound=taken.bound or bound)
    if taken.until and taken.is_range:
        taken = taken.until if bound in ("by", "after") else replace(taken, until=None)
    return replace(taken, bound=bound)


def _period(typed: str) -> Taken | None:
    if not (found := period_in(typed)):
        return None
    until = _year(found.last) if found.last > found.first else None
    return replace(_year(found.first), until=until, period=found.words)


def _year(year: int) -> Taken:
    return Taken(datetime(year, 1, 1), "year")


def _parse_single(text: str, order: DateOrder | None, century: int | None) -> Taken:
    if short := _SHORT_YEAR.match(text):
        if century is None:
            raise ValueError(
                f"{text[:_LONGEST]!r} has no four-digit year; write it as 2024-05-31, or give --century"
            )
        text = f"{short[1]}{century}{text[short.start(3) :]}"
    typed = _EXIF_DATE.sub(lambda date: "-".join(filter(None, date.groups())), text.strip())
    shown = repr(text[:_LONGEST])
    if re.fullmatch(r"[1-6]\d{4}(?:[.,]\d+)?", typed):
        raise ValueError(f"{shown} may be a spreadsheet's number for a date; format its column as dates")
    if len(typed) > _LONGEST or not _YEAR.search(typed):
        raise ValueError(f"{shown} is not a date with a four-digit year; write it as 2024-05-31")
    try:
        # What the text leaves out comes from the default, so two defaults show what it states.
        year_first = typed[:4].isdigit()
        first, second = (_parse(typed, one, order == "dmy" and not year_first) for one in (_EARLY, _LATE))
        swapped = first if year_first or order else _parse(typed, _EARLY, dayfirst=True)
        offset = first.utcoffset()
    except (ValueError, ArithmeticError):
        raise ValueError(f"{shown} is not a date; write it as 2024-05-31") from None
    if first.year != second.year or not 1000 <= first.year < 9000:
        raise ValueError(f"{shown} has no plausible year; write it as 2024-05-31")
    if swapped != first:
        raise ValueError(
            f"day and month cannot be told apart in {shown}; write it as 2024-05-31, or give --date-order"
        )
    if order and _order_shown(typed) not in (None, order):
        raise ValueError(f"{shown} is not a date in the order {order}")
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
