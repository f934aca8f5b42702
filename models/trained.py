"""A trained model over a library's photos. PyTorch loads only when it is first asked something."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.core.errors import CutlineError, Problem
from cutline.core.progress import Progress, silent
from cutline.models.descriptions import Description
from cutline.models.picture_cache import PictureCache
from cutline.models.runs import Family

if TYPE_CHECKING:
    from cutline.models.neural.describer import Describer


class TrainedModel:
    def __init__(
        self,
        file: Path,
        family: Family,
        cache: PictureCache,
        device: str,
        progress: Progress,
        report: Callable[[Problem], None],
    ) -> None:
        self._file, self._family, self._cache = file, family, cache
        self._device, self._progress, self._report = device, progress, report

    @cached_property
    def describer(self) -> "Describer":
        from cutline.models.neural.describer import Describer

        describer = Describer(self._file, self._device, self._progress)
        if describer.blueprint.family != self._family:
            raise CutlineError(
                f"{self._file} is a {describer.blueprint.family} model, "
                f"and this method takes a {self._family} one."
            )
        describer.check_sees_new_photos()
        return describer

    def describe(
        self, image: str, include: Sequence[str] = (), exclude: Sequence[str] = ()
    ) -> list[Description] | None:
        """Sentences with no name or number of the model's own. An unreadable picture is reported."""
        from cutline.models.neural.features import FeatureStore

        store = FeatureStore(self._cache, self.describer.extractor)
        if not store.fill({image: ""}, self._report, silent):
            return None
        return self.describer.describe(store.sight([image]), include, exclude, facts=False)
