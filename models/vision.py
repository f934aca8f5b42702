"""The two vision models behind one cache. Each loads only when a picture is not in the cache."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cutline.core.errors import Problem
from cutline.core.progress import Progress
from cutline.models.hub import LOOK_MODEL, SCENE_MODEL, model_folder
from cutline.models.picture_cache import PictureCache
from cutline.models.pictures import UnreadablePicture, open_picture

if TYPE_CHECKING:
    from cutline.models.looks import LookModel
    from cutline.models.scenes import SceneModel

T = TypeVar("T")
R = TypeVar("R")

_GLANCE = "thumbnail"
_SAME_GLANCE = 0.95
_SIDES = {_GLANCE: 16, LOOK_MODEL: 224, SCENE_MODEL: 512}
_BATCH = 8


@cache
def look_model(folder: str, device: str) -> "LookModel":
    from cutline.models.looks import LookModel

    return LookModel(folder, device)


@cache
def scene_model(folder: str, device: str) -> "SceneModel":
    from cutline.models.scenes import SceneModel

    return SceneModel(folder, device)


class _Postponed(Exception):
    pass


class Vision:
    """A picture that cannot be read is reported once, and then counts as no picture."""

    def __init__(
        self, pictures: PictureCache, device: str, progress: Progress, report: Callable[[Problem], None]
    ) -> None:
        self._cache, self._device, self._progress, self._report = pictures, device, progress, report
        self._unreadable: set[str] = set()
        self._wanted: dict[str, dict[str, None]] | None = None
        self._made: dict[tuple[str, str], bytes] = {}

    def together(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """`work` on each item, with their pictures put through the models in batches.

        Which pictures an item needs shows only as it goes. So it is broken off there, and begun again.
        """
        done: dict[int, R] = {}
        try:
            while pending := [at for at in range(len(items)) if at not in done]:
                self._wanted = {}
                for at in pending:
                    with suppress(_Postponed):
                        done[at] = work(items[at])
                # Scenes gain most from a batch, so they wait until no item needs a look.
                if model := next((name for name in _SIDES if name in self._wanted), None):
                    self._made |= self._make(model, list(self._wanted[model]))
        finally:
            self._wanted, self._made = None, {}
        return [done[at] for at in range(len(items))]

    def looks(self, paths: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        return self._vectors(LOOK_MODEL, paths)

    def are_alike(self, first: str, second: str, least: float) -> bool:
        """Whether their looks are at least so alike, or cannot be had. Like thumbnails need no model."""
        for model, enough in ((_GLANCE, _SAME_GLANCE), (LOOK_MODEL, least)):
            vectors = self._vectors(model, (first, second))
            if len(vectors) < 2 or vectors[first] @ vectors[second] >= enough:
                return True
        return False

    def scene(self, path: str) -> str | None:
        return self._values(SCENE_MODEL, [path]).get(path, b"").decode() or None

    def _vectors(self, model: str, paths: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        values = self._values(model, paths)
        return {path: np.frombuffer(value, np.float16).astype(np.float32) for path, value in values.items()}

    def _values(self, model: str, paths: Iterable[str]) -> dict[str, bytes]:
        found = {path: self._made.get((model, path), None) for path in paths}
        found |= {path: self._cache.last(model, path) for path, value in found.items() if value is None}
        if wanted := [
            path for path, value in found.items() if value is None and path not in self._unreadable
        ]:
            if self._wanted is not None and model != _GLANCE:
                self._wanted.setdefault(model, {}).update(dict.fromkeys(wanted))
                raise _Postponed
            found |= {path: value for (_, path), value in self._make(model, wanted).items()}
        return {path: value for path, value in found.items() if value is not None}

    def _make(self, model: str, paths: Sequence[str]) -> dict[tuple[str, str], bytes]:
        made = {}
        for start in range(0, len(paths), _BATCH):
            opened = {path: self._open(model, path) for path in paths[start : start + _BATCH]}
            if pictures := {path: picture for path, picture in opened.items() if picture}:
                for path, value in zip(pictures, self._run(model, list(pictures.values())), strict=True):
                    made[model, path] = self._cache.put(model, path, value)
        return made

    def _run(self, model: str, pictures: Sequence[Image.Image]) -> list[bytes]:
        if model == _GLANCE:
            return [_glance(picture).tobytes() for picture in pictures]
        folder = model_folder(model, self._progress)
        if model == SCENE_MODEL:
            return [text.encode() for text in scene_model(folder, self._device).describe(pictures)]
        return [one.astype(np.float16).tobytes() for one in look_model(folder, self._device).embed(pictures)]

    def _open(self, model: str, path: str) -> Image.Image | None:
        try:
            picture = open_picture(path, side := _SIDES[model])
        except UnreadablePicture as cause:
            self._unreadable.add(path)
            self._report(Problem(path, None, str(cause)))
            return None
        # Only a JPEG is decoded small, and a batch of whole scans would fill the memory.
        return picture.reduce(max(min(picture.size) // (2 * side), 1))


def _glance(picture: Image.Image) -> NDArray[np.float16]:
    """A unit vector, such that a product is the correlation of two thumbnails."""
    pixels = np.asarray(picture.resize((_SIDES[_GLANCE],) * 2, Image.Resampling.BOX), np.float32)
    centred = (pixels - pixels.mean(axis=(0, 1))).ravel()
    return np.asarray(centred / (np.linalg.norm(centred) or 1), np.float16)
