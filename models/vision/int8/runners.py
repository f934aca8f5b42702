"""Run the networks on pictures and texts. Each is written once, and kept with the downloads."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from PIL import Image
from tokenizers import Tokenizer

from cutline.core.folders import cache_folder
from cutline.models.onnx_sessions import open_session
from cutline.models.vision.int8 import shapes
from cutline.models.vision.prompts_and_tokens import ANSWER_TOKENS, Prompt, SiglipTokens

Array = NDArray[np.float32]

_VERSION = 1  # Of the layouts and of the rounding.
_END, _FRAME = "<end_of_utterance>", "<fake_token_around_image>"


class ImageEncoder:
    def __init__(self, folder: str) -> None:
        self._network = _network(folder, "image_encoder")

    def embed(self, pictures: Sequence[Image.Image]) -> Array:
        """One unit vector for each picture."""
        pixels = (_pixels(one, shapes.SIGLIP_SIDE, Image.Resampling.BICUBIC) for one in pictures)
        return _unit(np.concatenate([self._network.run(None, {"pixels": one})[0][0] for one in pixels]))


class TextEncoder:
    def __init__(self, folder: str) -> None:
        self._network, self._tokens = _network(folder, "text_encoder"), SiglipTokens(folder)

    def embed(self, texts: Sequence[str]) -> Array:
        """One unit vector for each text."""
        return _unit(
            self._network.run(None, {"ids": np.array(list(map(self._tokens.of, texts)), np.int64)})[0]
        )


class ImageCaptioner:
    def __init__(self, folder: str) -> None:
        self._vision_encoder, self._token_embedding, self._decoder = (
            _network(folder, one) for one in ("vision_encoder", "token_embedding", "decoder")
        )
        self._tokenizer = Tokenizer.from_file(str(Path(folder, "tokenizer.json")))

    def describe(self, pictures: Sequence[Image.Image], prompt: Prompt) -> list[str]:
        """One sentence for each picture. They are decoded as a batch, which costs little more than one."""
        empty = [np.zeros((1, shapes.KV_HEADS, 0, shapes.HEAD_WIDTH), np.float32)] * shapes.KV_CACHE_TENSORS
        asked = [self._decoded(self._question(one, prompt), empty) for one in pictures]
        scores, *kv_cache = map(np.concatenate, zip(*asked, strict=True))
        del asked
        answers: list[list[int]] = [[] for _ in pictures]
        going, ends = np.arange(len(pictures)), self._tokenizer.encode(f"{_END}.").ids
        for left in reversed(range(ANSWER_TOKENS)):
            best = scores.argmax(axis=-1)
            for at, token in zip(going, best, strict=True):
                answers[at].append(int(token))
            if not (left and (unfinished := ~np.isin(best, ends)).any()):
                break
            if not unfinished.all():
                going, best, kv_cache = (
                    going[unfinished],
                    best[unfinished],
                    [one[unfinished] for one in kv_cache],
                )
            scores, *kv_cache = self._decoded(self._embedded(best[:, None]), kv_cache)
        return [self._tokenizer.decode(one).strip() for one in answers]

    def _question(self, picture: Image.Image, prompt: Prompt) -> Array:
        texts = (
            f"<|im_start|>User:{_FRAME}<global-img>",
            f"{_FRAME}{prompt.question}{_END}\nAssistant: {prompt.opening}".rstrip(),
        )
        before, after = (self._embedded([self._tokenizer.encode(one).ids]) for one in texts)
        [seen] = self._vision_encoder.run(
            None, {"pixels": _pixels(picture, shapes.SMOLVLM_SIDE, Image.Resampling.LANCZOS)}
        )
        return np.concatenate([before, seen, after], axis=1)

    def _embedded(self, ids: object) -> Array:
        return np.asarray(self._token_embedding.run(None, {"ids": np.asarray(ids, np.int64)})[0])

    def _decoded(self, tokens: Array, kv_cache: Sequence[Array]) -> list[Array]:
        length = np.array(kv_cache[0].shape[2] + tokens.shape[1], np.int32)
        given = {"tokens": tokens, "last": np.full(len(tokens), length - 1, np.int32), "length": length}
        return list(self._decoder.run(None, given | {f"before{at}": one for at, one in enumerate(kv_cache)}))


def _network(folder: str, layout: str) -> Any:
    """An ONNX session for a layout, which is built on first use. `folder` is named after the commit."""
    home = cache_folder() / f"int8-{_VERSION}" / f"{Path(folder).name}-{layout}"
    if not home.exists():
        from cutline.models.vision.int8.layouts import LAYOUTS
        from cutline.models.vision.int8.network import write_network

        with FileLock(f"{home}.lock"):
            if not home.exists():
                shutil.rmtree(partial := home.with_suffix(".part"), ignore_errors=True)
                partial.mkdir()
                write_network(LAYOUTS[layout], Path(folder, "model.safetensors"), partial / "network.onnx")
                partial.rename(home)
    return open_session(home / "network.onnx")


def _pixels(picture: Image.Image, side: int, method: Image.Resampling) -> Array:
    values = np.asarray(picture.resize((side, side), method), np.float32).transpose(2, 0, 1)
    return values[None] / np.float32(127.5) - 1


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)
