"""The words by which a caption says where its people stand."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

_FROM = (
    r"(?:from (?:the )?{0}(?:[ -]to[ -]{1})?(?![ -](?:field|wing|back|cent(?:er|re)|side|bank|of|hand)\b)"
    r"|{0}[ -]to[ -]{1}|{2} ?(?:-|–|to) ?{3}\b\.?)"
)
_LEFT, _RIGHT = (
    _FROM.format(one, other, one[0], other[0]) for one, other in (("left", "right"), ("right", "left"))
)
_WAY = re.compile(rf"(?i)(?<![\w-])(?:(?P<left>{_LEFT})|{_RIGHT})(?![\w-])")
# With its punctuation, and the words that lead up to it.
LIST_MARKER = re.compile(
    rf"(?i)(?P<before>^\(?|, |: | \(| )(?:(?:pictured|shown|seen|standing|seated),? )?"
    rf"(?P<words>{_LEFT}|{_RIGHT})(?![\w-])(?P<after>\)?[,:]?)"
)
SIDE_MARKER = re.compile(
    r"(?i)(?:, (?:at |on (?:the )?)?(left|right|cent(?:er|re)|middle)(?:,|(?=[;.]|$))"
    r"| \((left|right|cent(?:er|re)|middle|[lrc])\))"
)
# A caption that has these does not list its people in one line.
OTHER_PLACES = re.compile(
    r"(?i)\b(?:rows?|front|back|rear|seated|kneeling|clockwise|not (?:pictured|shown|seen))\b"
)


@dataclass(frozen=True)
class ListStyle:
    """How a desk writes "from left". `place` is "before", "first" or "after". `pair` is for two people."""

    marker: str = "from left, "
    place: str = "before"
    pair: str | None = None


def direction(text: str) -> int:
    """1 for a list from the left, -1 for one from the right, and 0 if the text says neither."""
    found = _WAY.search(text)
    return 0 if not found else 1 if found["left"] else -1


def list_style(leads: Iterable[tuple[str, list[int]]]) -> ListStyle:
    """The commonest list style in these captions, each with the offsets where its people's names end."""
    forms: Counter[tuple[str, str]] = Counter()
    pairs: Counter[str] = Counter()
    for lead, ends in leads:
        found = LIST_MARKER.search(lead)
        if found and ends[1:] and direction(lead) == 1:
            words, behind = found["words"], sum(end <= found.start() for end in ends)
            words = words.lower() if len(words) > 7 else words
            bracketed = "(" in found["before"]
            if not behind:
                forms[f"({words}) " if bracketed else f"{words}{found['after'] or ','} ", "before"] += 1
            else:
                forms[f" ({words})" if bracketed else f", {words},", "first" if behind == 1 else "after"] += 1
        elif len(ends) == 2 and (side := SIDE_MARKER.match(lead, ends[0])) and re.search(r"(?i)\bl", side[0]):
            pairs[side[0]] += 1
    usual = ListStyle()
    marker, place = max(forms, key=forms.__getitem__, default=(usual.marker, usual.place))
    return ListStyle(marker, place, max(pairs, key=pairs.__getitem__, default=None))
