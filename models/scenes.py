"""One plain sentence about a picture, by SmolVLM. It sees no keywords: given them, it invents events."""

from typing import Any

import torch
from PIL import Image

from cutline.models.hub import choose_device, quieten_transformers

_ASK = "Describe what is happening in this photo in one short sentence."
_MAX_TOKENS = 40


class SceneModel:
    def __init__(self, folder: str, device: str) -> None:
        from transformers import AutoModelForImageTextToText, AutoProcessor

        quieten_transformers()
        self._device, self._dtype = choose_device(device)
        self._processor = AutoProcessor.from_pretrained(folder)
        self._model: Any = AutoModelForImageTextToText.from_pretrained(folder, dtype=self._dtype)
        self._model.to(self._device).eval()

    @torch.inference_mode()
    def describe(self, picture: Image.Image) -> str:
        chat = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": _ASK}]}]
        inputs = self._processor(
            text=self._processor.apply_chat_template(chat, add_generation_prompt=True),
            images=[picture],
            do_image_splitting=False,  # Tiling is many times slower and writes no better.
            return_tensors="pt",
        ).to(self._device, self._dtype)
        tokens = self._model.generate(**inputs, max_new_tokens=_MAX_TOKENS, do_sample=False)
        return str(
            self._processor.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
        ).strip()
