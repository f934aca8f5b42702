"""The people in a picture, by DETR (Carion et al. 2020)."""

import math
from typing import Any

import torch
from PIL import Image
from torchvision.transforms import functional

from cutline.core.boxes import Box
from cutline.models.detection.detections import DetectedPerson
from cutline.models.detection.pixels import blur, cut_out, shirt_colours
from cutline.models.hub import choose_device, quieten_transformers

_AREA = 320 * 448  # Pixels. It finds whoever is large enough to be a photo's subject.
_IMAGENET = ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
_LEAST_CHANCE = 0.5
_SAME = 0.75  # The overlap from which two boxes are of one person.
_MOST = 24


class PersonDetector:
    def __init__(self, folder: str, device: str) -> None:
        from transformers import DetrForObjectDetection

        quieten_transformers()
        self._device, _ = choose_device(device)
        self._model: Any = DetrForObjectDetection.from_pretrained(folder)
        self._model.to(self._device, memory_format=torch.channels_last).eval()

    @torch.inference_mode()
    def find(self, picture: Image.Image) -> list[DetectedPerson]:
        """The people in a picture, the largest first."""
        small = cut_out(picture, Box(0, 0, 1, 1), math.sqrt(_AREA / (picture.width * picture.height)))
        pixels = functional.normalize(functional.to_tensor(small), *_IMAGENET)[None]
        found = self._model(pixel_values=pixels.to(self._device, memory_format=torch.channels_last))
        chances = found.logits[0].softmax(-1)[:, self._model.config.label2id["person"]].cpu()
        boxes: list[Box] = []
        for at in chances.argsort(descending=True)[: int((chances >= _LEAST_CHANCE).sum())]:
            box = Box.around(*found.pred_boxes[0, at].tolist()).clipped()
            if box.width and box.height and not any(_is_same(box, other) for other in boxes):
                boxes.append(box)
        sizes = {
            box: max(box.width * picture.width, box.height * picture.height) / max(picture.size)
            for box in boxes
        }
        return [
            DetectedPerson(
                box, round(sizes[box], 3), blur(picture, _middle(box)), shirt_colours(picture, box)
            )
            for box in sorted(sizes, key=lambda box: -sizes[box])[:_MOST]
        ]


def _is_same(one: Box, other: Box) -> bool:
    """Whether two boxes are of one person. DETR often gives one with and one without an arm."""
    across = min(one.right, other.right) - max(one.left, other.left)
    down = min(one.bottom, other.bottom) - max(one.top, other.top)
    return across >= _SAME * min(one.width, other.width) and down >= _SAME * max(one.height, other.height)


def _middle(body: Box) -> Box:
    """The middle of a person's box, which has the least background."""
    return Box.around(body.x, body.top + 0.35 * body.height, 0.5 * body.width, 0.6 * body.height)
