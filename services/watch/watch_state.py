"""The library's files for each watch: its ledger, its lock, its outbox and its options."""

import shutil
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict

from cutline.core.folders import LibraryFolder, write_private
from cutline.core.sqlite_file import SqliteFile
from cutline.services.export.outgoing import Gps


class WatchOptions(BaseModel):
    """What a watch does. `copies` is the wire's folder, and `profile` the desk profile for its copies.

    With `send_ready`, drafts that are marked `ready` go there too.
    """

    model_config = ConfigDict(frozen=True)

    folder: Path
    copies: Path | None = None
    profile: str | None = None
    send_ready: bool = False
    gps: Gps = "omit"


class WatchFiles:
    def __init__(self, library: LibraryFolder, shoot: str) -> None:
        self._folder = _home(library) / shoot

    def lock(self) -> FileLock:
        """The lock that is held while a folder is watched for the shoot."""
        return FileLock(self._folder / "running.lock", thread_local=False)

    @property
    def is_watched(self) -> bool:
        if self._folder.exists():
            try:
                with self.lock().acquire(timeout=0):
                    pass
            except Timeout:
                return True
        return False

    def ledger(self) -> SqliteFile:
        return SqliteFile(self._folder / "ledger.sqlite")

    @property
    def outbox(self) -> Path:
        """Where copies are made before they go to the wire."""
        return self._folder / "outbox"

    def saved_options(self) -> WatchOptions | None:
        """The options of the watch that the admin resumes when it starts, if any."""
        return self._read("order.json")

    def set_saved_options(self, options: WatchOptions | None) -> None:
        self._write("order.json", options)

    def running_options(self) -> WatchOptions | None:
        return self._read("running.json") if self.is_watched else None

    def set_running_options(self, options: WatchOptions) -> None:
        self._write("running.json", options)

    def _read(self, name: str) -> WatchOptions | None:
        file = self._folder / name
        return WatchOptions.model_validate_json(file.read_bytes()) if file.exists() else None

    def _write(self, name: str, options: WatchOptions | None) -> None:
        if options:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_private(self._folder / name, options.model_dump_json())
        else:
            (self._folder / name).unlink(missing_ok=True)

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def ever_watched(library: LibraryFolder) -> list[str]:
    """The ids of the shoots that have had a watch."""
    return [folder.name for folder in _home(library).glob("*")]


def current_options(library: LibraryFolder, standing: bool = True) -> dict[str, WatchOptions]:
    """The options of the running watches by shoot, and with `standing` of those that the admin resumes."""
    watches = {shoot: WatchFiles(library, shoot) for shoot in ever_watched(library)}
    return {
        shoot: options
        for shoot, one in watches.items()
        if (options := one.running_options() or (one.saved_options() if standing else None))
    }


def _home(library: LibraryFolder) -> Path:
    return library.path / "watches"
