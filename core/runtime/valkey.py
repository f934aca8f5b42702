"""Run a library's Valkey broker. It saves nothing, since lost messages are sent again from the graph."""

import re
import secrets
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from cutline.core.errors import CutlineError
from cutline.core.folders import LibraryFolder, write_private
from cutline.core.progress import Progress
from cutline.core.runtime.conda import installed
from cutline.core.runtime.processes import (
    HAS_VALKEY,
    find_process,
    free_port,
    is_alive,
    spawn_detached,
    stop_process,
)

_PROGRAM = "valkey-server"
_START_SECONDS = 30
# The title must stay, since the process is found by its arguments.
_CONFIGURATION = """\
bind 127.0.0.1
port {port}
requirepass {password}
save ""
set-proc-title no
"""


def valkey_program(mirror: str | None, progress: Progress) -> str:
    """The path of `valkey-server`: the one on PATH, or else conda-forge's."""
    found = shutil.which(_PROGRAM)
    if HAS_VALKEY and not found:
        found = shutil.which(_PROGRAM, path=installed(_PROGRAM, mirror, progress) / "bin")
    if not found:
        raise CutlineError("There is no Valkey for this platform; name a broker in CELERY_BROKER_URL.")
    return found


@dataclass(frozen=True)
class LocalValkey:
    library: LibraryFolder

    @property
    def _configuration(self) -> Path:
        return self.library.path / "run" / "valkey.conf"

    def process(self) -> psutil.Process | None:
        return find_process(str(self._configuration))

    def url(self) -> str | None:
        """The broker's URL, or None if it is not running."""
        port, password = self._configured()
        return f"redis://:{password}@127.0.0.1:{port}/0" if port and self.process() else None

    def ensure_running(self, mirror: str | None, progress: Progress) -> str:
        """Start the broker if need be, and return its URL. It tries its last port, so workers reconnect."""
        with self.library.lock("broker"):
            if url := self.url():
                return url
            program, log = valkey_program(mirror, progress), self._configuration.with_suffix(".log")
            last, password = self._configured()
            for port in filter(None, (last, free_port(), free_port())):
                password = password or secrets.token_hex(24)
                write_private(self._configuration, _CONFIGURATION.format(port=port, password=password))
                if _becomes_ready(spawn_detached([program, str(self._configuration)], log), log):
                    return self.url() or ""
            raise CutlineError(f"Valkey did not start (see {log}).")

    def stop(self) -> None:
        if process := self.process():
            stop_process(process)

    def _configured(self) -> tuple[str | None, str | None]:
        text = self._configuration.read_text("utf-8") if self._configuration.exists() else ""
        found = re.search(r"port (\d+)\nrequirepass (\w+)", text)
        return (found[1], found[2]) if found else (None, None)


def _becomes_ready(process: psutil.Process, log: Path) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while is_alive(process) and time.monotonic() < deadline:
        if b"Ready to accept connections" in log.read_bytes():
            return True
        time.sleep(0.05)
    stop_process(process)
    return False
