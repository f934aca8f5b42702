"""Any chat model with vision that Transformers knows, by its name on Hugging Face or by its folder."""

import asyncio
import io
from pathlib import Path
from threading import Lock
from typing import Any

import torch
from PIL import Image

from cutline.core.errors import CutlineError, one_line
from cutline.models.chat.conversation import Answer, Conversation, NoAnswer, without_reasoning
from cutline.models.hub import choose_device, quieten_transformers

_MAX_TOKENS = 1_024


class HubModel:
    """A chat model run in this process. Its own code is never run, and only safetensors are read."""

    def __init__(self, name: str, device: str) -> None:
        quieten_transformers()
        self.name, self._lock = name, Lock()
        self._device, self._dtype = choose_device(device)
        try:
            try:
                self._load(offline=True)
            except Exception:  # What is missing from the cache fails in many ways.
                self._load(offline=False)
        except Exception as error:
            raise CutlineError(
                f"The setting vision_model names {name}, which cannot be loaded: {one_line(error)[:200]}."
            ) from error

    def _load(self, offline: bool) -> None:
        from transformers import AutoModelForImageTextToText, AutoProcessor

        source = str(Path(self.name).expanduser()) if self.name.startswith("~") else self.name
        how: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
        self._processor: Any = AutoProcessor.from_pretrained(source, **how)
        self._model: Any = AutoModelForImageTextToText.from_pretrained(
            source, dtype=self._dtype, use_safetensors=True, **how
        )
        self._model.to(self._device).eval()
        if hasattr(self._processor.image_processor, "do_image_splitting"):
            self._processor.image_processor.do_image_splitting = False  # Tiling is many times slower.

    async def ask(self, conversation: Conversation) -> Answer:
        return await asyncio.to_thread(self._generate, conversation)

    @torch.inference_mode()
    def _generate(self, conversation: Conversation) -> Answer:
        """Generate a reply. The instructions open the first turn, as some templates have no system role."""
        texts = (f"{conversation.instructions}\n\n{conversation.turns[0]}", *conversation.turns[1:])
        chat = [
            {
                "role": ("user", "assistant")[at % 2],
                "content": [{"type": "image"}] * (not at) + [{"type": "text", "text": text}],
            }
            for at, text in enumerate(texts)
        ]
        with self._lock:
            try:
                prompt = self._processor.apply_chat_template(chat, add_generation_prompt=True)
                picture = Image.open(io.BytesIO(conversation.picture))
                inputs = self._processor(text=[prompt], images=[[picture]], return_tensors="pt")
                [tokens] = self._model.generate(
                    **inputs.to(self._device, self._dtype), max_new_tokens=_MAX_TOKENS, do_sample=False
                )
            except (ValueError, TypeError, AttributeError, RuntimeError) as error:
                raise NoAnswer(f"it cannot read the request ({one_line(error)[:200]})") from error
        written = tokens[inputs["input_ids"].shape[1] :]
        if len(written) >= _MAX_TOKENS:
            raise NoAnswer("it ran out of tokens before it had finished")
        if not (text := without_reasoning(self._processor.decode(written, skip_special_tokens=True))):
            raise NoAnswer("its answer is empty")
        return Answer(text, len(tokens))
