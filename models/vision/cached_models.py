"""The two vision models behind one cache. Each loads only when a picture is not in the cache."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cutline.core.errors import Problem, Report
from cutline.core.progress import Progress
from cutline.core.spelling import digest
from cutline.models.hub import SIGLIP_MODEL, SMOLVLM_MODEL, model_folder
from cutline.models.vision.loaded_models import image_captioner, image_encoder, text_encoder
from cutline.models.vision.picture_cache import PictureCache
from cutline.models.vision.picture_files import UnreadablePicture, open_picture
from cutline.models.vision.prompts_and_tokens import SCENE_PROMPT, Prompt

_TEXT_EMBEDDING = "meaning"
_THUMBNAIL = "thumbnail"
_SAME_THUMBNAIL = 0.95
_SIDES = {_THUMBNAIL: 16, SIGLIP_MODEL: 224, SMOLVLM_MODEL: 512}
_BATCH = 8


class Vision:
    """Cached results of the vision models. An unreadable picture is reported once, and then left out."""

    def __init__(self, pictures: PictureCache, device: str, progress: Progress, report: Report) -> None:
        self._cache, self._device, self._progress, self._report = pictures, device, progress, report
        self._unreadable: set[str] = set()

    def image_embeddings(self, paths: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        return self._vectors(SIGLIP_MODEL, paths)

    def cached_image_embeddings(self, paths: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        """The embeddings that are in the cache already. No model is loaded."""
        return {path: _vector(value) for path in paths if (value := self._cache.last(SIGLIP_MODEL, path))}

    def unlike(self, pairs: Collection[tuple[str, str]], least: float) -> set[tuple[str, str]]:
        """The pairs whose SigLIP similarity is below `least`. Pairs with like thumbnails are skipped."""
        for model, enough in ((_THUMBNAIL, _SAME_THUMBNAIL), (SIGLIP_MODEL, least)):
            seen = self._vectors(model, (path for pair in pairs for path in pair))
            pairs = [
                (one, other)
                for one, other in pairs
                if {one, other} <= seen.keys() and seen[one] @ seen[other] < enough
            ]
        return set(pairs)

    def scenes(self, paths: Iterable[str], prompt: Prompt = SCENE_PROMPT) -> dict[str, str]:
        found = self._values(SMOLVLM_MODEL, paths, prompt)
        return {path: f"{prompt.opening} {value.decode()}".strip() for path, value in found.items() if value}

    def readable(self, paths: Iterable[str]) -> set[str]:
        """The paths whose pictures can be read. No model is loaded."""
        return set(self._values(_THUMBNAIL, paths))

    def text_embeddings(self, texts: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        """SigLIP vectors of texts. The cache's key is a text's hash, since the text may hold a name."""
        found = {text: self._cache.last(_TEXT_EMBEDDING, digest(text)) for text in texts}
        wanted = [text for text, value in found.items() if value is None]
        for start in range(0, len(wanted), _BATCH):
            model = text_encoder(model_folder(SIGLIP_MODEL, self._progress), self._device)
            for text, vector in zip(batch := wanted[start : start + _BATCH], model.embed(batch), strict=True):
                found[text] = self._cache.put(
                    _TEXT_EMBEDDING, digest(text), vector.astype(np.float16).tobytes()
                )
        return {text: _vector(value) for text, value in found.items() if value}

    def _vectors(self, model: str, paths: Iterable[str]) -> dict[str, NDArray[np.float32]]:
        return {path: _vector(value) for path, value in self._values(model, paths).items()}

    def _values(self, model: str, paths: Iterable[str], prompt: Prompt = SCENE_PROMPT) -> dict[str, bytes]:
        name = model if prompt == SCENE_PROMPT else f"{model} {digest(repr(prompt))}"
        found = {path: self._cache.last(name, path) for path in paths}
        wanted = [path for path, value in found.items() if value is None and path not in self._unreadable]
        for start in range(0, len(wanted), _BATCH):
            opened = {path: self._open(model, path) for path in wanted[start : start + _BATCH]}
            if pictures := {path: picture for path, picture in opened.items() if picture}:
                for path, value in zip(
                    pictures, self._run(model, list(pictures.values()), prompt), strict=True
                ):
                    found[path] = self._cache.put(name, path, value)
        return {path: value for path, value in found.items() if value is not None}

    def _run(self, model: str, pictures: Sequence[Image.Image], prompt: Prompt) -> list[bytes]:
        if model == _THUMBNAIL:
            return [_thumbnail(picture).tobytes() for picture in pictures]
        folder = model_folder(model, self._progress)
        if model == SMOLVLM_MODEL:
            return [
                text.encode() for text in image_captioner(folder, self._device).describe(pictures, prompt)
            ]
        return [
            one.astype(np.float16).tobytes() for one in image_encoder(folder, self._device).embed(pictures)
        ]

    def _open(self, model: str, path: str) -> Image.Image | None:
        try:
            picture = open_picture(path, side := _SIDES[model])
        except UnreadablePicture as cause:
            self._unreadable.add(path)
            self._report(Problem(path, None, str(cause)))
            return None
        # Only a JPEG is decoded small, and a batch of whole scans would fill the memory.
        return picture.reduce(max(min(picture.size) // (2 * side), 1))


def _vector(value: bytes) -> NDArray[np.float32]:
    return np.frombuffer(value, np.float16).astype(np.float32)


def _thumbnail(picture: Image.Image) -> NDArray[np.float16]:
    """A thumbnail as a centred unit vector, so that a dot product is the correlation of two."""
    pixels = np.asarray(picture.resize((_SIDES[_THUMBNAIL],) * 2, Image.Resampling.BOX), np.float32)
    centred = (pixels - pixels.mean(axis=(0, 1))).ravel()
    return np.asarray(centred / (np.linalg.norm(centred) or 1), np.float16)
