"""What SigLIP and SmolVLM are given besides pictures, on any device."""

from pathlib import Path

from tokenizers import Tokenizer

# SmolVLM sees no keywords: given them, it invents events.
QUESTION = "Describe what is happening in this photo in one short sentence."
ANSWER_TOKENS = 40
_TEXT_TOKENS = 64  # SigLIP reads a text from its last position, so each is padded as in training.


class SiglipTokens:
    def __init__(self, folder: str) -> None:
        self._tokenizer = Tokenizer.from_file(str(Path(folder, "tokenizer.json")))
        self._tokenizer.enable_truncation(_TEXT_TOKENS)
        self._tokenizer.enable_padding(length=_TEXT_TOKENS, pad_id=self._tokenizer.token_to_id("</s>"))

    def of(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text.lower()).ids)
