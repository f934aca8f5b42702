"""A Celery worker that does one chunk at a time, in the process that holds the models.

Nothing is forked, so CUDA works, and so should Windows. `supervisor` starts these and replaces them.
"""

import faulthandler
import gc
import logging
import os
import sys
import threading
import time
import warnings
from contextlib import suppress
from pathlib import Path

import psutil
from celery.exceptions import SecurityWarning

from cutline.core.errors import CutlineError
from cutline.core.folders import LibraryFolder
from cutline.core.runtime.processes import GC_THRESHOLD, is_alive
from cutline.core.watchdog import has_progressed
from cutline.services.jobs.runner import Runner
from cutline.workers.celery_app import TASK, VARIABLE, celery_app, dispatch
from cutline.workers.watchdog_file import WatchdogFile

_LOG = logging.getLogger("cutline.worker")
_WATCH_SECONDS = 0.5


def consume(library: LibraryFolder, name: str, queues: list[str], busy: threading.Event) -> None:
    app, runner = celery_app(os.environ[VARIABLE], library), Runner(library, name)

    def chunk(key: str) -> None:
        busy.set()
        try:
            runner.take(key)
        except Exception:  # Its outcome is not recorded, and only this process's end frees the chunk.
            _LOG.exception("The chunk %s could not be finished.", key)
            os._exit(1)
        with suppress(CutlineError):  # The supervisor sends them otherwise, a little later.
            dispatch(app, runner.workspace.database)
        busy.clear()

    app.task(name=TASK)(chunk)
    quiet = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
    app.Worker(hostname=name, queues=queues, pool="solo", concurrency=1, loglevel="CRITICAL", **quiet).start()


def _report_progress(supervisor: int, file: WatchdogFile, busy: threading.Event) -> None:
    """Show the supervisor that this process makes progress, and end when the supervisor does.

    It polls: on Windows, a thread that reads a piped stdin keeps SciPy from loading (numpy issue 24290).
    """
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(supervisor)
        while is_alive(process):
            if has_progressed() or not busy.is_set():
                file.touch()
            time.sleep(_WATCH_SECONDS)
    file.remove()
    os._exit(0)


def main(supervisor: str, folder: str, name: str, *queues: str) -> None:
    library, busy = LibraryFolder(Path(folder)), threading.Event()
    watched = int(supervisor), WatchdogFile(library, name), busy
    threading.Thread(target=_report_progress, args=watched, daemon=True).start()
    faulthandler.enable()
    gc.set_threshold(GC_THRESHOLD)
    warnings.simplefilter("ignore", SecurityWarning)
    _LOG.setLevel(logging.INFO)
    whole = logging.getLogger("cutline")
    whole.setLevel(logging.WARNING)
    whole.addHandler(logging.StreamHandler())
    whole.propagate = False
    consume(library, name, list(queues), busy)


if __name__ == "__main__":
    main(*sys.argv[1:])
