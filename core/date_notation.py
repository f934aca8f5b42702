"""Parse uncertain dates as archives write them: in words, with padding, or in EDTF (ISO 8601-2)."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

# "by" and "since" include the date itself.
Bound = Literal["circa", "by", "since", "before", "after"]

BOUNDS: dict[Bound, re.Pattern[str]] = {
    "by": re.compile(
        r"""^(?:\.\./?|/|[-–](?=\d{4}$)|(?:by|until|up\ to|not?\ (?:after|later\ than)|[io]n\ or\ before)\ )
        | \ or\ (?:earlier|before)$""",
        re.I | re.X,
    ),
    "since": re.compile(
        r"""^(?:since|not?\ (?:before|earlier\ than)|[io]n\ or\ after)\s
        | (?:/?\.\.|/|(?<=^\d{4})[-–]|\ or\ (?:later|after)|\ onwards?)$""",
        re.I | re.X,
    ),
    "before": re.compile(r"^(?:before |prior to |pre[- ])", re.I),
    "after": re.compile(r"^(?:after |post[- ])", re.I),
    "circa": re.compile(
        r"""^(?:circa|ca?\.?|about|around|approx\w*\.?|probably|possibly|~)(?![a-z])\ ?
        | (?:\ ?\(?\?\)?|[~%]|\ ca?\.|,?\ \(?(?:circa|approx\w*\.?)\)?)$
        | (?<!\w)[?~%](?=\d) | (?<=\d)[?~%](?=-\d\d(?!\d))""",
        re.I | re.X,
    ),
}

_UNKNOWN = r"00?|xx|uu|\?\??|--"
_NO_DATE = re.compile(
    r"""n\.?\ ?d\.?|s\.?\ ?d\.?|undated|(?:date\ )?unknown|no\ date|not\ dated|n/a|[0?:./\-T\ ]+
    | (?:xxxx|uuuu)(?:-\w\w){0,2}
    # A spreadsheet shows an empty cell's date as its day zero.
    | (?:0?1/0?0/1900|0?0[./]0?1[./]1900|1900-01-00|1899-12-30|12/30/1899|30[./]12[./]1899)
      (?:[T\ ][0:]+)?""",
    re.I | re.X,
)
# Exif leaves what it does not know blank, and keeps the colons.
_PADDED = re.compile(
    rf"""(?P<year>\d{{4}})(?P<mark>[-:/.]|(?=\d\d00$))(?P<month>\d\d|\dx|{_UNKNOWN}|(?<=:)\ ?)
    (?:(?P=mark)(?P<day>\d\d|\dx|{_UNKNOWN}|(?<=:)))?(?P<time>[T\ ][\d:.\ ]*(?:Z|[+-]\d\d:\d\d)?)?""",
    re.I | re.X,
)
_PADDED_FIRST = re.compile(rf"(?:{_UNKNOWN}|(\d\d?))([-/.])(?:{_UNKNOWN}|(\d\d?))\2(\d{{4}})", re.I)
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_RANGE = re.compile(r" ?[-–—/] ?| (?:to|and|or|through) ", re.I)
_DAYS = re.compile(r"(?<![\d:/.-])(\d\d?) ?[-–] ?(\d\d?)(?= [^\W\d]|, \d{4})")

# The years of a century that each of its parts may mean.
_PARTS = {
    "early": (0, 39),
    "mid": (30, 69),
    "late": (60, 99),
    "first half of the": (0, 50),
    "second half of the": (50, 99),
    "first quarter of the": (0, 25),
    "second quarter of the": (25, 50),
    "third quarter of the": (50, 75),
    "last quarter of the": (75, 99),
}
_SAME_WORDS = {
    "middle": "mid",
    "1st": "first",
    "2nd": "second",
    "3rd": "third",
    "4th": "last",
    "fourth": "last",
}
_PART = rf"(?:the )?(?:(?P<part>early|mid|middle|late|(?:{'|'.join(_SAME_WORDS)}|first|second|third|last) "
_PART += r"(?:half|quarter))(?:[- ]| of (?:the )?))?"
_ORDINALS = {"eighteenth": 18, "nineteenth": 19, "twentieth": 20, "twenty-first": 21}
_CENTURY = re.compile(
    rf"{_PART}(?:(?P<number>1[89]|2[01])(?:th|st)|(?P<word>{'|'.join(_ORDINALS)}))[- ]c(?:entury|ent\.?|\.)?"
    r"|(?P<digits>1[789]|20)(?:xx|uu|--|\?\?)\??",
    re.I,
)
_DECADE = re.compile(rf"{_PART}(?P<digits>[12]\d\d)(?:0['’]?s|[-xu?]\??|[xu](?:-\w\w){{1,2}})", re.I)
_PART_OF_MONTH = re.compile(r"(?:early|mid|late)[- ](?P<month>[^\W\d]{3,9}\.?,? \d{4})", re.I)
_SPACE = r"\ "
_SEASON = re.compile(
    rf"""{_PART.replace(" ", _SPACE)}
    (?:(?P<season>spring|summer|autumn|fall|winter)(?:,?\ |\ of\ ))?(?P<year>[12]\d{{3}})
    (?(season)(?:[-–/](?P<next>\d\d|\d{{4}}))?
    |(?(part)|(?:,?\ |-)(?P<after>spring|summer|autumn|fall|winter)))""",
    re.I | re.X,
)
# EDTF's seasons are 21 to 32, and its quarters and other parts of a year go on to 41.
_CODED = re.compile(r"([12]\d{3})-(2[1-9]|3\d|4[01])")
_SEASONS = ("spring", "summer", "autumn", "winter")
_LIKELY_RANGE = 15  # Years. "1920-21" is two years, and "2001-21" a spring.


class Period(NamedTuple):
    """A range of whole years. `words` is its name, where that reads better than the years."""

    first: int
    last: int
    words: str | None = None


def says_undated(text: str) -> bool:
    """Whether a date field says that there is no date, as "n.d." does, or has only padding."""
    return bool(_NO_DATE.fullmatch(text.strip(" []")))


def unpadded(typed: str) -> str:
    """A date without the zeros, blanks or Xs of an unknown month, day or time, or a month's "early"."""
    if found := _PART_OF_MONTH.fullmatch(typed):
        return found["month"]
    if found := _PADDED.fullmatch(typed):
        month, day = (bool(re.fullmatch(r"(?!00)\d\d", found[part] or "")) for part in ("month", "day"))
        if not month:
            return found["year"]
        if found["day"] is not None and not day:
            return f"{found['year']}-{found['month']}"
        if found["time"] and not found["time"][1:2].isdigit():
            return typed[: found.start("time")]
    elif (found := _PADDED_FIRST.fullmatch(typed)) and not (found[1] and found[3]):
        number = int(found[1] or found[3] or 0)
        return f"{found[4]}-{number:02}" if 0 < number <= 12 else found[4]
    return typed


def period_in(typed: str) -> Period | None:
    """Parse a decade, century, season or part of a year. A season spans its year, as hemispheres differ."""
    if found := _DECADE.fullmatch(typed):
        return Period(int(found["digits"]) * 10, int(found["digits"]) * 10 + 9)
    if found := _CENTURY.fullmatch(typed):
        number = int(
            found["number"] or _ORDINALS.get((found["word"] or "").lower()) or int(found["digits"]) + 1
        )
        part = " ".join(_SAME_WORDS.get(word, word) for word in (found["part"] or "").lower().split())
        part = next((one for one in _PARTS if one.removesuffix(" of the") == part), "")
        first, last = (100 * (number - 1) + year for year in _PARTS.get(part, (0, 99)))
        lead = "mid-" if part == "mid" else f"{part} ".lstrip()
        return Period(first, last, f"the {lead}{number}{'st' if number == 21 else 'th'} century")
    if found := _CODED.fullmatch(typed):
        year, code = int(found[1]), int(found[2])
        if 0 < code - year % 100 <= (_LIKELY_RANGE if code <= 24 else 100):
            return None
        return Period(year, year, f"the {_SEASONS[(code - 21) % 4]} of {year}" if code <= 32 else None)
    if found := _SEASON.fullmatch(typed):
        year, season = int(found["year"]), (found["season"] or found["after"] or "").lower()
        if not found["next"]:
            return Period(year, year, f"the {season} of {year}" if season else None)
        if str(year + 1).endswith(found["next"]):
            return Period(year, year + 1, f"the {season} of {year}-{found['next'][-2:]}")
    return None


def range_ends(typed: str) -> Iterator[tuple[str, str]]:
    """Yield each way to split a range or a list of dates into its first and last, each with its year."""
    typed = re.sub(r"^(?:between|from) ", "", typed, flags=re.I)
    listed = [one.strip() for one in re.split(r"[,;]|\.\.", typed)]
    if listed[1:] and all(len(_YEAR.findall(one)) == 1 for one in listed):
        listed.sort(key=lambda one: (_YEAR.findall(one), one))
        yield listed[0], listed[-1]
    if _DAYS.search(typed) and re.search(r"[^\W\d]{3}", typed):  # "6-8 June 1944"
        yield _DAYS.sub(r"\1", typed, count=1), _DAYS.sub(r"\2", typed, count=1)
    for dash in sorted(_RANGE.finditer(typed), key=lambda dash: dash[0] == "-"):  # "1944-06/1945"
        first, last = typed[: dash.start()], typed[dash.end() :]
        years = [_YEAR.findall(one) for one in (first, last)]
        if all(len(year) == 1 or period_in(one) for year, one in zip(years, (first, last), strict=True)):
            yield first, last
        elif _CENTURY.fullmatch(last) and _CENTURY.fullmatch(f"{first} century"):  # "19th-20th century"
            yield f"{first} century", last
        elif re.fullmatch(r"\d{4}", first) and re.fullmatch(r"\d\d", last) and int(last) > 12:
            yield first, first[:2] + last
        elif len(years[1]) == 1 and all(
            re.match(r"(?:\d\d? )?[^\W\d]{3,}(?: |$)", one) for one in (first, last)
        ):
            yield from [] if years[0] else [(f"{first} {years[1][0]}", last)]  # "June-July 1944"
