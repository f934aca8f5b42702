"""The number that each person in a picture wears. One on a scoreboard or a sign is on nobody."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from cutline.captions.recognition.number_lookup import NumberLookup, NumberMatch, plain_code
from cutline.captions.recognition.prominence import is_softer, ranked
from cutline.core.boxes import Box
from cutline.models.detection.detections import DetectedPerson, TextLine

_LEAST_SURENESS = 0.6
_SURE = 0.97
_BIB_FALL, _SHIRT_FALL = 6, 16  # How fast the chance falls below that. Cloth bends one digit into another.
_SMALLER = 0.7  # Text this much smaller than another number on the same person is a sponsor's or a date.
_ASIDE = 0.3
_SLEEVE = 0.05  # A shirt's number may lie this much further from the body's middle than a bib.
_CUT = 0.015
_EDGE = 0.004
_YEARS = range(-1, 12)  # Event shirts give the year, and old ones are still worn.
_UNSURE, _LIKELY = 0.4, 0.75
_FAR = 0.3  # Of the subject's prominence. A number in focus is legible from further off than a face.


@dataclass(frozen=True)
class WornNumber:
    figure: DetectedPerson
    line: TextLine
    reading: NumberMatch
    chance: float
    doubt: str | None


def worn_numbers(
    lines: Sequence[TextLine], figures: Sequence[DetectedPerson], listed: NumberLookup, year: int | None
) -> list[WornNumber]:
    """The listed numbers that people wear, except those in the background. `year` is the photo's."""
    years = {str((year or date.today().year) - back) for back in _YEARS}
    on: dict[DetectedPerson, list[TextLine]] = {}
    for line in lines:
        numeric = plain_code(line.text) or listed.read(line.text)
        if numeric and line.sureness >= _LEAST_SURENESS and (figure := wearer(line, figures)):
            on.setdefault(figure, []).append(line)
    found = [one for figure, own in on.items() for one in _worn(figure, own, listed, years)]
    shares = ranked(figures)
    sharpest = min((line.blur for own in on.values() for line in own), default=0)
    return [
        one
        for one in found
        if not is_softer(one.line.blur, sharpest)
        and shares[one.figure] >= _FAR
        and (shares[one.figure] == 1 or not is_softer(one.line.blur, next(iter(shares)).blur))
    ]


def wearer(line: TextLine, figures: Sequence[DetectedPerson]) -> DetectedPerson | None:
    """The body on which the text sits best: below the head, above the knees, and of a size to be worn."""
    fits = {}
    for figure in figures:
        body, box = figure.box, line.box
        across, down = _place(box, body)
        inside = (min(box.right, body.right) - max(box.left, body.left)) / (box.width or 1)
        lowest = 1.0 if body.bottom > 0.97 else 0.8  # The frame may cut a body at the waist.
        share = box.height / body.height
        widest, largest = (0.38 + _SLEEVE, 0.65) if _is_short(line) else (0.38, 0.5)
        if inside >= 0.75 and across <= widest and 0.16 <= down <= lowest and 0.018 <= share <= largest:
            fits[figure] = across + abs(down - 0.42) + 10 * max(0.045 - share, 0)
    return min(fits, key=fits.__getitem__, default=None)


def _is_short(line: TextLine) -> bool:
    return len(line.text) <= 2


def _place(text: Box, body: Box) -> tuple[float, float]:
    """The text's distance from the body's middle and from its top, as shares of the body's size.

    The first is halved towards an edge that cuts the body, since the true middle may lie further that way.
    """
    across = (text.x - body.x) / body.width
    cut = body.left < _CUT if across < 0 else body.right > 1 - _CUT
    return abs(across) / (2 if cut else 1), (text.y - body.top) / body.height


def _is_aside(line: TextLine, body: Box) -> bool:
    """Whether text lies so far to one side of a person's box that it may be on something beside them."""
    across, down = _place(line.box, body)
    across -= _SLEEVE * _is_short(line)
    shapeless = body.top < _CUT and body.bottom > 1 - _CUT and (body.left < _CUT or body.right > 1 - _CUT)
    return across > (_ASIDE / 2 if shapeless else _ASIDE - 0.1 * (down > 0.7))


def _worn(
    figure: DetectedPerson, lines: Sequence[TextLine], listed: NumberLookup, years: set[str]
) -> Iterator[WornNumber]:
    """Yield a person's number, or several bibs, since runners who overlap are often detected as one."""
    read = {line: reading for line in lines if (reading := listed.read(line.text))}
    bibs = [line for line in read if read[line].is_distinct and line.text not in years]
    central = [one for one in lines if not _is_aside(one, figure.box)]
    repeated = len({one.text for one in lines}) < len(lines)  # As on both sleeves.
    for column in _columns(bibs) or [central or list(lines)]:
        rivals = [one for one in lines if _is_over(one, column[0])] if bibs else column
        own = [one for one in column if one in read and not _is_outdone(one, rivals, years)]
        own.sort(key=lambda one: (one.text in years, -one.box.height))
        if not own:
            continue
        line = max(own, key=lambda one: read[one].code.endswith(read[own[0]].code) * len(read[one].code))
        reading = read[line]
        others = any(read[one].code not in reading.code and one.text not in years for one in own)
        cut = line.box.left < _EDGE or line.box.right > 1 - _EDGE
        beside, fall = (_LIKELY, _BIB_FALL) if bibs else (_UNSURE, _SHIRT_FALL)
        faults = {
            "it may be on something beside the person": 1.0 if line in central or repeated else beside,
            "it may be a year": _UNSURE if line.text in years else 1.0,
            "the frame may have cut it": _UNSURE if cut and reading.is_part else 1.0,
            "another number is on the same person": _UNSURE if others else 1.0,
            "it is hard to read": 1 - reading.crowding * (1 - min(1.0, line.sureness / _SURE) ** fall),
            "a part of it may be hidden": reading.chance,
        }
        worst = min(faults, key=faults.__getitem__)
        yield WornNumber(
            figure, line, reading, 0.98 * math.prod(faults.values()), worst if faults[worst] < 0.95 else None
        )


def _columns(bibs: Sequence[TextLine]) -> list[list[TextLine]]:
    """Group the bibs that are one above the other, and so on one person."""
    columns: list[list[TextLine]] = []
    for bib in bibs:
        if column := next((one for one in columns if _is_over(bib, one[0])), None):
            column.append(bib)
        else:
            columns.append([bib])
    return columns


def _is_over(one: TextLine, other: TextLine) -> bool:
    return abs(one.box.x - other.box.x) < max(one.box.width, other.box.width) / 2


def _is_outdone(line: TextLine, rivals: Sequence[TextLine], years: set[str]) -> bool:
    """Whether a larger number is the person's own. A shirt's print of "23" does not outdo a long bib."""
    return any(
        line.box.height < _SMALLER * one.box.height
        and one.text not in years
        and (len(one.text) >= len(line.text) - 1 or line.text in years)
        for one in rivals
    )
