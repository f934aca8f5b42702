"""Where each picture's faces are, and a vector for each. It holds no name: those come from the captions."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cutline.core.boxes import Box
from cutline.models.detection.detections import Face
from cutline.models.vision.picture_cache import PictureCache

_EDITION, _NO_FILE = "edition", "\0"


class FaceStore:
    """Stores faces by path and `model`, since the vectors of different models cannot be compared."""

    def __init__(self, file: Path, model: str) -> None:
        file.touch(0o600)
        self._cache, self._model = PictureCache(file), model

    @property
    def edition(self) -> bytes:
        """A random token that changes when faces are deleted, to invalidate copies in memory."""
        return self._cache.last(_EDITION, _NO_FILE) or self._cache.put(_EDITION, _NO_FILE, os.urandom(8))

    def close(self) -> None:
        self._cache.close()

    def get(self, path: str) -> list[Face] | None:
        value = self._cache.last(self._model, path)
        return None if value is None else _parsed(value)

    def put(self, path: str, faces: Sequence[Face]) -> list[Face]:
        """Store a picture's faces. A blanked face stays blank when the file changes, as on an export."""
        blank = [
            one.box for one in _parsed(self._cache.kept(self._model, path) or b"[]") if one.vector is None
        ]
        faces = [replace(one, vector=None) if any(map(one.box.meets, blank)) else one for one in faces]
        return _parsed(self._cache.put(self._model, path, _serialised(faces)))

    def all(self) -> Iterator[tuple[str, list[Face]]]:
        return ((path, _parsed(value)) for path, value in self._cache.all(self._model))

    def blank(self, changed: dict[str, list[Face]]) -> None:
        """Replace these pictures' faces, so that nothing of the old ones is left in the file."""
        self._cache.rewrite(self._model, {path: _serialised(faces) for path, faces in changed.items()})


def _serialised(faces: Sequence[Face]) -> bytes:
    rows = [
        [
            one.box,
            one.pixels,
            one.turn,
            None if one.vector is None else one.vector.astype("<f2").tobytes().hex(),
        ]
        for one in faces
    ]
    return json.dumps(rows).encode()


def _parsed(value: bytes) -> list[Face]:
    return [
        Face(
            Box(*box),
            pixels,
            np.frombuffer(bytes.fromhex(vector), "<f2").astype(np.float32) if vector else None,
            turn,
        )
        for box, pixels, turn, vector in json.loads(value)
    ]
