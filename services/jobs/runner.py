"""One worker process: claim a chunk, do it, and record the outcome, whatever happens to Neo4j meanwhile."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from cutline.core.errors import CutlineError, Problem, one_line, plain_os_errors
from cutline.core.folders import LibraryFolder
from cutline.core.watchdog import note_progress, watchdog_suspended
from cutline.graph.database import Database, DiskFull, Unreachable, check_room
from cutline.graph.jobs.chunks import RunningChunk, claim, report
from cutline.graph.jobs.job_records import settle_job
from cutline.models.vision.picture_files import guarded
from cutline.services.jobs.failed_chunks import packed, picture_guard, record_failure
from cutline.services.jobs.steps import ChunkSteps
from cutline.services.jobs.tasks import run_task
from cutline.services.library.workspace import Workspace

T = TypeVar("T")

_LOG = logging.getLogger("cutline.worker")
_REPORT_SECONDS = 1
_OUTAGES = 5  # In one chunk. After so many, it may be the chunk that brings Neo4j down.
_MESSAGES = 200


class _Dropped(BaseException):
    """Raised when the job has been cancelled, or the chunk given to another worker."""


class Runner:
    def __init__(self, folder: LibraryFolder, name: str) -> None:
        self.workspace, self._name = Workspace(folder, self._progress), name
        self._busy: RunningChunk | None = None
        self._messages: list[str] = []
        self._due = 0.0

    def take(self, key: str) -> None:
        """Claim and run a chunk. One that is not waiting is skipped, so a repeated message is safe."""
        outages = 0
        while chunk := self._with_retries(partial(self._claim, key)):
            try:
                record = self._attempt(chunk)
            except Unreachable as error:
                self.workspace.close()
                outages += not isinstance(error, DiskFull)
                if outages < _OUTAGES:
                    continue
                record = partial(self._record_failure, chunk, one_line(error))
            self._with_retries(record)
            self._with_retries(partial(settle_job, job=chunk.job))
            return

    def _claim(self, key: str, database: Database) -> RunningChunk | None:
        check_room(self.workspace.folder)
        return claim(database, key, self._name)

    def _attempt(self, chunk: RunningChunk) -> Callable[[Database], object]:
        """Do the work, and return what records its outcome."""
        problems: list[Problem] = []
        self._messages, start = [], time.monotonic()
        try:
            self._busy = chunk
            with plain_os_errors(), guarded(picture_guard(self.workspace.folder, chunk)):
                if chunk.step == "task":
                    run_task(self.workspace, chunk.job, chunk.order, problems.append, self._messages.append)
                else:
                    ChunkSteps(self.workspace, chunk, problems.append, self._messages.append).run()
        except Unreachable:
            raise
        except _Dropped:
            return lambda database: report(database, chunk, state="waiting")
        except CutlineError as error:  # No other post would fare better.
            check_room(self.workspace.folder)
            _LOG.info("Job %d has failed: %s", chunk.job, error)
            return partial(report, running=chunk, error=str(error), state="failed")
        except Exception as error:
            check_room(self.workspace.folder)
            _LOG.exception("Job %d: the step %s has crashed.", chunk.job, chunk.step)
            return partial(
                self._record_failure, chunk, f"Cutline failed with {type(error).__name__}: {one_line(error)}"
            )
        finally:
            self._busy = None
        posts = f" of {len(chunk.items)} photos" if chunk.items else ""
        _LOG.info("Job %d: %s%s took %.1f s.", chunk.job, chunk.step, posts, time.monotonic() - start)
        left_out, messages = list(map(packed, problems)), self._messages[-_MESSAGES:]
        return partial(report, running=chunk, state="done", problems=left_out, messages=messages)

    def _record_failure(self, chunk: RunningChunk, cause: str, _: Database) -> None:
        record_failure(self.workspace.database, self.workspace.folder, chunk, cause)

    def _progress(self, stage: str, done: int, total: int | None) -> None:
        note_progress()
        if not (chunk := self._busy) or time.monotonic() < self._due:
            return
        self._busy = None  # Starting Neo4j reports progress too.
        try:
            messages = self._messages[-_MESSAGES:]
            if not report(
                self.workspace.database, chunk, stage=stage, done=done, total=total, messages=messages
            ):
                raise _Dropped
            self._due = time.monotonic() + _REPORT_SECONDS
        except Unreachable:
            if chunk.step != "train":  # Training goes on without Neo4j.
                raise
            self.workspace.close()
            self._due = time.monotonic() + 60 * _REPORT_SECONDS
        finally:
            self._busy = chunk

    @watchdog_suspended()
    def _with_retries(self, action: Callable[[Database], T]) -> T:
        while True:
            try:
                return action(self.workspace.database)
            except Unreachable:
                self.workspace.close()
                time.sleep(1)
