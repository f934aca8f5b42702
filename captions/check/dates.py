"""Whether a date in a draft is the photo's own, and no more exact than it is known."""

import re

from cutline.captions.brief.brief import Brief
from cutline.captions.text.date_wording import matches_figures
from cutline.core.spelling import words
from cutline.models.text.lexicon import MONTHS, WEEKDAYS

_FILLERS = {"of", "morning", "afternoon", "evening", "night"}


def is_own_date(written: str, brief: Brief) -> bool:
    """Whether a date, given without its preposition, is the photo's. Always false for an estimated date."""
    taken = brief.taken
    if taken is None or taken.bound or taken.until or taken.period:
        return False
    moment, has_day = taken.moment, taken.precision in ("second", "day")
    parts = [
        re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "", one).lstrip("0")
        for one in words(written)
        if one not in _FILLERS
    ]
    if len(parts) == 3 and all(map(str.isdigit, parts)):
        return has_day and matches_figures(list(map(int, parts)), moment)
    month = MONTHS[moment.month - 1].lower()
    known = {str(moment.year)}
    known |= {month, month[:3], month[:4]} if taken.precision != "year" else set()
    known |= {str(moment.day), WEEKDAYS[moment.weekday()].lower()} if has_day else set()
    return bool(parts) and known.issuperset(parts)
