"""Opens the model that the settings choose to write the captions."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from anyio.from_thread import start_blocking_portal

from cutline.captions.methods.async_writer import AsyncWriter
from cutline.captions.rows import Caption
from cutline.core.caption_request import Request
from cutline.core.errors import Report
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Say
from cutline.core.spelling import digest
from cutline.graph.posts.post_store import stored_posts
from cutline.graph.review.stored_draft import StoredReply
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.models.chat.batch_files import BATCH_WRITER, AnswerFiles
from cutline.models.chat.conversation import ChatModel
from cutline.models.chat.reply_cache import CachedModel, ReplyCache
from cutline.models.chat.server import ChatServer
from cutline.services.library.workspace import Workspace

KEY_VARIABLE = "CUTLINE_VISION_KEY"


@contextmanager
def open_chat_writer(
    workspace: Workspace,
    request: Request,
    report: Report,
    model: ChatModel | None = None,
    keeps: bool = False,
) -> Iterator[AsyncWriter | None]:
    """Open the chat-model writer, or yield None unless `auto` has vision. `model` replaces the chosen one.

    A caption from an answer file is reused until its photo's facts change, since it cannot be asked for again
    at once. With `keeps`, so is any model's: otherwise each decision would send all its neighbours again.
    """
    if not (request.vision and request.method == "auto"):
        yield None
        return

    def earlier(keys: Sequence[str]) -> dict[str, StoredReply]:
        if isinstance(model, AnswerFiles):
            keys = [key for key in keys if not model.has_answer(key)]
        replies = (
            (key, one.draft and one.draft.reply)
            for key, one in stored_posts(workspace.database, keys).items()
        )
        return {key: one for key, one in replies if one and (keeps or one.writer == BATCH_WRITER)}

    with start_blocking_portal() as portal:  # An error or Ctrl-C cancels the requests that are in flight.
        chosen = model or chosen_model(workspace)
        yield AsyncWriter(chosen, portal, earlier, report, is_live=bool(chosen and not model))


def counting_tokens(rows: Iterable[Caption], say: Say) -> Iterator[Caption]:
    """Yield the rows, and then say how many a chat model wrote and how many tokens it used."""
    written = tokens = 0
    for row in rows:
        written, tokens = written + bool(row.writer), tokens + row.tokens
        yield row
    if written or tokens:
        say(f"Written by the model: {written:,}. Tokens used: {tokens:,}.")


def chosen_model(workspace: Workspace) -> ChatModel | None:
    settings = workspace.settings
    url, name = settings.vision_url, settings.vision_model
    if url:
        key = key_for(workspace.folder, url)
        health = workspace.server_health[url, name, key]
        model: ChatModel = ChatServer(
            url, name, key, settings.vision_seconds, settings.vision_requests, health
        )
    elif name:
        model = _hub_model(name, settings.device)
    else:
        return None
    return CachedModel(model, reply_cache(workspace, digest(repr((url, name)))))


def reply_cache(workspace: Workspace, source: str) -> ReplyCache:
    """The cache of a model's replies. It blanks any with a forgotten name, which a model may know."""
    forgotten = ForgottenNames.of(workspace.database)
    return ReplyCache(workspace.folder.replies, workspace.settings.cache_mb, source, forgotten.named_in)


def key_for(folder: LibraryFolder, url: str) -> str:
    """The API key for this address: the one saved on the Setup page, or else the environment's."""
    return saved_keys(folder).get(url, os.environ.get(KEY_VARIABLE, "").strip())


def saved_keys(folder: LibraryFolder) -> dict[str, str]:
    return dict(json.loads(folder.writer_keys.read_text("utf-8"))) if folder.writer_keys.exists() else {}


@cache
def _hub_model(name: str, device: str) -> ChatModel:
    from cutline.models.chat.hub_model import HubModel

    return HubModel(name, device)
