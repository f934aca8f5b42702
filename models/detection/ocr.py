"""OCR: reads the text in a picture with RapidOCR, whose models come with its package."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from cutline.core.boxes import Box
from cutline.models.detection.detections import DetectedPerson, TextLine
from cutline.models.detection.number_vote import voted
from cutline.models.detection.pixels import blur, cut_out
from cutline.models.onnx_sessions import open_session

# Text is looked for in a small copy, and then read from the large picture.
_WHOLE_SIDE = 832
# The parts of a body that are read again, from a top to a bottom, each with the size of its copy.
_CROPS = ((0.0, 0.8, 384), (0.1, 0.6, 288), (0.0, 1.0, 256))
_LOW_THRESHOLDS = {"Det.thresh": 0.15, "Det.box_thresh": 0.25}  # The detector was not trained on cloth.
_SURE = 0.97
_BODIES = 3
_MOST_LINES = 24
_LINE_HEIGHT = 48
_SHORT, _STRETCH = 5, 1.7
_LEAST_SURENESS = 0.5


class Ocr:
    def __init__(self) -> None:
        import rapidocr

        models = Path(rapidocr.__file__).with_name("models")
        sessions = {
            part: open_session(next(models.glob(f"*_{part.lower()}_*.onnx"))) for part in ("Det", "Rec")
        }
        self._engine, self._faint_engine = _engine(sessions, {}), _engine(sessions, _LOW_THRESHOLDS)

    def whole(self, picture: Image.Image) -> list[TextLine]:
        return list(self._lines(self._engine, picture, Box(0, 0, 1, 1), _WHOLE_SIDE))

    def with_numbers(
        self,
        original: Callable[[], Image.Image],
        figures: Sequence[DetectedPerson],
        known: Sequence[TextLine],
    ) -> list[TextLine]:
        """The `known` lines, updated by a second pass over the largest people with no confident number."""
        numbers = list(filter(_has_digit, known))
        sure = [one.box for one in numbers if one.sureness >= _SURE]
        bare = [one.box for one in figures[:_BODIES] if not any(map(one.box.holds, sure))]
        if not bare:
            return list(known)
        picture = original()
        found = [
            line
            for body in bare
            for top, bottom, side in _CROPS
            for area in [
                body._replace(top=body.top + top * body.height, bottom=body.top + bottom * body.height)
            ]
            for line in self._lines(self._faint_engine, picture, area, side)
            if _has_digit(line) and not any(map(line.box.meets, sure))
        ]
        doubted = [
            one for one in numbers if one.box not in sure and any(body.holds(one.box) for body in bare)
        ]
        return [*(one for one in known if one not in doubted), *voted([*doubted, *found])]

    def _lines(self, engine: Any, picture: Image.Image, area: Box, side: int) -> Iterator[TextLine]:
        size = np.array([area.width * picture.width, area.height * picture.height])
        small = cut_out(picture, area, side / max(*size, 1))
        if min(small.size) < 32:
            return
        found = engine(_bgr(small), use_det=True, use_cls=False, use_rec=False).boxes
        origin = np.array([area.left * picture.width, area.top * picture.height])
        shapes = [origin + corners * size / small.size for corners in (() if found is None else found)]
        shapes.sort(key=lambda corners: -float(np.linalg.norm(corners[0] - corners[3])))
        for corners in shapes[:_MOST_LINES]:
            text, sureness = self._read_twice(_straightened(picture, corners))
            if text and sureness >= _LEAST_SURENESS:
                box = Box(*corners.min(axis=0) / picture.size, *corners.max(axis=0) / picture.size).clipped()
                yield TextLine(text, box, round(sureness, 3), blur(picture, box))

    def _read_twice(self, strip: Image.Image) -> tuple[str, float]:
        """Read a line, and a short one with digits again stretched, since narrow digits run together."""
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


def _engine(sessions: Mapping[str, object], thresholds: Mapping[str, float]) -> Any:
    from omegaconf import flag_override
    from rapidocr import RapidOCR

    engine: Any = RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Det.limit_type": "max",
            "Det.limit_side_len": _WHOLE_SIDE,
            # By default each line is padded to the width of a sentence, which takes five times as long.
            "Rec.rec_img_shape": [3, _LINE_HEIGHT, _LINE_HEIGHT],
            "Rec.rec_batch_num": 1,
            **thresholds,
        }
    )
    with flag_override(engine.cfg, "allow_objects", True):
        for part, session in sessions.items():
            engine.cfg[part].session = session
    return engine


def _has_digit(line: TextLine) -> bool:
    return any(map(str.isdigit, line.text))


def _straightened(picture: Image.Image, corners: np.ndarray) -> Image.Image:
    """Crop and deskew a line. RapidOCR's crop takes a tall box for vertical text, and rotates a digit."""
    width, height = (max(round(float(np.linalg.norm(corners[0] - corners[at]))), 4) for at in (1, 3))
    quad = tuple(map(float, corners[[0, 3, 2, 1]].ravel()))
    strip = picture.transform((width, height), Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)
    return strip.resize((max(round(width * _LINE_HEIGHT / height), 8), _LINE_HEIGHT))


def _bgr(picture: Image.Image) -> np.ndarray:
    return np.ascontiguousarray(np.asarray(picture)[..., ::-1])
