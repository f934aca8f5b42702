"""Choose one reading for each number, by a vote among the OCR results of several crops."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cutline.models.detection.detections import TextLine

# What one crop alone is worth. Folds and stripes are often read as a single digit.
_ALONE, _DIGIT_ALONE = 0.95, 0.88
_AGREEING = 0.7  # Crops of one picture tend to make the same mistake.
_RIVAL = 0.1


def voted(lines: Sequence[TextLine]) -> Iterator[TextLine]:
    places: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda one: -one.box.width * one.box.height):
        if not (place := next((one for one in places if one[0].box.holds(line.box)), None)):
            places.append(place := [])
        place.append(replace(line, text=line.text.strip(" .,")))
    return map(_winner, places)


def _winner(readings: Sequence[TextLine]) -> TextLine:
    """The reading with the most votes. "2" is half a vote for "24", and none against it."""
    votes: dict[str, float] = defaultdict(float)
    for one in readings:
        votes[one.text] += one.sureness**4
    text = max(votes, key=lambda whole: votes[whole] + sum(votes[one] for one in votes if one in whole))
    best, *agreeing = sorted((one for one in readings if one.text == text), key=lambda one: -one.sureness)
    if agreeing:
        sureness = 1 - (1 - best.sureness) * math.prod(1 - _AGREEING * one.sureness for one in agreeing)
    else:
        sureness = best.sureness * (_ALONE if text[1:] else _DIGIT_ALONE)
    against = sum(votes[one] for one in votes if one not in text) / votes[text]
    return replace(best, sureness=round(max(sureness * (1 - _RIVAL * against), 0), 3))
