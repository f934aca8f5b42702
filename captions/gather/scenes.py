"""Groups frames into scenes by their time and look. One caption tells most of what a scene's others need."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cutline.core.dates import DAY

# The longest time between two frames of a scene, in seconds, and the least likeness by SigLIP at that time.
_THRESHOLDS = ((30, 0.6), (180, 0.72), (600, 0.85), (3_600, 0.9))
_ASSUMED_LIKENESS = 0.75  # The likeness that is assumed without a look. Equal keywords raise it.
_MOST_COMPARED = 30  # A frame is held against so many scenes, and so many frames of each.


@dataclass(frozen=True, eq=False)
class SceneFrame:
    """A frame to be grouped into a scene. `has_clock` says that its time is known to the second."""

    key: str
    time: float
    has_clock: bool
    tags: frozenset[str]
    embedding: NDArray[np.float32] | None


def is_same_scene(seconds: float, similarity: float | None) -> bool:
    """Whether two frames are close and similar enough. With infinite `seconds`, similarity alone decides."""
    likeness = _ASSUMED_LIKENESS if similarity is None else similarity
    return any(seconds <= reach and likeness >= least for reach, least in _THRESHOLDS) or (
        math.isinf(seconds) and likeness >= _THRESHOLDS[-1][1]
    )


def are_one_scene(one: SceneFrame, other: SceneFrame) -> bool:
    seconds = abs(one.time - other.time)
    if seconds > DAY:
        return False
    is_timed = one.has_clock and other.has_clock
    if one.embedding is None or other.embedding is None:
        same = one.tags == other.tags and bool(one.tags)
        return (same and not is_timed) or (
            is_timed and is_same_scene(seconds, _THRESHOLDS[2][1] if same else None)
        )
    return is_same_scene(seconds if is_timed else math.inf, likeness_of(one, other))


def likeness_of(one: SceneFrame, other: SceneFrame) -> float:
    if one.embedding is None or other.embedding is None:
        return _ASSUMED_LIKENESS * len(one.tags & other.tags) / (len(one.tags | other.tags) or 1)
    return float(one.embedding @ other.embedding)


def scenes_of(frames: Sequence[SceneFrame]) -> list[list[SceneFrame]]:
    """Group frames into scenes, in time order. Each joins the recent scene with the frame most like it."""
    scenes: list[list[SceneFrame]] = []
    recent: list[list[SceneFrame]] = []
    for frame in sorted(frames, key=lambda one: (one.time, one.key)):
        matching = [
            (likeness_of(frame, one), at)
            for at, scene in enumerate(recent)
            for one in scene[-_MOST_COMPARED:]
            if are_one_scene(frame, one)
        ]
        scene = recent.pop(max(matching)[1]) if matching else []
        scenes += [] if scene else [scene]
        scene.append(frame)
        recent = [*recent[-_MOST_COMPARED:], scene]
    return scenes


def most_typical(frames: Sequence[SceneFrame]) -> SceneFrame:
    """The frame that is most like the others, or the earliest of equals."""
    sample = frames[:: len(frames) // _MOST_COMPARED + 1]
    return max(frames, key=lambda one: round(sum(likeness_of(one, other) for other in sample), 4))
