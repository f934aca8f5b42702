"""A photo's regions: detected by DETR (Carion et al. 2020), or read from a file of bottom-up features."""

import base64
from collections.abc import Generator, Sequence
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from cutline.core.errors import CutlineError
from cutline.models.hub import quieten_transformers
from cutline.models.neural.encoder import pixels

REGIONS = 36
DETECTED_WIDTH = 256
_MAX_LINE = 4_000_000  # A hundred regions of 2,048 numbers take 1.1 million characters.


class Detector:
    side = 320

    def __init__(self, folder: str, device: torch.device) -> None:
        from transformers import DetrForObjectDetection

        quieten_transformers()
        self._model: torch.nn.Module = DetrForObjectDetection.from_pretrained(folder)
        self._model.to(device).eval()
        self._device = device

    @torch.inference_mode()
    def __call__(self, pictures: Sequence[Image.Image]) -> Tensor:
        """Pictures × regions × width: the decoder's states for the queries likeliest to be objects."""
        found = self._model(pixel_values=pixels(pictures, self.side).to(self._device))
        best = found.logits.softmax(-1)[..., -1].topk(REGIONS, largest=False).indices
        states: Tensor = found.last_hidden_state.take_along_dim(best[..., None], dim=1)
        return states.cpu()


def read_regions(file: Path) -> Generator[tuple[str, Tensor], None, None]:
    """Each image's id and regions, from the TSV of Anderson et al. (2017). Fewer than 36 are repeated."""
    with file.open("rb") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_MAX_LINE), b""), 1):
            if not line.strip():
                continue
            try:
                identifier, _, _, count, _, encoded = line.strip().split(b"\t")
                features = np.frombuffer(base64.b64decode(encoded), np.float32).reshape(int(count), -1)
                regions = features[np.arange(REGIONS) % len(features)]
                yield identifier.decode("utf-8-sig"), torch.from_numpy(regions)
            except ValueError:
                raise CutlineError(
                    f"{file}, line {number}: not image_id, image_w, image_h, num_boxes, boxes and features, "
                    "between tabs and with the last two in base64."
                ) from None
