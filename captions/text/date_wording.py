"""Find the dates in a caption, and write a photo's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from cutline.core.dates import OPEN_ENDS, Taken
from cutline.models.text.lexicon import MONTHS, SEASONS, WEEKDAYS

STAND_IN_DATE = "May 1, 2000"  # Holds a date's place in a sentence until the photo's own is written.
_MONTH = rf"(?:{'|'.join(MONTHS)}|(?:Sept|{'|'.join(month[:3] for month in MONTHS)})\b\.?)"
_WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)})"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?(?:\s?[-–]\s?[0-3]?\d)?(?!\d)"
_YEAR = r"(?:1[5-9]|20)\d\d(?!\d)"
_BARE = rf"""
    (?:{_WEEKDAY}(?:\ (?:morning|afternoon|evening|night))?,?\ )?
    (?: {_MONTH}\ ?{_DAY}(?:,?\ ?{_YEAR})?
      | {_DAY}\ ?(?:of\ )?{_MONTH}(?:,?\ ?{_YEAR})?
      | {_MONTH},?\ (?:of\ )?{_YEAR}
      | \d{{1,4}}[-/]\d\d?[-/]\d{{1,4}} | \d\d?\.\d\d?\.\d{{2,4}} )
  | {_WEEKDAY}(?:\ (?:morning|afternoon|evening|night))?
  | (?:(?i:{"|".join(sorted(SEASONS))})\ (?:of\ )?)?{_YEAR}(?:['’]?s|\s?[-–/]\s?\d{{2,4}})?
  | (?!May\b){_MONTH} | (?<=[a-z]\ )May
  | (?i:today|tonight|yesterday|tomorrow)
  | (?i:(?:this|last|next)\ (?:morning|afternoon|evening|night|week|weekend|month|year))
"""
DATE = re.compile(
    rf"""(?<![\w-])(?P<lead>(?i:on|in|of|from|for|during|since|by|until|between|around|circa|dated)\ )?
    (?:(?i:early|earlier|late|later|mid)[\ -])?(?P<date>{_BARE})
    (?:\ (?:and|to|through)\ (?:{_BARE}))?(?![\w-])""",
    re.VERBOSE,
)
CLOCK = re.compile(
    r"(?:,? (?:at|around|after|before|by|until) (?:about |approximately )?|,? )?\(?(?<![\w:.])"
    r"(?:\d\d?(?:[:.]\d\d){0,3} ?[ap]\.?m\b\.?"
    r"|\d\d?(?::\d\d+){1,3}(?:\.\d+)?(?: ?[ap]\.?m\b\.?)?|noon|midnight)"
    r"(?:,? \(?(?:[A-Z]{1,2}[DS]T|GMT|UTC|(?:local|\w+ (?:daylight|standard|mean|summer)) time)\)?)?"
    r"(?:(?<=T)\))?",
    re.IGNORECASE,
)
_AP_MONTHS = {1: "Jan.", 2: "Feb.", 8: "Aug.", 9: "Sept.", 10: "Oct.", 11: "Nov.", 12: "Dec."}


@dataclass(frozen=True)
class DateStyle:
    weekday: bool = False
    day_first: bool = False
    short_month: bool = False
    undotted: bool = False  # "Sep", and not "Sept.".
    ordinal: bool = False
    has_preposition: bool = False  # "On", and not a comma.

    @classmethod
    def of(cls, *written: str) -> "DateStyle":
        """The style of most of the dates that somebody wrote."""
        worded = [text for text in written if re.search(_MONTH, text)]
        days = [text for text in worded if re.search(r"(?<!\d)\d\d?(?!\d)", text)]
        short = [text for text in worded if not any(month in text for month in MONTHS)]
        # AP does not shorten March to July, so these months show nothing.
        telling = [text for text in worded if not any(month in text for month in MONTHS[2:7])]

        def most(pattern: str, texts: Sequence[str]) -> bool:
            return 2 * sum(bool(re.search(pattern, text)) for text in texts) > len(texts)

        return cls(
            weekday=most(_WEEKDAY, days),
            day_first=most(rf"\d(?:st|nd|rd|th)? ?(?:of )?{_MONTH}", days),
            short_month=2 * len(short) > len(telling),
            undotted=2 * len(short) > len(telling) and not most(r"[a-z]\.", short),
            ordinal=most(r"\d(?:st|nd|rd|th)", days),
            has_preposition=most(r"(?i)^(?:on|in) ", written),
        )

    @property
    def example(self) -> str:
        """A date that shows all of this style."""
        return "on " * self.has_preposition + write_date(Taken(datetime(2000, 1, 3), "day"), self)


AP = DateStyle(weekday=True, short_month=True)


def write_date(taken: Taken, style: DateStyle) -> str:
    """Write the date in this style, to its known precision."""
    if taken.bound in OPEN_ENDS:
        return write_date(replace(taken, bound=None), style) + OPEN_ENDS[taken.bound]
    if taken.period:
        return taken.period
    if taken.is_decade:
        return f"the {taken.moment.year}s"
    if taken.until:
        ends = (replace(taken, until=None), taken.until)
        return " and ".join(write_date(end, replace(style, weekday=False)) for end in ends)
    moment = taken.moment
    month = MONTHS[moment.month - 1]
    if taken.precision in ("month", "year"):
        return f"{month} {moment.year}" if taken.precision == "month" else str(moment.year)
    if style.short_month:
        month = month[:3] if style.undotted else _AP_MONTHS.get(moment.month, month)
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(moment.day % 10 * (moment.day // 10 != 1), "th")
    day = f"{moment.day}{suffix * style.ordinal}"
    date = f"{day} {month} {moment.year}" if style.day_first else f"{month} {day}, {moment.year}"
    return f"{WEEKDAYS[moment.weekday()]}, {date}" if style.weekday else date


def lead_in(taken: Taken) -> str:
    """The preposition before a date."""
    if taken.bound in OPEN_ENDS:
        return lead_in(replace(taken, bound=None))
    if taken.is_range:
        return "between about " if taken.bound else "between "
    if taken.bound:
        return "around " if taken.bound == "circa" else f"{taken.bound} "
    return "in " if taken.is_vague else "on "


def matches_date(written: str, taken: Taken | None, days: int = 1) -> bool:
    """Whether a written date is that of the photo, give or take the day that a time zone makes."""
    numbers = [int(number) for number in re.findall(r"\d+", written)]
    if taken is None or not is_full_date(written) or taken.moment.year not in numbers:
        return False
    months = {month[:3] for month in re.findall(_MONTH, written)}

    def matches(day: datetime) -> bool:
        if not months:
            return matches_figures(numbers[:3], day)
        return MONTHS[day.month - 1][:3] in months and (len(numbers) == 1 or day.day in numbers)

    return taken.is_vague or any(matches(taken.moment + timedelta(shift)) for shift in range(-days, days + 1))


def matches_figures(numbers: Sequence[int], moment: datetime) -> bool:
    """Whether three numbers give this day, in one of the orders in which dates are written."""
    year, month, day = moment.year, moment.month, moment.day
    return tuple(numbers) in ((year, month, day), (day, month, year), (month, day, year))


def is_full_date(written: str) -> bool:
    return bool(re.search(_YEAR, written) and re.search(rf"{_MONTH}|\d[-/.]\d\d?[-/.]\d", written))
