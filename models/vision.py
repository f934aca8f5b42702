"""The two vision models behind one cache. Each loads only when a picture is not in the cache."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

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

_SIDES = {LOOK_MODEL: 224, SCENE_MODEL: 512}
_BATCH = 8


@cache
def _look_model(folder: str, device: str) -> "LookModel":
    from cutline.models.looks import LookModel

    return LookModel(folder, device)


@cache
def _scene_model(folder: str, device: str) -> "SceneModel":
    from cutline.models.scenes import SceneModel

    return SceneModel(folder, device)


class Vision:
    """A picture that cannot be read is reported once, and then counts as no picture."""

    def __init__(
        self, pictures: PictureCache, device: str, progress: Progress, report: Callable[[Problem], None]
    ) -> None:
        self._device, self._progress, self._report = device, progress, report
        self._unreadable: set[str] = set()
        self._cache = pictures

    def looks(self, paths: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        found = {path: self._cache.last(LOOK_MODEL, path) for path in paths}
        wanted = [path for path, value in found.items() if value is None]
        for start in range(0, len(wanted), _BATCH):
            opened = {path: self._open(LOOK_MODEL, path) for path in wanted[start : start + _BATCH]}
            if pictures := {path: picture for path, picture in opened.items() if picture}:
                model = _look_model(model_folder(LOOK_MODEL, self._progress), self._device)
                for path, vector in zip(pictures, model.embed(list(pictures.values())), strict=True):
                    found[path] = self._cache.put(LOOK_MODEL, path, vector.astype(np.float16).tobytes())
        return {
            path: np.frombuffer(value, np.float16).astype(np.float32)
            for path, value in found.items()
            if value
        }

    def scene(self, path: str) -> str | None:
        value = self._cache.last(SCENE_MODEL, path)
        if value is None and (picture := self._open(SCENE_MODEL, path)):
            model = _scene_model(model_folder(SCENE_MODEL, self._progress), self._device)
            value = self._cache.put(SCENE_MODEL, path, model.describe(picture).encode())
        return value.decode() if value else None

    def _open(self, model: str, path: str) -> Image.Image | None:
        if path not in self._unreadable:
            try:
                return open_picture(path, _SIDES[model])
            except UnreadablePicture as cause:
                self._unreadable.add(path)
                self._report(Problem(path, None, str(cause)))
        return None
