"""A disk cache of chat models' answers, by request, picture and model."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from cutline.models.chat.conversation import Answer, ChatModel, Conversation
from cutline.models.vision.picture_cache import PictureCache


class ReplyCache:
    """The cached answers of the model that `source` identifies. A private answer is stored as "…"."""

    def __init__(
        self, file: Path, cap_mb: int | None, source: str, is_private: Callable[[str], bool]
    ) -> None:
        self._file, self._cap_mb, self._source, self._is_private = file, cap_mb, source, is_private

    def get(self, key: str) -> str | None:
        with self._open() as cache:
            value = cache.get(self._source, key)
        return None if value is None else value.decode()

    def put(self, key: str, text: str) -> None:
        with self._open() as cache:
            cache.put(self._source, key, ("…" if self._is_private(text) else text).encode())

    def _open(self) -> "closing[PictureCache]":
        """Open the cache for one operation, since forgetting a person deletes the whole folder."""
        self._file.parent.mkdir(exist_ok=True)
        return closing(PictureCache(self._file, self._cap_mb, lambda _: ""))


class CachedModel:
    def __init__(self, model: ChatModel, cache: ReplyCache) -> None:
        self._model, self._cache, self.name = model, cache, model.name

    async def ask(self, conversation: Conversation) -> Answer:
        if (text := self._cache.get(conversation.key)) is not None:
            return Answer(text)
        answer = await self._model.ask(conversation)
        self._cache.put(conversation.key, answer.text)
        return answer
