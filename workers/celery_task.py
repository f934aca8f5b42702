"""A Celery worker that does one chunk at a time, in the process that holds the models.

Nothing is forked, so CUDA works, and so should Windows. `supervisor` starts these and replaces them.
"""

import faulthandler
import logging
import os
import sys
import threading
import warnings
from contextlib import suppress
from pathlib import Path

from celery.exceptions import SecurityWarning

from cutline.core.errors import CutlineError
from cutline.core.folders import LibraryFolder
from cutline.services.jobs.runner import Runner
from cutline.workers.celery_app import TASK, VARIABLE, celery_app, dispatch

_LOG = logging.getLogger("cutline.worker")


def consume(library: LibraryFolder, name: str, queues: list[str]) -> None:
    app, runner = celery_app(os.environ[VARIABLE], library), Runner(library, name)

    def chunk(key: str) -> None:
        try:
            runner.take(key)
        except Exception:  # Its outcome is not recorded, and only this process's end frees the chunk.
            _LOG.exception("The chunk %s could not be finished.", key)
            os._exit(1)
        with suppress(CutlineError):  # The supervisor sends them otherwise, a little later.
            dispatch(app, runner.workspace.database)

    app.task(name=TASK)(chunk)
    quiet = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
    app.Worker(hostname=name, queues=queues, pool="solo", concurrency=1, loglevel="CRITICAL", **quiet).start()


def _end_with_supervisor() -> None:
    """Its end of the pipe closes however it dies."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    faulthandler.enable()
    warnings.simplefilter("ignore", SecurityWarning)
    _LOG.addHandler(logging.StreamHandler())
    _LOG.setLevel(logging.INFO)
    _LOG.propagate = False
    consume(LibraryFolder(Path(sys.argv[1])), sys.argv[2], sys.argv[3:])
