"""Try a model on one of the library's photos, and make it the writer."""

import asyncio
import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from ipaddress import ip_address
from urllib.parse import urlsplit

from cutline.captions.graph_reader import GraphReader
from cutline.captions.rows import Caption
from cutline.core.caption_request import Request
from cutline.core.errors import CutlineError, Problem
from cutline.core.folders import LibraryFolder, write_private
from cutline.core.settings import Settings
from cutline.graph.posts.post_lookup import sample_picture
from cutline.models.chat.conversation import NoAnswer
from cutline.models.chat.server import ChatServer, ServerHealth
from cutline.services.caption.chat_model import key_for, open_chat_writer, saved_keys
from cutline.services.caption.draft_captions import MODEL_LOCK, open_captioner
from cutline.services.library.change_settings import fixed_settings, save_settings
from cutline.services.library.workspace import Workspace

# The address at which each program listens unless it is told otherwise.
PROGRAMS = {
    "Ollama": "http://localhost:11434/v1",
    "llama.cpp": "http://localhost:8080/v1",
    "LM Studio": "http://localhost:1234/v1",
}
WRITER_SETTINGS = ("vision_url", "vision_model")
_LISTING_SECONDS = 15
_LONGEST = 2_000


@dataclass(frozen=True)
class WriterChoice:
    """A model server's address, model and API key. An empty key means the one saved for the address."""

    url: str
    model: str = ""
    key: str = ""

    def __post_init__(self) -> None:
        texts = (self.url, self.model, self.key)
        if any(len(one) > _LONGEST or not one.isprintable() for one in texts) or not self.key.isascii():
            raise CutlineError(
                "The address, the model and the key must each be one short line of plain text."
            )
        try:
            parts = urlsplit(self.url)
            whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            whole = False
        if not whole:
            raise CutlineError(
                "The address must start with http:// or https://, as in http://localhost:8000/v1."
            )
        if "@" in parts.netloc or parts.query:
            raise CutlineError(
                "Backups hold the address, so give a key in its own field and not in the address."
            )


@dataclass(frozen=True)
class WriterTrial:
    """The result of trying a writer. `models` is the server's list. Without `written`, `failure` says why."""

    choice: WriterChoice
    models: tuple[str, ...] = ()
    built_in: Caption | None = None
    written: Caption | None = None
    failure: str | None = None


def without_key(url: str) -> str:
    """The address without its credentials and query string, safe to show on a page."""
    return re.sub(r"(?<=//)[^/]*@|\?.*", "", url)


def outside_host(url: str) -> str | None:
    """The host's name, unless it is this machine."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return None if ip_address(host).is_loopback else host
    return None if host == "localhost" else host


def try_writer(workspace: Workspace, choice: WriterChoice) -> WriterTrial:
    """Draft one photo with the built-in writer and the named model, or else the server's only model.

    Only the API key is stored, so that no page has to hold it.
    """
    if choice.key:
        keys = saved_keys(workspace.folder) | {choice.url: choice.key}
        write_private(workspace.folder.writer_keys, json.dumps(keys))
    models: tuple[str, ...] = ()
    if not choice.model:
        try:
            models = tuple(
                asyncio.run(_server(workspace.folder, workspace.settings, choice, _LISTING_SECONDS).models())
            )
        except NoAnswer as cause:
            return WriterTrial(choice, failure=f"The server did not list its models, as {cause}.")
        if len(models) != 1:
            return WriterTrial(choice, models, failure="Choose a model that can see pictures, and try again.")
        choice = replace(choice, model=models[0])
    graph, problems = GraphReader(workspace.linked()), list[Problem]()
    if not (photos := graph.photos(sample_picture(workspace.database))):
        return WriterTrial(
            choice, models, failure="The library has no photo to try it on. Add a shoot first."
        )
    server = _server(workspace.folder, workspace.settings, choice, workspace.settings.vision_seconds)
    with MODEL_LOCK, open_chat_writer(workspace, Request(), problems.append, server) as writing:
        rows = []
        for one in (None, writing and replace(writing, earlier=lambda _: {})):
            with open_captioner(workspace, graph, Request(), problems.append, one) as captioner:
                rows.append(captioner.caption(photos[0]).caption)
    built_in, written = rows
    if written.writer:
        return WriterTrial(choice, models, built_in, written)
    why = problems[-1].cause if problems else (written.reason or "").partition(", so ")[0]
    return WriterTrial(choice, models, built_in, failure=f"{why[:1].upper()}{why[1:]}.")


def choose_writer(workspace: Workspace, choice: WriterChoice | None) -> None:
    """Save the writer's settings and API key. None chooses the built-in writer."""
    if fixed_settings(WRITER_SETTINGS):
        raise CutlineError("The writer was fixed when Cutline was started.")
    keys = {choice.url: _key(workspace.folder, workspace.settings, choice)} if choice else {}
    write_private(workspace.folder.writer_keys, json.dumps(keys))
    save_settings(
        workspace, {"vision_url": choice and choice.url, "vision_model": (choice and choice.model) or None}
    )
    workspace.server_health.clear()


def _key(folder: LibraryFolder, settings: Settings, choice: WriterChoice) -> str:
    """The API key for this choice. A stored key is never sent to another address."""
    known = choice.url in (settings.vision_url, *saved_keys(folder))
    return choice.key or (key_for(folder, choice.url) if known else "")


def _server(folder: LibraryFolder, settings: Settings, choice: WriterChoice, seconds: float) -> ChatServer:
    return ChatServer(
        choice.url, choice.model or None, _key(folder, settings, choice), seconds, 1, ServerHealth()
    )
