"""The folders that the admin watches. Each has a thread, and is taken up again when the admin starts."""

import logging
from collections import deque
from contextlib import closing
from threading import Event, Lock, Thread

from cutline.core.errors import Conflict, CutlineError, Problem, plain_os_errors
from cutline.core.folders import LibraryFolder
from cutline.core.progress import ignore_message, silent
from cutline.core.shoot_record import ShootRecord
from cutline.services.library.workspace import Workspace
from cutline.services.shoots.find_shoots import record_of
from cutline.services.watch.watch_folder import Watch
from cutline.services.watch.watch_options import check_free
from cutline.services.watch.watch_state import WatchFiles, WatchOptions, ever_watched

_SHOWN_PROBLEMS = 20
_RETRY_SECONDS = 5
_STOP_SECONDS = 30


class RunningWatch:
    def __init__(self, folder: LibraryFolder, shoot: str, options: WatchOptions) -> None:
        self.options = options
        self.problems: deque[Problem] = deque(maxlen=_SHOWN_PROBLEMS)
        self._watch: Watch | None = None
        self._failure: str | None = None
        self._stop = Event()
        self._thread = Thread(target=self._keep_running, args=(folder, shoot), daemon=True)
        self._thread.start()

    @property
    def trouble(self) -> str | None:
        return self._watch.trouble if self._watch else self._failure

    def stop(self) -> None:
        self._stop.set()
        self._thread.join(_STOP_SECONDS)

    def _keep_running(self, folder: LibraryFolder, shoot: str) -> None:
        while not self._stop.is_set():
            try:
                with plain_os_errors(), closing(Workspace(folder, silent)) as workspace:
                    record = record_of(workspace.database, shoot)
                    self._watch = Watch(workspace, record, self.options, self.problems.append, ignore_message)
                    deque(self._watch.run(self._stop), maxlen=0)
            except CutlineError as error:
                self._watch, self._failure = None, str(error)
            except Exception:
                logging.getLogger("cutline").exception("A watch has failed.")
                self._watch, self._failure = None, "The watch has failed, and starts again in a moment."
            self._stop.wait(_RETRY_SECONDS)


class Watches:
    def __init__(self, folder: LibraryFolder) -> None:
        self._folder, self._changing = folder, Lock()
        self._running: dict[str, RunningWatch] = {}

    def resume(self) -> None:
        for shoot in ever_watched(self._folder):
            if options := WatchFiles(self._folder, shoot).saved_options():
                self._running[shoot] = RunningWatch(self._folder, shoot, options)

    def of(self, shoot: str) -> RunningWatch | None:
        return self._running.get(shoot)

    def is_watched(self, shoot: str | None = None) -> bool:
        """Whether the admin or a command watches a folder for this shoot, or for any if none is given."""
        shoots = [shoot] if shoot else ever_watched(self._folder)
        return any(one in self._running or WatchFiles(self._folder, one).is_watched for one in shoots)

    def check(self, options: WatchOptions, shoot: ShootRecord) -> None:
        if shoot.id in self._running:
            raise Conflict(f"A folder is being watched for {shoot.name} already.")
        check_free(self._folder, options, shoot)

    def start(self, shoot: ShootRecord, options: WatchOptions) -> None:
        with self._changing:
            self.check(options, shoot)
            WatchFiles(self._folder, shoot.id).set_saved_options(options)
            self._running[shoot.id] = RunningWatch(self._folder, shoot.id, options)

    def stop(self, shoot: str) -> None:
        with self._changing:
            if running := self._running.pop(shoot, None):
                WatchFiles(self._folder, shoot).set_saved_options(None)
                running.stop()

    def close(self) -> None:
        for running in self._running.values():
            running.stop()
