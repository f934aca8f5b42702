"""What a photo's own record puts in a template's gaps: its date, its place and its credit."""

import re
from collections.abc import Mapping
from pathlib import PurePath

from cutline.captions.text.date_wording import AP, write_date
from cutline.core.dates import Taken
from cutline.core.records import Post
from cutline.core.spelling import squash
from cutline.ingest.text.placeholders import Gap
from cutline.models.text.lexicon import MONTHS, WEEKDAYS

_LONGEST_CREDIT = 80
# Photo Mechanic's shorter names. Its variables for the IPTC date begin with "iptc", and mean the same here.
_SHORT = {"mnap": "monthnameap", "mnam": "monthname", "mn3": "monthname3", "mn0": "month0", "mn": "month"}
_SHORT |= {
    "yr4": "year4",
    "yr2": "year2",
    "year": "year4",
    "dayofweek": "dow",
    "file": "filename",
    "fbas": "filenamebase",
}


def credit_of(post: Post) -> str | None:
    """The batch's credit, or else the photo's unless it is a note like "(Credit too long, see caption)"."""
    credit = post.credit or ""
    is_note = len(credit) > _LONGEST_CREDIT or re.search(r"(?i)\b(?:see|in) (?:the )?caption\b", credit)
    return post.batch.credit or (None if is_note else post.credit)


def record_values(post: Post, taken: Taken | None) -> dict[str, str]:
    """The photo's values, by gap field or variable name. `taken` is the date, if it may be printed."""
    file = PurePath(post.image or "")
    values = {
        "photographer": post.creator,
        "credit": credit_of(post),
        "copyright": post.license,
        "headline": post.title,
    }
    values |= {"country": post.country, "filename": file.name, "filenamebase": file.stem}
    return {name: value for name, value in values.items() if value} | _date_values(taken)


def value_of(gap: Gap, values: Mapping[str, str]) -> str | None:
    """A gap's value, in the letter case ({city:UC}) or the slice ({monthname:0,3}) that it asks for."""
    name, *changes = gap.text.strip("{}<>[]").split(":")
    key = squash(name).removeprefix("iptc")
    if (value := values.get(gap.field or _SHORT.get(key, key))) is None:
        return None
    for change in (one.strip() for one in changes if gap.form == "variable"):
        if part := re.fullmatch(r"(-?\d+)(?:,(\d+))?", change):
            value = value[int(part[1]) :][: int(part[2]) if part[2] else None]
        else:
            value = {"UC": value.upper(), "LC": value.lower(), "PC": value.title()}.get(change.upper(), value)
    return value


def _date_values(taken: Taken | None) -> dict[str, str]:
    if not taken or taken.until or taken.period or taken.bound or taken.is_decade:
        return {}
    moment, month = taken.moment, MONTHS[taken.moment.month - 1]
    values = {"year4": str(moment.year), "year2": f"{moment:%y}"}
    if taken.precision != "year":
        short = write_date(Taken(moment, "day"), AP).split()[1]
        values |= {"monthname": month, "monthnameap": short, "monthname3": month[:3]}
        values |= {"month": str(moment.month), "month0": f"{moment:%m}"}
    if not taken.is_vague:
        weekday = WEEKDAYS[moment.weekday()]
        values |= {"day": str(moment.day), "day0": f"{moment:%d}", "dow": weekday, "dow3": weekday[:3]}
        values |= {"datesort": f"{moment:%Y%m%d}"}
    return values
