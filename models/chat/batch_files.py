"""Requests and answers as files in OpenAI's batch format, which vLLM's `run-batch` also takes."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

from cutline.core.errors import CutlineError, Problem, Report
from cutline.core.folders import replacing
from cutline.core.spelling import digest
from cutline.models.chat.conversation import Answer, Conversation, NoAnswer, answer_in, complaint_in
from cutline.models.chat.reply_cache import ReplyCache

BATCH_WRITER = "the model of an answer file"
MOST_REQUESTS, MOST_BYTES = 50_000, 200_000_000  # OpenAI's limits for one file.
_LONGEST_LINE = 5_000_000
_ID = re.compile(r"([0-9a-f]{24})-([0-9a-f]{24})")


class RequestFiles:
    """A chat model that only writes each request to a batch file. A full file continues in NAME-2."""

    name = BATCH_WRITER

    def __init__(self, file: Path, model: str, stack: ExitStack) -> None:
        self._first, self._model, self._stack = file, model, stack
        self._stream: BinaryIO | None = None
        self._lines = 0
        self._asked: set[str] = set()
        self.files: list[Path] = []

    @property
    def count(self) -> int:
        return len(self._asked)

    async def ask(self, conversation: Conversation) -> Answer:
        identifier = f"{digest(conversation.photo)}-{conversation.key}"
        if identifier not in self._asked:
            self._asked.add(identifier)
            # A batch cannot be asked again without an option that its model refuses, so it has none.
            body = {"model": self._model, "messages": conversation.messages}
            request = {"custom_id": identifier, "method": "POST", "url": "/v1/chat/completions", "body": body}
            self._write(json.dumps(request).encode() + b"\n")
        raise NoAnswer("it has yet to answer", quiet=True)

    def _write(self, line: bytes) -> None:
        if not self._stream or self._lines >= MOST_REQUESTS or self._stream.tell() + len(line) > MOST_BYTES:
            file = (
                self._first.with_stem(f"{self._first.stem}-{len(self.files) + 1}")
                if self.files
                else self._first
            )
            check_request_file(file)
            self._stream = self._stack.enter_context(self._stack.enter_context(replacing(file)).open("wb"))
            self._lines = 0
            self.files.append(file)
        self._stream.write(line)
        self._lines += 1


def check_request_file(file: Path) -> None:
    """Refuse to overwrite a file unless it is empty or an earlier file of requests."""
    if file.exists():
        with file.open("rb") as stream:
            if not re.match(rb'\{"custom_id": "[0-9a-f-]+", "method"|$', stream.read(100)):
                raise CutlineError(f"{file} exists and holds no requests; choose another name.")


class AnswerFiles:
    """A chat model that replays the answers read from batch files."""

    name = BATCH_WRITER

    def __init__(self, cache: ReplyCache) -> None:
        self._cache = cache
        self._failures: dict[str, str] = {}
        self._tokens: dict[str, int] = {}
        self._photos: set[str] = set()
        self.unused: dict[str, tuple[Path, int]] = {}  # The lines whose photos have not been drafted.

    def read(self, file: Path, report: Report) -> None:
        read = 0
        for number, row in _rows(file, report):
            if not (found := _ID.fullmatch(str(row.get("custom_id")))):
                report(Problem(str(file), f"line {number}", "its custom_id is none that Cutline has written"))
                continue
            if isinstance(body := row.get("body"), dict) and "messages" in body:
                raise CutlineError(f"{file} holds requests; give the file that the model has written.")
            read += 1
            self._photos.add(found[1])
            self.unused[found[1]] = file, number
            try:
                answer = _answer(row)
                self._cache.put(found[2], answer.text)
                self._tokens[found[2]] = answer.tokens
            except NoAnswer as cause:
                self._failures[found[2]] = f"its request failed in line {number} of {file.name}, as {cause}"
        if not read:
            raise CutlineError(f"{file} holds no answer to a request of Cutline's.")

    def has_answer(self, photo: str) -> bool:
        return digest(photo) in self._photos

    async def ask(self, conversation: Conversation) -> Answer:
        photo, key = digest(conversation.photo), conversation.key
        self.unused.pop(photo, None)
        if (text := self._cache.get(key)) is not None:
            return Answer(text, self._tokens.pop(key, 0))
        if key in self._failures:
            raise NoAnswer(self._failures[key])
        if conversation.turns[1:]:
            raise NoAnswer("it has not been asked a second time", quiet=True)
        older = "its answer was made for an older brief, since the photo or the captions near it have changed"
        raise NoAnswer(older if photo in self._photos else "its answer is missing")


def _rows(file: Path, report: Report) -> Iterator[tuple[int, dict[str, Any]]]:
    with file.open("rb") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_LINE), b""), 1):
            if len(line) >= _LONGEST_LINE:
                raise CutlineError(f"{file}, line {number}: a line may have {_LONGEST_LINE:,} bytes at most.")
            try:
                if line.strip():
                    yield number, {**json.loads(line)}
            except (ValueError, TypeError, RecursionError):
                report(Problem(str(file), f"line {number}", "it is not a JSON object"))


def _answer(row: dict[str, Any]) -> Answer:
    response = row["response"] if isinstance(row.get("response"), dict) else {}
    body, status = response.get("body", response), response.get("status_code", 200)
    if row.get("error") or status != 200:
        raise NoAnswer(f"the model answered with an error{complaint_in(row if row.get('error') else body)}")
    return answer_in(body)
