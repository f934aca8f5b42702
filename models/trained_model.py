"""A trained model over a library's photos. PyTorch loads only when it is first asked something."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.core.errors import CutlineError, Report
from cutline.core.progress import Progress, silent
from cutline.models.descriptions import Description
from cutline.models.text.wordnet import WordNet
from cutline.models.training_runs import Family
from cutline.models.vision.picture_cache import PictureCache, file_version

if TYPE_CHECKING:
    from cutline.models.neural.describer import Describer
    from cutline.models.neural.features import FeatureStore


@lru_cache(2)
def _load(file: Path, version: str | None, device: str, progress: Progress) -> "Describer":
    """Load a checkpoint, once in a process for each `version` of the file."""
    from cutline.models.neural.describer import Describer

    return Describer(file, device, progress)


class TrainedModel:
    """A model that loads on first use. `family` is the one required, or None if the model is optional."""

    def __init__(
        self,
        file: Path,
        family: Family | None,
        cache: PictureCache,
        device: str,
        progress: Progress,
        report: Report,
    ) -> None:
        self._file, self._family, self._cache = file, family, cache
        self._device, self._progress, self._report = device, progress, report

    @cached_property
    def describer(self) -> "Describer":
        describer = _load(self._file, file_version(self._file), self._device, self._progress)
        if self._family is None:
            return describer
        if describer.config.family != self._family:
            raise CutlineError(
                f"{self._file} is a {describer.config.family} model, "
                f"and this method takes a {self._family} one."
            )
        describer.check_sees_new_photos()
        return describer

    @cached_property
    def _store(self) -> "FeatureStore":
        from cutline.models.neural.features import FeatureStore

        return FeatureStore(self._cache, self.describer.extractor)

    def extract_features(self, images: Iterable[str | None]) -> set[str]:
        """Make the pictures' features in batches, and return their paths. Unreadable ones are reported."""
        return self._store.fill(dict.fromkeys(filter(None, images), ""), self._report, silent)

    def describe(
        self,
        image: str,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        wordnet: WordNet | None = None,
    ) -> list[Description] | None:
        """Sentences with no name or number of the model's own, or None for a picture that cannot be read."""
        if not self.extract_features([image]):
            return None
        return self.describer.describe(
            self._store.image_features([image]), include, exclude, wordnet, facts=False
        )
