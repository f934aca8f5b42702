"""What the admin's requests share, and the background tasks that it runs between them."""

import gc
import logging
import time
from collections.abc import Callable
from functools import partial
from threading import Event, Thread
from typing import cast

from flask import current_app
from werkzeug.local import LocalProxy

from cutline.core.errors import CutlineError, plain_os_errors
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Say, silent
from cutline.core.settings import Settings
from cutline.graph.analytics.stored_events import events_are_current, events_are_due
from cutline.graph.database import Database, Unreachable
from cutline.models.text.taggers import Taggers
from cutline.services.analytics.find_events import refresh_events
from cutline.services.caption.draft_captions import MODEL_LOCK
from cutline.services.caption.warm_up import load_text_models
from cutline.services.completion.typing_aids import TypingAids
from cutline.services.library.access import Access
from cutline.services.library.workspace import Workspace
from cutline.services.review import redraft
from cutline.services.review.query_warmup import warm_up_queries
from cutline.services.review.refresh import refresh_next
from cutline.services.review.review_order import ReviewOrders
from cutline.web.watches import Watches
from cutline.workers.celery_app import dispatch_now

_IDLE_SECONDS = 1
_PAUSE_SECONDS = 0.05  # Between two drafts, so that an editor's own goes first.
_LINK_SECONDS = 15  # The linker holds up decisions, so it waits this long for a pause in them.
_EVENTS_SECONDS = 2  # A page waits this long for new posts to be placed.


class AdminState:
    def __init__(self, folder: LibraryFolder, say: Say) -> None:
        self._workspace, self._say = Workspace(folder, silent), say
        self.folder, self.access, self.watches = folder, Access(folder), Watches(folder)
        self.worker_news: str | None = None  # What pages say of the admin's own worker while none is at work.
        self.orders, self.typing = ReviewOrders(), TypingAids(self._workspace)
        self._closed = Event()
        self._threads: list[Thread] = []
        self._last_linked = time.monotonic()

    @property
    def settings(self) -> Settings:
        return self._workspace.settings

    @property
    def workspace(self) -> Workspace:
        """The workspace, connected to Neo4j. Any `CutlineError` in connecting becomes `Unreachable`."""
        try:
            _ = self._workspace.database
        except CutlineError as error:
            raise Unreachable(str(error)) from error
        return self._workspace

    @property
    def database(self) -> Database:
        return self.workspace.database

    def open(self) -> None:
        """Start the background tasks, even if Neo4j is down, which the pages then report."""
        self._try(lambda: self.database, None)
        workspace = self._workspace
        tasks = (
            partial(self._repeat, workspace.linked, self._place),
            partial(self._repeat, partial(_load_tagger, workspace.taggers), self._redraft),
            partial(self._try, partial(warm_up_queries, workspace), ""),
        )
        self._threads = [Thread(target=task, daemon=True) for task in tasks]
        for thread in self._threads:
            thread.start()
        self.watches.resume()

    def close(self) -> None:
        self._closed.set()
        self.watches.close()
        for thread in self._threads:
            thread.join(_EVENTS_SECONDS)
        if not any(
            thread.is_alive() for thread in self._threads
        ):  # The driver cannot be closed in mid-query.
            self._workspace.close()

    def dispatch_jobs(self) -> None:
        """Send the waiting jobs to the broker. If it is down, the job's page says so."""
        dispatch_now(self.folder, self.database)

    def recover(self) -> None:
        self._workspace.recover()

    def events_settled(self) -> bool:
        """Whether every post has its event, after a short wait."""
        deadline = time.monotonic() + _EVENTS_SECONDS
        while events_are_due(self.database) and time.monotonic() < deadline:
            time.sleep(_PAUSE_SECONDS)
        return events_are_current(self.database)

    def _place(self) -> bool:
        now = time.monotonic()
        if now - self._workspace.last_decided > _IDLE_SECONDS or now - self._last_linked > _LINK_SECONDS:
            redraft.link_waiting(self.workspace)
            self._last_linked = time.monotonic()
        if events_are_due(self.database):
            refresh_events(self.workspace)
        return False

    def _redraft(self) -> bool:
        return refresh_next(self.workspace)

    def _repeat(self, first: Callable[[], object], task: Callable[[], bool]) -> None:
        busy, trouble = self._try(first, "")
        while not self._closed.wait(_PAUSE_SECONDS if busy else _IDLE_SECONDS):
            busy, trouble = self._try(task, trouble)

    def _try(self, task: Callable[[], object], said: str | None) -> tuple[bool, str | None]:
        """Run a task, and return whether it has more to do, and its error. A repeated error is not shown."""
        try:
            with plain_os_errors():
                return bool(task()), None
        except Exception as error:
            if not isinstance(error, CutlineError) and str(error) != said:
                logging.getLogger("cutline").exception("A background task of the admin has failed.")
            elif said is None:
                self._say(str(error))
            self.recover()
            return False, str(error)


def _load_tagger(taggers: Taggers) -> None:
    with MODEL_LOCK:
        load_text_models(taggers)
    gc.freeze()  # A full collection of the dictionaries would hold a request up for half a second.


admin = cast(
    AdminState, LocalProxy(lambda: current_app.extensions["cutline"])
)  # That of the current request.
