"""The text lines, people and faces that are detected in a picture. None has a name yet."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cutline.core.boxes import Box


@dataclass(frozen=True)
class TextLine:
    """A line of text. `sureness` is that of its least certain character."""

    text: str
    box: Box
    sureness: float
    blur: float


@dataclass(frozen=True)
class DetectedPerson:
    """A person's whole body. `size` is its longer side, as a share of the picture's."""

    box: Box
    size: float
    blur: float
    colours: tuple[float, ...]  # Of the shirt.


@dataclass(frozen=True)
class Face:
    """A face. `pixels` is its width in the file. A tiny or forgotten face has no vector."""

    box: Box
    pixels: int
    vector: NDArray[np.float32] | None = field(default=None, compare=False)
    turn: float = 0.0  # About 0.1 for a full face, and 0.6 for a profile.
