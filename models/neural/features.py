"""Photos' features: made once, kept on disk, and read back a batch at a time."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import torch
from PIL import Image
from safetensors.torch import load, save
from torch import Tensor

from cutline.core.errors import CutlineError, Problem, Report
from cutline.core.progress import Progress
from cutline.core.spelling import digest
from cutline.models.hub import REGION_MODEL, RESNETS, SIGLIP_MODEL, model_folder
from cutline.models.neural.encoder import SIGLIP, Encoder, SiglipEncoder, read_weights
from cutline.models.neural.networks.caption_network import ImageFeatures
from cutline.models.neural.networks.network_config import BackboneConfig
from cutline.models.neural.regions import Detector, read_regions
from cutline.models.vision.picture_cache import PictureCache, file_version
from cutline.models.vision.picture_files import UnreadablePicture, open_picture

_BATCH = {"cuda": 64}
_CPU_BATCH = 4  # Larger batches fall out of the processor's cache.


class Extractor:
    """The networks that make features. Each loads on first use. `weights` are a user's, for the encoder."""

    def __init__(
        self,
        backbone: BackboneConfig,
        weights: Mapping[str, Tensor] | None,
        device: torch.device,
        progress: Progress,
    ) -> None:
        self.backbone, self.weights, self.device, self.progress = backbone, weights, device, progress

    @property
    def side(self) -> int:
        """The side, in pixels, at which the networks take a picture."""
        return Detector.side if self.backbone.regions else Encoder.side

    @cached_property
    def encoder(self) -> Encoder | SiglipEncoder:
        if (name := self.backbone.encoder) == SIGLIP:
            return SiglipEncoder(model_folder(SIGLIP_MODEL, self.progress), self.device)
        weights = self.weights or read_weights(
            Path(model_folder(RESNETS[name], self.progress), "model.safetensors")
        )
        return Encoder(weights, name, self.device)

    @cached_property
    def detector(self) -> Detector:
        return Detector(model_folder(REGION_MODEL, self.progress), self.device)

    def image_features(self, picture: Image.Image) -> ImageFeatures:
        """One picture's features, in half precision as they would come from the cache."""
        regions = self.detector([picture]).half() if self.backbone.regions else None
        return ImageFeatures(self.encoder([picture])[:, 0].half(), regions)


class FeatureStore:
    """Caches photos' features. SigLIP's vectors are shared with `Vision`, so each is computed once."""

    def __init__(self, cache: PictureCache, extractor: Extractor, regions_file: Path | None = None) -> None:
        self._cache, self._extractor, self._regions_file = cache, extractor, regions_file
        self._backbone = backbone = extractor.backbone
        self._picture_key = (
            SIGLIP_MODEL if backbone.encoder == SIGLIP else backbone.weights_digest or backbone.encoder
        )
        self._regions_key = (
            digest(f"{regions_file} {file_version(regions_file)}") if regions_file else backbone.regions
        )

    def fill(self, photos: Mapping[str, str], report: Report, progress: Progress) -> set[str]:
        """Make what is missing for each path, which maps to its id. Returns the paths that can be used."""
        extractor = self._extractor
        usable = self._extract(
            self._picture_key, photos, Encoder.side, lambda: extractor.encoder, report, progress
        )
        if self._regions_file:
            return self._import(self._regions_file, {path: photos[path] for path in usable}, report, progress)
        if self._regions_key:
            usable = self._extract(
                self._regions_key, usable, Detector.side, lambda: extractor.detector, report, progress
            )
        return set(usable)

    def image_features(self, paths: Sequence[str | None]) -> ImageFeatures:
        """The features of photos that `fill` has passed. None stands for no photo."""
        blank = torch.zeros(self._backbone.width, dtype=torch.half)
        pictures = [self._read(self._picture_key, path)[0] if path else blank for path in paths]
        regions = [self._read(self._regions_key, path) for path in paths if path and self._regions_key]
        return ImageFeatures(torch.stack(pictures), torch.stack(regions) if regions else None)

    def _extract(
        self,
        key: str,
        paths: Collection[str],
        side: int,
        model: Callable[[], Encoder | SiglipEncoder | Detector],
        report: Report,
        progress: Progress,
    ) -> list[str]:
        wanted = [path for path in paths if self._cache.get(key, path) is None]
        size = _BATCH.get(self._extractor.device.type, _CPU_BATCH)
        broken = set()
        for start in range(0, len(wanted), size):
            pictures = {}
            for path in wanted[start : start + size]:
                try:
                    pictures[path] = open_picture(path, side).resize((side, side), Image.Resampling.BICUBIC)
                except UnreadablePicture as cause:
                    broken.add(path)
                    report(Problem(path, None, str(cause)))
            for path, features in zip(
                pictures, model()(list(pictures.values())) if pictures else (), strict=True
            ):
                self._write(key, path, features)
            progress(
                "Finding regions" if key == self._regions_key else "Looking at photos",
                min(start + size, len(wanted)),
                len(wanted),
            )
        return [path for path in paths if path not in broken]

    def _import(self, file: Path, photos: Mapping[str, str], report: Report, progress: Progress) -> set[str]:
        key = self._regions_key or ""
        wanted = {photos[path]: path for path in photos if self._cache.get(key, path) is None}
        for done, (identifier, regions) in enumerate(read_regions(file) if wanted else (), 1):
            if regions.shape[1] != self._backbone.region_width:
                raise CutlineError(
                    f"{file}: image {identifier} has regions of {regions.shape[1]} numbers, "
                    f"and the model takes {self._backbone.region_width}."
                )
            if path := wanted.pop(identifier, None):
                self._write(key, path, regions)
            progress("Reading regions", done, None)
        for identifier, path in wanted.items():
            report(Problem(path, None, f"{file} has no regions for the id {identifier}"))
        return set(photos) - set(wanted.values())

    def _write(self, key: str, path: str, features: Tensor) -> None:
        half = features.half().contiguous()
        self._cache.put(key, path, half.numpy().tobytes() if key == SIGLIP_MODEL else save({"regions": half}))

    def _read(self, key: str, path: str) -> Tensor:
        value = self._cache.kept(key, path)
        if key == SIGLIP_MODEL:
            return torch.frombuffer(bytearray(value), dtype=torch.half)[None]
        return load(value)["regions"]
