"""How a photo looks: SigLIP's image embedding (Zhai et al. 2023)."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

from cutline.models.hub import choose_device, quieten_transformers


class LookModel:
    def __init__(self, folder: str, device: str) -> None:
        from transformers import AutoImageProcessor, SiglipVisionModel

        quieten_transformers()
        self._device, self._dtype = choose_device(device)
        self._processor = AutoImageProcessor.from_pretrained(folder)
        self._model: torch.nn.Module = SiglipVisionModel.from_pretrained(folder, dtype=self._dtype)
        self._model.to(self._device).eval()

    @torch.inference_mode()
    def embed(self, pictures: Sequence[Image.Image]) -> NDArray[np.float32]:
        """One unit vector for each picture."""
        pixels = self._processor(images=list(pictures), return_tensors="pt")["pixel_values"]
        vectors = self._model(pixel_values=pixels.to(self._device, self._dtype)).pooler_output
        return torch.nn.functional.normalize(vectors.float(), dim=-1).cpu().numpy()
