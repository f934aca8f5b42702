"""A chat model behind an OpenAI-compatible address, such as Ollama's or llama.cpp's.

The `openai` client is not used. It retries a refused connection and a server's fault as it retries a busy
server, it has no limit on a reply's size or whole time, and it sends the OPENAI_* variables to any address.
"""

import asyncio
import json
import os
import ssl
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import httpx2
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from cutline.models.chat.conversation import Answer, Conversation, NoAnswer, answer_in, complaint_in

_CONNECT_SECONDS = 10
_MOST_BYTES = 1_000_000
_BUSY = (429, 502, 503, 529)
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 8
# A thinking model needs many tokens before its first word. A server that refuses an option is asked without.
_OPTIONS = {"max_completion_tokens": 8_192, "temperature": 0.2}
_FAILURES = 3
_PAUSE_SECONDS, _LONGEST_PAUSE = 120, 1_800


@dataclass
class ServerHealth:
    """A server's refused options and failures. It is kept between the runs of a watch or a worker."""

    refused: set[str] = field(default_factory=set)
    failures: int = 0  # In a row.
    pauses: int = 0
    paused_until: float = 0.0

    @property
    def is_paused(self) -> bool:
        return time.monotonic() < self.paused_until

    def fail(self, hung: bool) -> str:
        """Count a failure, and perhaps pause requests. Returns the text to add to the failure's cause."""
        self.failures += 1
        if self.is_paused or not (hung or self.failures >= _FAILURES):
            return ""
        seconds = min(_PAUSE_SECONDS * 4**self.pauses, _LONGEST_PAUSE)
        self.paused_until, self.pauses = time.monotonic() + seconds, self.pauses + 1
        return f"; nothing more is sent to it for {seconds // 60} minutes"


class ChatServer:
    """A client that sends to its one address alone: it follows no redirect and uses no proxy."""

    def __init__(
        self, url: str, model: str | None, key: str, seconds: float, at_once: int, health: ServerHealth
    ) -> None:
        self._url = url.rstrip("/").removesuffix("/chat/completions")
        self._model, self._key, self._seconds, self._health = model, key, seconds, health
        self._slots = asyncio.Semaphore(at_once)
        self._deadlines: set[asyncio.Timeout] = set()
        self._ssl_context = httpx2.create_ssl_context(trust_env=False)
        if bundle := os.environ.get("REQUESTS_CA_BUNDLE"):
            self._ssl_context = ssl.create_default_context(cafile=bundle)
        self.name = model or "the server's model"

    async def ask(self, conversation: Conversation) -> Answer:
        async with self._slots:
            health = self._health
            if health.is_paused:
                raise NoAnswer("it is being left alone after its last failures", quiet=True)
            body = {"messages": conversation.messages} | ({"model": self._model} if self._model else {})
            try:
                completion = await self._request("chat/completions", body)
            except TimeoutError:
                raise NoAnswer(
                    f"it gave no answer within {self._seconds:g} seconds{health.fail(True)}"
                ) from None
            except NoAnswer as cause:
                raise NoAnswer(f"{cause}{health.fail(False)}") from None
            health.failures = health.pauses = 0
            return answer_in(completion)

    async def models(self) -> list[str]:
        try:
            return [str(one["id"]) for one in (await self._request("models", None))["data"] or ()]
        except TimeoutError:
            raise NoAnswer(f"it gave no answer within {self._seconds:g} seconds") from None
        except (LookupError, TypeError):
            raise NoAnswer("its answer is no list of models") from None

    async def _request(self, path: str, body: dict[str, Any] | None) -> Any:
        """Send a request. Its answer restarts the others' timeouts, as a server may queue them."""
        async with asyncio.timeout(self._seconds) as deadline:
            self._deadlines.add(deadline)
            try:
                reply = await self._until_answered(path, body)
            finally:
                self._deadlines.remove(deadline)
        for other in (one for one in self._deadlines if not one.expired()):
            other.reschedule(asyncio.get_running_loop().time() + self._seconds)
        return reply

    async def _until_answered(self, path: str, body: dict[str, Any] | None) -> Any:
        wait = _FIRST_WAIT
        while True:
            options = {name: value for name, value in _OPTIONS.items() if name not in self._health.refused}
            response, text = await self._send(path, body and body | options)
            status, reply = response.status_code, None
            with suppress(ValueError, RecursionError):
                reply = json.loads(text.replace(self._key, "…") if self._key and status != 200 else text)
            if status == 200:
                return reply
            if status in (400, 422) and (refused := {name for name in options if name in text}):
                self._health.refused |= refused
            elif status in _BUSY and "insufficient_quota" not in text:
                asked = 0.0
                with suppress(InvalidHeader):
                    asked = Retry().parse_retry_after(response.headers.get("Retry-After", ""))
                await asyncio.sleep(max(wait, asked))
                wait = min(2 * wait, _LONGEST_WAIT)
            else:
                raise NoAnswer(f"it answered {status}{complaint_in(reply)}")

    async def _send(self, path: str, body: dict[str, Any] | None) -> tuple[httpx2.Response, str]:
        headers, content = {"Authorization": f"Bearer {self._key}"} if self._key else {}, b""
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        try:
            async with (
                httpx2.AsyncClient(
                    verify=self._ssl_context, trust_env=False, timeout=timeout, headers=headers
                ) as client,
                client.stream("POST" if body else "GET", f"{self._url}/{path}", json=body) as response,
            ):
                async for part in response.aiter_bytes():
                    if len(content := content + part) > _MOST_BYTES:
                        raise NoAnswer("its answer is too long")
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError):
            raise NoAnswer("it is out of reach") from None
        return response, content.decode(errors="replace")
