"""The text in a picture, by RapidOCR. Its models come with its package."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from cutline.core.boxes import Box
from cutline.models.onnx_sessions import open_session
from cutline.models.reading.findings import Figure, Line
from cutline.models.reading.pixels import blur, cut_out

# Text is looked for in a small copy, and then read from the large picture.
_WHOLE_SIDE = 832
_BODY_SIDE = 384
_BODIES = 3
_MOST_LINES = 24
_LINE_HEIGHT = 48
_SHORT, _STRETCH = 5, 1.7
_LEAST_SURENESS = 0.5


class TextReader:
    def __init__(self) -> None:
        import rapidocr
        from omegaconf import flag_override

        self._engine: Any = rapidocr.RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.use_preprocess_img": False,
                "Global.use_vertical_padding": False,
                "Det.limit_type": "max",
                "Det.limit_side_len": _WHOLE_SIDE,
                # By default each line is padded to the width of a sentence, which takes five times as long.
                "Rec.rec_img_shape": [3, _LINE_HEIGHT, _LINE_HEIGHT],
                "Rec.rec_batch_num": 1,
            }
        )
        with flag_override(self._engine.cfg, "allow_objects", True):
            for part in ("Det", "Rec"):
                [file] = Path(rapidocr.__file__).with_name("models").glob(f"*_{part.lower()}_*.onnx")
                self._engine.cfg[part].session = open_session(file)

    def whole(self, picture: Image.Image) -> list[Line]:
        return list(self._lines(picture, Box(0, 0, 1, 1), _WHOLE_SIDE))

    def on_bodies(self, picture: Image.Image, figures: Sequence[Figure], known: Sequence[Line]) -> list[Line]:
        """A second look at the largest people without a number. A lone digit is often missed in the whole."""
        numbers = [line.box for line in known if any(map(str.isdigit, line.text))]
        bare = [one.box for one in figures[:_BODIES] if not any(map(one.box.holds, numbers))]
        found: list[Line] = []
        for body in bare:
            upper = body._replace(bottom=body.top + 0.8 * body.height)
            lines = self._lines(picture, upper, _BODY_SIDE)
            found += [line for line in lines if not any(line.box.meets(one.box) for one in found)]
        return [line for line in found if any(map(str.isdigit, line.text))]

    def _lines(self, picture: Image.Image, area: Box, side: int) -> Iterator[Line]:
        size = np.array([area.width * picture.width, area.height * picture.height])
        small = cut_out(picture, area, side / max(*size, 1))
        if min(small.size) < 32:
            return
        found = self._engine(_bgr(small), use_det=True, use_cls=False, use_rec=False).boxes
        origin = np.array([area.left * picture.width, area.top * picture.height])
        shapes = [origin + corners * size / small.size for corners in (() if found is None else found)]
        shapes.sort(key=lambda corners: -float(np.linalg.norm(corners[0] - corners[3])))
        for corners in shapes[:_MOST_LINES]:
            text, sureness = self._read_twice(_straightened(picture, corners))
            if text and sureness >= _LEAST_SURENESS:
                box = Box(*corners.min(axis=0) / picture.size, *corners.max(axis=0) / picture.size).tidied()
                yield Line(text, box, round(sureness, 3), blur(picture, box))

    def _read_twice(self, strip: Image.Image) -> tuple[str, float]:
        """Narrow digits run together for the model, so a short line is also read stretched."""
        first = self._read(strip)
        if strip.width > _SHORT * strip.height or not any(map(str.isdigit, first[0])):
            return first
        second = self._read(strip.resize((round(_STRETCH * strip.width), strip.height)))
        best, other = sorted((first, second), key=lambda one: -one[1])
        if best[0].replace(" ", "") == other[0].replace(" ", ""):
            return best[0], 1 - (1 - best[1]) * (1 - other[1] / 2)
        return best[0], best[1] * (1 - other[1] ** 4 / 4)

    def _read(self, strip: Image.Image) -> tuple[str, float]:
        found = self._engine(_bgr(strip), use_det=False, use_cls=False, use_rec=True, return_word_box=True)
        if not (text := found.txts[0].strip() if getattr(found, "txts", None) else ""):
            return "", 0.0
        each = zip(found.txts[0], found.word_results[0].confs, strict=False)
        return text, min((float(sureness) for character, sureness in each if character.isalnum()), default=0)


def _straightened(picture: Image.Image, corners: np.ndarray) -> Image.Image:
    """RapidOCR's own cut takes a tall box for vertical writing, and lays a single digit on its side."""
    width, height = (max(round(float(np.linalg.norm(corners[0] - corners[at]))), 4) for at in (1, 3))
    quad = tuple(map(float, corners[[0, 3, 2, 1]].ravel()))
    strip = picture.transform((width, height), Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)
    return strip.resize((max(round(width * _LINE_HEIGHT / height), 8), _LINE_HEIGHT))


def _bgr(picture: Image.Image) -> np.ndarray:
    return np.ascontiguousarray(np.asarray(picture)[..., ::-1])
