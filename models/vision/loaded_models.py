"""The vision models of this process: PyTorch's on a GPU, and the 8-bit ones on a processor."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cutline.models.hub import choose_device
from cutline.models.vision.prompts_and_tokens import Prompt

_Given = TypeVar("_Given", contravariant=True)


class Embedder(Protocol[_Given]):
    def embed(self, given: Sequence[_Given], /) -> NDArray[np.float32]: ...


class SceneCaptioner(Protocol):
    def describe(self, pictures: Sequence[Image.Image], prompt: Prompt, /) -> list[str]: ...


def _has_gpu(device: str) -> bool:
    return device != "cpu" and choose_device(device)[0].type != "cpu"


@cache
def image_encoder(folder: str, device: str) -> Embedder[Image.Image]:
    from cutline.models.vision.int8 import runners

    if not _has_gpu(device):
        return runners.ImageEncoder(folder)
    from cutline.models.vision.siglip import ImageEncoder

    return ImageEncoder(folder, device)


@cache
def text_encoder(folder: str, device: str) -> Embedder[str]:
    from cutline.models.vision.int8 import runners

    if not _has_gpu(device):
        return runners.TextEncoder(folder)
    from cutline.models.vision.siglip import TextEncoder

    return TextEncoder(folder, device)


@cache
def image_captioner(folder: str, device: str) -> SceneCaptioner:
    from cutline.models.vision.int8 import runners

    if not _has_gpu(device):
        return runners.ImageCaptioner(folder)
    from cutline.models.vision.smolvlm import ImageCaptioner

    return ImageCaptioner(folder, device)
