"""The watchdog's file: a worker's process touches it as it works, and its supervisor watches it."""

import time
from contextlib import suppress

from cutline.core.folders import LibraryFolder

_LONGEST_GAP = 10  # Seconds. A longer gap means that the machine slept, or that the supervisor was held up.


class WatchdogFile:
    def __init__(self, library: LibraryFolder, worker: str) -> None:
        self._file = library.path / "run" / f"{worker}.pulse"
        self._touched: int | None = None
        self._checked, self._still = time.monotonic(), 0.0

    def touch(self) -> None:
        with suppress(OSError):
            self._file.touch()

    def still_seconds(self) -> float:
        """How long the file has been seen unchanged. Its mtime is never compared with a clock."""
        touched, now = None, time.monotonic()
        with suppress(OSError):
            touched = self._file.stat().st_mtime_ns
        gap = min(now - self._checked, _LONGEST_GAP)
        self._still = self._still + gap if touched == self._touched else 0.0
        self._touched, self._checked = touched, now
        return self._still

    def remove(self) -> None:
        with suppress(OSError):
            self._file.unlink()
