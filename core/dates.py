"""When a photo was taken: local wall-clock time, how exactly it is known, and its window."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Literal

from dateutil import parser
from dateutil.relativedelta import relativedelta

Precision = Literal["second", "day", "month", "year"]
Bound = Literal["circa", "before", "after"]
DateOrder = Literal["dmy", "mdy"]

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
_NUMERIC = re.compile(r"^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_SHORT_YEAR = re.compile(r"^((?:\d\d?([-/. ])(?:\d\d?|[^\W\d]+)\2|[^\W\d]+ \d\d?, ))(\d\d)(?![\d:])")
_NO_DATE = re.compile(
    r"n\.? ?d\.?|s\.? ?d\.?|undated|(?:date )?unknown|no date|n/a|\?+|-+|0000[0:\-T ]*", re.I
)
_BOUNDS: dict[Bound, re.Pattern[str]] = {
    "circa": re.compile(
        r"^(?:circa|ca?\.?|about|around|approx\w*\.?|probably|~)(?![a-z]) ?|(?: ?\(?\?\)?|~| ca?\.)$", re.I
    ),
    "before": re.compile(r"^(?:before |pre[- ])", re.I),
    "after": re.compile(r"^(?:after |post[- ])", re.I),
}
_DECADE = re.compile(r"(?:the )?(?:(?:early|mid|late)[- ])?([12]\d\d)(?:0['’]?s|[-xu?]\??)", re.I)
_CENTURY = re.compile(r"(?:(?:early|mid|late)[- ])?(1[89]|2[01])(?:th|st) century", re.I)
_RANGE = re.compile(r" ?[-–—/] ?| (?:to|and|or) ", re.I)
_DAYS = re.compile(r"(?<![\d:/.-])(\d\d?) ?[-–] ?(\d\d?)(?= [^\W\d]|, \d{4})")
# How far a window reaches back and forth from a date that is only a bound, in years.
_REACH: dict[Bound | None, tuple[int, int]] = {
    None: (0, 0),
    "circa": (2, 2),
    "before": (10, 0),
    "after": (0, 10),
}


class UnclearOrder(ValueError):
    """Day and month could be swapped."""


@dataclass(frozen=True)
class Taken:
    moment: datetime
    precision: Precision
    offset_minutes: int | None = None
    until: "Taken | None" = None  # The last day, month or year of a range.
    bound: Bound | None = None
    doubt: str | None = None  # Why it may not be the day of the shot. Such a date is never printed.

    @property
    def time(self) -> float:
        """Seconds on the wall clock since 1970; the machine's zone plays no part."""
        return (self.moment - _EPOCH).total_seconds()

    @property
    def is_vague(self) -> bool:
        return self.precision in ("month", "year") or bool(self.until or self.bound)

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
        """Seven days around the shot, or all of a month, a year or a range with the same margins."""
        end = (self.end - _EPOCH).total_seconds() if self.is_vague else self.time
        exact = self.bound == "circa" and self.precision != "year"
        back, forth = (30 * DAY if exact else 365 * DAY * years for years in _REACH[self.bound])
        return self.time - back - HALF_WINDOW, end + forth + HALF_WINDOW

    def __str__(self) -> str:
        text = self.moment.isoformat()[: {"second": 19, "day": 10, "month": 7, "year": 4}[self.precision]]
        text += "s" if self.is_decade else f"/{self.until}" if self.until else ""
        return f"{self.bound} {text}" if self.bound else text


def says_undated(text: str) -> bool:
    """Whether a catalogue says in so many words that it has no date."""
    return bool(_NO_DATE.fullmatch(text.strip(" []")))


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
    typed = " ".join(text[: 2 * _LONGEST].replace("[", "").replace("]", "").split())
    if _ISO.fullmatch(typed):
        return _single(typed, order, century)
    for bound, words in _BOUNDS.items():
        if (bare := words.sub("", typed)) != typed and bare and not _DECADE.fullmatch(typed):
            return replace(parse_taken(bare, order, century), bound=bound)
    for first, last in _ends(re.sub(r"^(?:between|from) ", "", typed, flags=re.I)):
        with suppress(ValueError):
            start, end = (
                _period(one) or _single(_BOUNDS["circa"].sub("", one), order, None) for one in (first, last)
            )
            if start.time <= end.time and "second" not in (start.precision, end.precision):
                return start if start == end else replace(start, until=end.until or end)
    return _period(typed) or _single(typed, order, century)


def _period(typed: str) -> Taken | None:
    if found := _DECADE.fullmatch(typed):
        return replace(_year(int(found[1]) * 10), until=_year(int(found[1]) * 10 + 9))
    if found := _CENTURY.fullmatch(typed):
        return replace(_year(int(found[1]) * 100 - 100), until=_year(int(found[1]) * 100 - 1))
    return None


def _year(year: int) -> Taken:
    return Taken(datetime(year, 1, 1), "year")


def _ends(typed: str) -> Iterator[tuple[str, str]]:
    """The ways to read a text as a range, each end with a year of its own."""
    if _DAYS.search(typed) and re.search(r"[^\W\d]{3}", typed):  # "6-8 June 1944"
        yield _DAYS.sub(r"\1", typed, count=1), _DAYS.sub(r"\2", typed, count=1)
    for dash in _RANGE.finditer(typed):
        first, last = typed[: dash.start()], typed[dash.end() :]
        years = [re.findall(r"(?<!\d)\d{4}(?!\d)", one) for one in (first, last)]
        if len(years[0]) == len(years[1]) == 1:
            yield first, last
        elif re.fullmatch(r"\d{4}", first) and re.fullmatch(r"\d\d", last) and int(last) > 12:
            yield first, first[:2] + last
        elif len(years[1]) == 1 and all(
            re.match(r"(?:\d\d? )?[^\W\d]{3,}(?: |$)", one) for one in (first, last)
        ):
            yield from [] if years[0] else [(f"{first} {years[1][0]}", last)]  # "June-July 1944"


def _single(text: str, order: DateOrder | None, century: int | None) -> Taken:
    if short := _SHORT_YEAR.match(text):
        if century is None:
            raise ValueError(
                f"{text[:_LONGEST]!r} has no four-digit year; write it as 2024-05-31, or give --century"
            )
        text = f"{short[1]}{century}{text[short.start(3) :]}"
    typed = _EXIF_DATE.sub(lambda date: "-".join(filter(None, date.groups())), text.strip())
    # Catalogues pad what they do not know with zeros.
    typed = _ZEROS.sub(r"\1", typed)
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
        raise UnclearOrder(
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
