"""The number that each person in a picture wears. One on a scoreboard or a sign is on nobody."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cutline.captions.see.prominence import is_background, is_softer
from cutline.captions.see.start_list import Reading, StartList, plain_code
from cutline.core.boxes import Box
from cutline.models.reading.findings import Figure, Line

_LEAST_SURENESS = 0.6
_SURE = 0.95
_SMALLER = 0.7  # Text this much lower than another number on the same person is a sponsor's or a date.
_ASIDE = 0.3
_EDGE = 0.004
_YEARS = range(-1, 3)  # Event shirts give the year, and last year's are still worn.
_UNSURE = 0.4


@dataclass(frozen=True)
class Worn:
    figure: Figure
    line: Line
    reading: Reading
    chance: float
    doubt: str | None


def worn_numbers(
    lines: Sequence[Line], figures: Sequence[Figure], listed: StartList, year: int | None
) -> list[Worn]:
    """At most one for each person, and none for those in the background."""
    on: dict[Figure, list[Line]] = {}
    for line in lines:
        numeric = plain_code(line.text) or listed.read(line.text)
        if numeric and line.sureness >= _LEAST_SURENESS and (figure := wearer(line, figures)):
            on.setdefault(figure, []).append(line)
    found = [one for figure, own in on.items() for one in _worn(figure, own, listed, year)]
    sharpest = min((line.blur for own in on.values() for line in own), default=0)
    return [
        one
        for one in found
        if not (is_background(one.figure, figures, one.line.blur) or is_softer(one.line.blur, sharpest))
    ]


def wearer(line: Line, figures: Sequence[Figure]) -> Figure | None:
    """The body on which the text sits best: below the head, above the knees, and of a size to be worn."""
    fits = {}
    for figure in figures:
        body, box = figure.box, line.box
        across, down = _place(box, body)
        inside = (min(box.right, body.right) - max(box.left, body.left)) / (box.width or 1)
        lowest = 1.0 if body.bottom > 0.97 else 0.8  # The frame may cut a body at the waist.
        share = box.height / body.height
        if inside >= 0.75 and across <= 0.38 and 0.16 <= down <= lowest and 0.018 <= share <= 0.5:
            fits[figure] = across + abs(down - 0.42) + 10 * max(0.045 - share, 0)
    return min(fits, key=fits.__getitem__, default=None)


def _place(text: Box, body: Box) -> tuple[float, float]:
    """How far it is from the body's middle line and from its top, as shares of the body."""
    return abs(text.x - body.x) / body.width, (text.y - body.top) / body.height


def _is_aside(text: Box, body: Box) -> bool:
    """A body is no rectangle, so its box holds some of what is beside it. A cut body has no known middle."""
    across, down = _place(text, body)
    return across > _ASIDE - 0.1 * (down > 0.7) and body.left > _EDGE and body.right < 1 - _EDGE


def _worn(figure: Figure, lines: Sequence[Line], listed: StartList, year: int | None) -> Iterator[Worn]:
    years = {str(year - back) for back in _YEARS} if year else set()
    central = [one for one in lines if not _is_aside(one.box, figure.box)]
    repeated = len({one.text for one in lines}) < len(lines)  # As on both sleeves.
    lines = central or lines
    tallest = max((one.box.height for one in lines if one.text not in years), default=0)
    read = [
        (line, reading)
        for line in sorted(lines, key=lambda one: (one.text in years, -one.box.height))
        if line.box.height >= _SMALLER * tallest and (reading := listed.read(line.text))
    ]
    if not read:
        return
    line, reading = max(read, key=lambda pair: pair[1].code.endswith(read[0][1].code) * len(pair[1].code))
    others = {one.code for other, one in read if one.code not in reading.code and other.text not in years}
    cut = line.box.left < _EDGE or line.box.right > 1 - _EDGE
    faults = {
        "it may be on something beside the person": 1.0 if central or repeated else _UNSURE,
        "it may be a year": _UNSURE if line.text in years else 1.0,
        "the frame may have cut it": _UNSURE if cut and reading.is_part else 1.0,
        "another number is on the same person": _UNSURE if others else 1.0,
        "it is hard to read": min(1.0, line.sureness / _SURE) ** 4,
        "a part of it may be hidden": reading.chance,
    }
    chance = 0.98
    for factor in faults.values():
        chance *= factor
    worst = min(faults, key=faults.__getitem__)
    yield Worn(figure, line, reading, chance, worst if faults[worst] < 0.95 else None)
