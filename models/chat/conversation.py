"""What a chat model is asked and what it answers, in the format of OpenAI's chat completions."""

import base64
import hashlib
import io
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from PIL import Image

from cutline.core.errors import one_line
from cutline.core.spelling import digest
from cutline.models.vision.picture_files import open_picture

_SIDE = 1_024
_LONGEST_ANSWER = 4_000


class NoAnswer(Exception):
    """The model gave no usable answer. The message is the cause, which is not reported if `quiet`."""

    def __init__(self, cause: str, quiet: bool = False) -> None:
        super().__init__(cause)
        self.quiet = quiet


@dataclass(frozen=True)
class Conversation:
    """A request. `turns` alternate between user and model. `photo` is the post's key, and is not sent."""

    photo: str
    instructions: str
    picture: bytes
    turns: tuple[str, ...]

    @cached_property
    def key(self) -> str:
        return digest(ascii((self.instructions, hashlib.sha256(self.picture).hexdigest(), self.turns)))

    @property
    def messages(self) -> list[dict[str, Any]]:
        url = f"data:image/jpeg;base64,{base64.b64encode(self.picture).decode()}"
        first = [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": self.turns[0]}]
        later = (
            {"role": ("assistant", "user")[at % 2], "content": one} for at, one in enumerate(self.turns[1:])
        )
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": first}, *later]


@dataclass(frozen=True)
class Answer:
    text: str
    tokens: int = 0  # Read and written, as the model counts them.


class ChatModel(Protocol):
    name: str

    async def ask(self, conversation: Conversation) -> Answer: ...


def reduced_jpeg(path: str) -> bytes:
    """The picture as a downscaled JPEG, without the file's metadata."""
    picture = open_picture(path, _SIDE)
    picture.thumbnail((_SIDE, _SIDE))
    Image.frombytes("RGB", picture.size, picture.tobytes()).save(stream := io.BytesIO(), "JPEG", quality=85)
    return stream.getvalue()


def answer_in(completion: Any) -> Answer:
    """The text of a chat completion, without the reasoning that some models put before it."""
    try:
        choice = completion["choices"][0]
        content = choice["message"].get("content") or ""
        if isinstance(content, list):
            content = " ".join(part["text"] for part in content if part.get("type") == "text")
        tokens = int((completion.get("usage") or {}).get("total_tokens") or 0)
        text = without_reasoning(content)
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
        raise NoAnswer("its answer is not a chat completion") from None
    if choice.get("finish_reason") == "length":
        raise NoAnswer("it ran out of tokens before it had finished")
    if not text:
        raise NoAnswer("its answer is empty")
    return Answer(text, tokens)


def without_reasoning(text: str) -> str:
    """A reply without its <think> block. Some chat templates leave only the closing tag in the reply."""
    text = text.rpartition("</think>")[2].partition("<think>")[0].strip()
    return text.encode(errors="ignore").decode()[:_LONGEST_ANSWER]


def complaint_in(body: Any) -> str:
    """What a server says of its error, in brackets, or nothing."""
    error = body.get("error") or body.get("detail") or body if isinstance(body, dict) else body
    said = error.get("message") if isinstance(error, dict) else error
    return f" ({''.join(filter(str.isprintable, one_line(said)))[:200]})" if said else ""
