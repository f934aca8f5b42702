"""OCR and the person and face detectors behind their caches. Each loads only when it is needed."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, TypeVar

from PIL import Image
from pydantic import TypeAdapter

from cutline.core.errors import Problem, Report
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Progress
from cutline.core.settings import Settings
from cutline.core.spelling import digest
from cutline.models.detection.detections import DetectedPerson, Face, TextLine
from cutline.models.detection.face_detector import MODEL_FILES, FaceDetector, face_command
from cutline.models.detection.face_store import FaceStore
from cutline.models.detection.ocr import Ocr
from cutline.models.hub import REGION_MODEL, model_folder
from cutline.models.vision.picture_cache import PictureCache
from cutline.models.vision.picture_files import UnreadablePicture, open_picture

if TYPE_CHECKING:
    from cutline.models.detection.person_detector import PersonDetector

_SIDE = 1_400  # A JPEG is decoded with at least this many pixels on its shorter side.
_FULL_SIDE = 4_000  # For a second look at a person, whose number may be a hundredth of the frame.
_KEPT_PICTURES = 16
_LINES, _FIGURES = TypeAdapter(list[TextLine]), TypeAdapter(list[DetectedPerson])
_Found = TypeVar("_Found")

_text_reader = cache(Ocr)
_face_detector = cache(FaceDetector)


@cache
def _person_detector(folder: str, device: str) -> "PersonDetector":
    from cutline.models.detection.person_detector import PersonDetector

    return PersonDetector(folder, device)


class CachedDetectors:
    """Runs the detectors, and gives cached results by path. An unreadable picture is reported once."""

    def __init__(self, folder: LibraryFolder, settings: Settings, progress: Progress, report: Report) -> None:
        self._folder, self._settings, self._progress, self._report = folder, settings, progress, report
        self._pictures: dict[str, Image.Image] = {}
        self._unreadable: set[str] = set()

    def close(self) -> None:
        for opened in ("_cache", "store"):
            if opened in vars(self):
                getattr(self, opened).close()

    def lines(self, paths: Iterable[str]) -> dict[str, list[TextLine]]:
        return self._cached("lines", _LINES, paths, lambda _, picture: _text_reader().whole(picture))

    def figures(self, paths: Iterable[str]) -> dict[str, list[DetectedPerson]]:
        def find(_: str, picture: Image.Image) -> list[DetectedPerson]:
            return _person_detector(model_folder(REGION_MODEL, self._progress), self._settings.device).find(
                picture
            )

        return self._cached("figures", _FIGURES, paths, find)

    def cached_people(self, path: str) -> list[DetectedPerson]:
        """The people in a picture according to the cache, without running the detector."""
        return _FIGURES.validate_json(self._cache.last("figures", path) or b"[]")

    def lines_and_numbers(self, paths: Iterable[str]) -> dict[str, list[TextLine]]:
        """The text lines, with the numbers that a second OCR pass over the people finds."""
        lines = self.lines(paths)
        figures = self.figures(lines)

        def find(path: str, picture: Image.Image) -> list[TextLine]:
            def original() -> Image.Image:
                with suppress(UnreadablePicture):
                    return open_picture(path, _FULL_SIDE)
                return picture

            return _text_reader().with_numbers(original, figures[path], lines[path])

        return self._cached("numbers", _LINES, figures, find)

    def faces(self, paths: Iterable[str]) -> dict[str, list[Face]]:
        found = {}
        for path in paths:
            if (known := self.store.get(path)) is not None:
                found[path] = known
            elif picture := self._open(path):
                found[path] = self.store.put(path, _face_detector(self._face_command).find(picture))
        return found

    @cached_property
    def store(self) -> FaceStore:
        folder = self._settings.face_models
        files = [folder.expanduser() / name for name in MODEL_FILES] if folder else []
        sizes = [file.stat().st_size for file in files if file.is_file()]
        return FaceStore(self._folder.faces, digest(repr((folder, sizes))) if folder else "dlib")

    @cached_property
    def _face_command(self) -> tuple[str, ...]:
        return face_command(self._settings, self._progress)

    @cached_property
    def _cache(self) -> PictureCache:
        """The cache of results. It is in the folder of cached texts, since OCR may read a name."""
        self._folder.texts.mkdir(exist_ok=True)
        return PictureCache(self._folder.texts / "readings.sqlite", self._settings.cache_mb)

    def _cached(
        self,
        what: str,
        form: TypeAdapter[_Found],
        paths: Iterable[str],
        find: Callable[[str, Image.Image], _Found],
    ) -> dict[str, _Found]:
        found = {}
        for path in paths:
            if value := self._cache.last(what, path):
                found[path] = form.validate_json(value)
            elif picture := self._open(path):
                found[path] = find(path, picture)
                self._cache.put(what, path, form.dump_json(found[path]))
        return found

    def _open(self, path: str) -> Image.Image | None:
        """Open a picture, or return None. The last few are kept, since each detector needs them in turn."""
        if path in self._pictures or path in self._unreadable:
            return self._pictures.get(path)
        try:
            picture = open_picture(path, _SIDE)
        except UnreadablePicture as cause:
            self._unreadable.add(path)
            self._report(Problem(path, None, str(cause)))
            return None
        if len(self._pictures) >= _KEPT_PICTURES:
            del self._pictures[next(iter(self._pictures))]
        return self._pictures.setdefault(
            path, picture.reduce(max(round(max(picture.size) / (1.6 * _SIDE)), 1))
        )
