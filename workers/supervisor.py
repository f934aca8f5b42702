"""`cutline worker`: keeps its processes and the broker alive, and takes back the chunks of dead workers.

The heartbeat comes from here, since a process deep in a model may not answer for minutes. A process
that shows no progress for much longer is taken to hang, and is treated as if it had crashed.
"""

import os
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from threading import Event

import psutil

from cutline.core.errors import CutlineError, plain_os_errors
from cutline.core.progress import Say
from cutline.core.runtime.interrupts import interrupts_held
from cutline.core.runtime.processes import describe_exit, spawn_attached
from cutline.core.runtime.valkey import LocalValkey
from cutline.graph.database import Unreachable, check_room
from cutline.graph.jobs.heartbeats import SILENCE_SECONDS, beat, live_workers
from cutline.graph.jobs.job_records import active_jobs, settle_job
from cutline.services.jobs.failed_chunks import requeue_chunks
from cutline.services.library.workspace import Workspace
from cutline.workers.celery_app import VARIABLE, broker_url, celery_app, dispatch
from cutline.workers.watchdog_file import WatchdogFile

_ROUND_SECONDS = 2
_CANCEL_SECONDS = 20  # A process that has not dropped a cancelled job by then is killed.
_KILL_SECONDS = 10  # A process that waits for a lost drive cannot even be killed.


class Supervisor:
    """Runs and restarts worker processes. `threads` is for each process; by default they share the cores."""

    def __init__(
        self, workspace: Workspace, queues: Sequence[str], processes: int, threads: int | None, say: Say
    ) -> None:
        self._workspace, self._queues, self._size, self._say = workspace, list(queues), processes, say
        self._threads = threads or (
            max(1, (psutil.cpu_count(logical=False) or 1) // processes) if processes > 1 else None
        )
        self._children: dict[str, subprocess.Popen[bytes]] = {}
        self._watchdogs: dict[str, WatchdogFile] = {}
        self._gone: dict[str, str | None] = {}  # With the cause, if their chunk may be to blame.
        self._url = ""
        self._connected = time.monotonic()

    def run(self, stop: Event) -> None:
        """Supervise until `stop` is set. An error at the start is raised; later ones are reported once."""
        trouble = None
        try:
            self._round()
            self._say(f"The worker is ready for: {', '.join(self._queues)}.")
            while not stop.wait(_ROUND_SECONDS):
                try:
                    with interrupts_held(), plain_os_errors():
                        self._round()
                    now = None
                except CutlineError as error:
                    now = str(error)
                    if isinstance(error, Unreachable):
                        self._workspace.close()
                        self._connected = time.monotonic()
                if now != trouble:
                    self._say(now or "The worker goes on.")
                trouble = now
        finally:
            self._shut_down()

    def _round(self) -> None:
        database = self._workspace.database
        url = self._broker()
        self._replace_children(url)
        for name in self._heartbeat():
            self._kill(name)
        # After an outage of Neo4j every worker looks dead until it has been heard again.
        if time.monotonic() - self._connected > SILENCE_SECONDS / 2:
            requeue_chunks(self._workspace.database, self._workspace.folder, None, "its worker died")
        for job in active_jobs(database):
            settle_job(database, job)
        dispatch(self._app, database)
        check_room(self._workspace.folder)  # Its processes take no chunk until there is some.

    def _broker(self) -> str:
        folder, settings = self._workspace.folder, self._workspace.settings
        return broker_url(folder) or LocalValkey(folder).ensure_running(
            settings.conda_mirror, self._workspace.progress
        )

    def _replace_children(self, url: str) -> None:
        minutes = self._workspace.settings.stall_minutes
        for name, child in list(self._children.items()):
            if (status := child.poll()) is not None:
                self._say(f"A process {describe_exit(status)}, and is replaced.")
                self._kill(name, f"its worker {describe_exit(status)}")
            elif self._watchdogs[name].still_seconds() > 60 * minutes:
                self._say(f"A process made no progress for {minutes:g} minutes, and is replaced.")
                self._kill(name, f"its worker made no progress for {minutes:g} minutes")
            elif url != self._url:
                self._kill(name)
        if url != self._url:
            self._url, self._app = url, celery_app(url, self._workspace.folder)
        limits = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS") if self._threads else ()
        environment = os.environ | {VARIABLE: url} | dict.fromkeys(limits, str(self._threads))
        while len(self._children) < self._size:
            name = uuid.uuid4().hex[:12]
            command = [
                sys.executable,
                "-P",
                "-m",
                "cutline.workers.celery_task",
                str(os.getpid()),
                str(self._workspace.folder.path),
            ]
            self._watchdogs[name] = WatchdogFile(self._workspace.folder, name)
            self._children[name] = spawn_attached([*command, name, *self._queues], environment)

    def _heartbeat(self) -> list[str]:
        """Requeue dead processes' chunks and send the heartbeat. Returns those still on a cancelled job."""
        for name, cause in self._gone.items():
            requeue_chunks(self._workspace.database, self._workspace.folder, name, cause)
        database, host = self._workspace.database, socket.gethostname()
        overdue = beat(database, host, self._queues, self._children, self._gone, _CANCEL_SECONDS)
        self._gone.clear()
        return overdue

    def _kill(self, name: str, cause: str | None = None) -> None:
        child = self._children.pop(name)
        child.kill()
        with suppress(subprocess.TimeoutExpired):
            child.wait(_KILL_SECONDS)
        self._watchdogs.pop(name).remove()
        self._gone[name] = cause

    @interrupts_held()
    def _shut_down(self) -> None:
        """Kill the processes and requeue their chunks. The last worker stops the library's own broker."""
        for name in list(self._children):
            self._kill(name)
        with suppress(CutlineError):
            if self._gone:
                self._heartbeat()
                if not live_workers(self._workspace.database):
                    LocalValkey(self._workspace.folder).stop()
