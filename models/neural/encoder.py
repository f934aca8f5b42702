"""A picture as one vector: SigLIP's, or an ImageNet network's before its last layer (Lu et al., 3.3)."""

import pickle
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
import torchvision
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from torchvision.transforms import functional

from cutline.core.errors import CutlineError
from cutline.models.vision.loaded_models import image_encoder

SIGLIP, SIGLIP_WIDTH = "siglip", 768
WIDTHS = {
    **dict.fromkeys(("resnet18", "resnet34"), 512),
    **dict.fromkeys(("resnet50", "resnet101", "resnet152"), 2048),
    "vgg16": 4096,
}
_IMAGENET = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
_LAST_LAYERS = ("fc.", "classifier.6.")


def pixels(pictures: Sequence[Image.Image], side: int) -> Tensor:
    """Pictures as a normalised batch, resized and not cropped, since a caption may mention the edges."""
    squares = [picture.resize((side, side), Image.Resampling.BICUBIC) for picture in pictures]
    batch: Tensor = functional.normalize(torch.stack(list(map(functional.to_tensor, squares))), *_IMAGENET)
    return batch.contiguous(memory_format=torch.channels_last)


def read_weights(file: Path) -> dict[str, Tensor]:
    """Read a state dictionary from safetensors or PyTorch's format, without running any code."""
    try:
        weights = (
            load_file(file) if file.suffix == ".safetensors" else torch.load(file, "cpu", weights_only=True)
        )
    except (SafetensorError, pickle.UnpicklingError, RuntimeError, EOFError, ValueError) as error:
        raise CutlineError(f"{file} is no .safetensors or .pth file of plain tensors.") from error
    if not (isinstance(weights, dict) and all(isinstance(value, Tensor) for value in weights.values())):
        raise CutlineError(f"{file} holds more than a network's state dictionary.")
    return weights


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {
        name: value.shape
        for name, value in weights.items()
        if not name.startswith(_LAST_LAYERS) and not name.endswith("num_batches_tracked")
    }


def architecture_of(weights: Mapping[str, Tensor], file: Path) -> str:
    for name in WIDTHS:
        with torch.device("meta"):
            if _shapes(torchvision.models.get_model(name).state_dict()) == _shapes(weights):
                return name
    raise CutlineError(f"The weights in {file} fit none of torchvision's {', '.join(WIDTHS)}.")


class Encoder:
    side = 224

    def __init__(self, weights: Mapping[str, Tensor], architecture: str, device: torch.device) -> None:
        network = torchvision.models.get_model(architecture)
        if architecture == "vgg16":
            network.classifier[6] = nn.Identity()
        else:
            network.fc = nn.Identity()
        network.load_state_dict(weights, strict=False)
        self._network = network.eval().to(device, memory_format=torch.channels_last)
        self._device = device

    @torch.inference_mode()
    def __call__(self, pictures: Sequence[Image.Image]) -> Tensor:
        """The features, as pictures × 1 × width: a whole picture counts as one region."""
        vectors: Tensor = self._network(pixels(pictures, self.side).to(self._device))
        return vectors[:, None].cpu()


class SiglipEncoder:
    """An encoder that uses the SigLIP model with which `auto` compares pictures."""

    def __init__(self, folder: str, device: torch.device) -> None:
        self._model = image_encoder(folder, device.type)

    def __call__(self, pictures: Sequence[Image.Image]) -> Tensor:
        return torch.from_numpy(self._model.embed(pictures))[:, None]
