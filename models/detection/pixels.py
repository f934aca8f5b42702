"""Crop a part of a picture, and measure its blur and its colours."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from cutline.core.boxes import Box

_SIDE = 1_024  # Blur is measured in the pixels of a picture of this size.
_REBLUR = 1.5
_MOST_BLUR = 10.0
_HUES = 12
_GREYS = (0.1, 0.5, 0.9)
_PATCH = 32


def cut_out(picture: Image.Image, box: Box, scale: float) -> Image.Image:
    box, (width, height) = box.clipped(), picture.size
    size = (max(round(box.width * width * scale), 4), max(round(box.height * height * scale), 4))
    area = (box.left * width, box.top * height, box.right * width, box.bottom * height)
    return picture.resize(size, Image.Resampling.BICUBIC, area)


def blur(picture: Image.Image, box: Box) -> float:
    """The radius by which the strongest edges are blurred. Blurring again weakens a sharp edge the most."""
    from scipy.ndimage import gaussian_filter

    grey = np.asarray(cut_out(picture, box, _SIDE / max(picture.size)).convert("L"), np.float32)
    before, after = (
        np.percentile(np.hypot(*np.gradient(one)), 99) for one in (grey, gaussian_filter(grey, _REBLUR))
    )
    ratio = float(after / before) if before else 1.0
    return round(min(_REBLUR * ratio / math.sqrt(max(1 - ratio**2, 1e-6)), _MOST_BLUR), 2)


def shirt_colours(picture: Image.Image, body: Box) -> tuple[float, ...]:
    """The shares of twelve hues and of black, grey and white in the middle of the upper body."""
    shirt = Box.around(body.x, body.top + 0.36 * body.height, 0.5 * body.width, 0.32 * body.height)
    patch = cut_out(picture, shirt, 1).resize((_PATCH, _PATCH)).convert("HSV")
    hue, saturation, value = np.asarray(patch, np.float32).reshape(-1, 3).T / 255
    # Shade and white balance give every white shirt a little colour.
    coloured = np.clip((saturation - 0.2) / 0.2, 0, 1) * np.clip((value - 0.12) / 0.12, 0, 1)
    turn = np.abs((hue[:, None] - np.arange(_HUES) / _HUES + 0.5) % 1 - 0.5)
    hues = np.clip(1 - turn * _HUES, 0, 1) * coloured[:, None]
    lightness = np.clip(value, _GREYS[0], _GREYS[-1])[:, None]
    greys = np.clip(1 - np.abs(lightness - _GREYS) / 0.4, 0, 1) * (1 - coloured[:, None])
    middle = np.hanning(_PATCH + 2)[1:-1]
    shares = np.average(np.hstack([hues, greys]), axis=0, weights=np.outer(middle, middle).ravel())
    return tuple(round(float(share), 3) for share in shares)


def colour_gap(one: Sequence[float], other: Sequence[float]) -> float:
    """The total variation distance between two shirts' colour histograms, from 0 to 1."""
    return sum(abs(first - second) for first, second in zip(one, other, strict=True)) / 2
