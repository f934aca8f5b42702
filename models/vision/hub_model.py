"""Any chat model with vision that Transformers knows, by its name on Hugging Face or by its folder."""

from pathlib import Path
from typing import Any

import torch
from PIL import Image

from cutline.core.errors import CutlineError, one_line
from cutline.models.hub import choose_device, quieten_transformers

_MAX_TOKENS = 60


class HubModel:
    """Code that comes with a model is never run, and weights are read only as safetensors."""

    def __init__(self, name: str, device: str) -> None:
        quieten_transformers()
        self._name = name
        self._device, self._dtype = choose_device(device)
        try:
            try:
                self._load(offline=True)
            except Exception:  # What is missing from the cache fails in many ways.
                self._load(offline=False)
        except Exception as error:
            raise self._failure("cannot be loaded", error) from error

    def _load(self, offline: bool) -> None:
        from transformers import AutoModelForImageTextToText, AutoProcessor

        source = str(Path(self._name).expanduser()) if self._name.startswith("~") else self._name
        how: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
        self._processor: Any = AutoProcessor.from_pretrained(source, **how)
        self._model: Any = AutoModelForImageTextToText.from_pretrained(
            source, dtype=self._dtype, use_safetensors=True, **how
        )
        self._model.to(self._device).eval()
        if hasattr(self._processor.image_processor, "do_image_splitting"):
            self._processor.image_processor.do_image_splitting = False  # Tiling is many times slower.

    @torch.inference_mode()
    def describe(self, picture: Image.Image, question: str) -> str:
        chat = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": question}]}]
        try:
            prompt = self._processor.apply_chat_template(chat, add_generation_prompt=True)
            inputs = self._processor(text=[prompt], images=[[picture]], return_tensors="pt")
            tokens = self._model.generate(
                **inputs.to(self._device, self._dtype), max_new_tokens=_MAX_TOKENS, do_sample=False
            )
        except (ValueError, TypeError, AttributeError, RuntimeError) as error:
            raise self._failure("cannot describe a picture", error) from error
        return str(
            self._processor.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
        ).strip()

    def _failure(self, what: str, error: Exception) -> CutlineError:
        return CutlineError(
            f"The setting vision_model names {self._name}, which {what}: {one_line(error)[:200]}."
        )
