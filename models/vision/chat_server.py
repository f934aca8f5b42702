"""A vision model behind an OpenAI-compatible address, such as Ollama's or llama.cpp's."""

import base64
import io
import json
import os
import re
import time

import requests
from PIL import Image
from urllib3.exceptions import HTTPError, ReadTimeoutError

from cutline.core.errors import one_line
from cutline.core.pulse import unhurried

KEY_VARIABLE = "CUTLINE_VISION_KEY"
_CONNECT_SECONDS = 10
_MOST_BYTES = 1_000_000
_TOKENS = 300  # Some models think aloud first.
_THOUGHT = re.compile(r"(?s)<think>.*?(?:</think>|$)|[*_`#]")


class NoAnswer(Exception):
    """The message is the cause."""


class ChatServer:
    """Pictures go to that address alone: no redirect is followed, and no proxy is used."""

    def __init__(self, url: str, model: str | None, seconds: float) -> None:
        self._url = f"{url.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        self._model, self._seconds = model, seconds
        self.shown = requests.utils.urldefragauth(self._url)

    def describe(self, picture: Image.Image, question: str) -> str:
        parts = [
            {"type": "image_url", "image_url": {"url": _inline(picture)}},
            {"type": "text", "text": question},
        ]
        asked = {"messages": [{"role": "user", "content": parts}], "max_tokens": _TOKENS, "temperature": 0}
        status, body = self._post(asked | {"stream": False} | ({"model": self._model} if self._model else {}))
        if status != 200:
            raise NoAnswer(f"it answered {status}{_complaint(body)}")
        try:
            text = _THOUGHT.sub("", json.loads(body)["choices"][0]["message"]["content"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise NoAnswer("its answer is not a chat completion") from None
        if not (text := "".join(filter(str.isprintable, " ".join(text.split())))):
            raise NoAnswer("its answer is empty")
        return text[:500]

    @unhurried()
    def _post(self, asked: dict[str, object]) -> tuple[int, bytes]:
        deadline, late = time.monotonic() + self._seconds, f"it took more than {self._seconds:g} seconds"
        key = os.environ.get(KEY_VARIABLE, "").strip()
        try:
            with requests.Session() as session:
                session.trust_env = False
                reply = session.post(
                    self._url,
                    json=asked,
                    headers={"Authorization": f"Bearer {key}"} if key else {},
                    timeout=(_CONNECT_SECONDS, self._seconds),
                    allow_redirects=False,
                    stream=True,
                    verify=os.environ.get("REQUESTS_CA_BUNDLE") or True,
                )
                body = b""
                with reply:
                    while part := reply.raw.read1(1 << 16, decode_content=True):
                        body += part
                        if time.monotonic() > deadline or len(body) > _MOST_BYTES:
                            raise NoAnswer("its answer is too long" if len(body) > _MOST_BYTES else late)
                return reply.status_code, body
        except (requests.ReadTimeout, ReadTimeoutError):
            raise NoAnswer(late) from None
        except (requests.RequestException, HTTPError, UnicodeError):
            raise NoAnswer("it is out of reach") from None


def _inline(picture: Image.Image) -> str:
    """The pixels alone, without the file's metadata."""
    bare = Image.frombytes("RGB", picture.size, picture.tobytes())
    bare.save(stream := io.BytesIO(), "JPEG", quality=88)
    return f"data:image/jpeg;base64,{base64.b64encode(stream.getvalue()).decode()}"


def _complaint(body: bytes) -> str:
    try:
        error = json.loads(body)["error"]
        said = one_line(error["message"] if isinstance(error, dict) else error)
        return f" ({''.join(filter(str.isprintable, said))[:160]})"
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
