"""Sorts the people in a picture into rows, each from left to right."""

from collections.abc import Mapping
from itertools import pairwise
from statistics import median
from typing import TypeVar

from cutline.core.boxes import Box

_Key = TypeVar("_Key")
_ROW_GAP = 0.8  # Of a face's height.
_ABOVE = 0.35  # Faces whose centres are this share of a width apart stand one above the other.


def rows_of(faces: Mapping[_Key, Box]) -> list[list[_Key]]:
    """The faces in rows, the front (lowest) row first, or [] if neither rows nor an order can be told.

    Rows must overlap sideways and have a clear gap between them, so a child beside its parents makes no row.
    """
    if not faces:
        return []
    height = median(box.height for box in faces.values())
    upward = sorted(faces, key=lambda key: -faces[key].y)
    levels = [[upward[0]]]
    for lower, upper in pairwise(upward):
        if faces[lower].y - faces[upper].y > _ROW_GAP * height:
            levels.append([])
        levels[-1].append(upper)
    levels = [sorted(level, key=lambda key: faces[key].x) for level in levels]
    line = sorted(faces, key=lambda key: faces[key].x)
    spans = [(faces[level[0]].left, faces[level[-1]].right) for level in levels if level[1:]]
    overlap = any(max(one[0], other[0]) < min(one[1], other[1]) for one, other in pairwise(spans))
    for rows in [levels] if overlap else [[line], levels]:
        pairs = [(faces[one], faces[other]) for row in rows for one, other in pairwise(row)]
        if all(other.x - one.x >= _ABOVE * min(one.width, other.width) for one, other in pairs):
            return rows
    return []
