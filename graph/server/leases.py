"""Leases that keep a library's server running. A lease is a file named after a live process."""

import uuid
from contextlib import suppress
from pathlib import Path

import psutil

from cutline.core.folders import LibraryFolder
from cutline.core.runtime.processes import is_alive

_CLOCK_SLACK_SECONDS = 60


def _folder(library: LibraryFolder) -> Path:
    return library.path / "run" / "leases"


def take_lease(library: LibraryFolder) -> Path:
    """Keep the server up until the returned file is removed or this process ends."""
    _folder(library).mkdir(parents=True, exist_ok=True)
    lease = _folder(library) / f"{psutil.Process().pid}-{uuid.uuid4().hex}"
    lease.touch()
    return lease


def last_used(library: LibraryFolder) -> float | None:
    """When the last lease ended, or None while one is held."""
    _folder(library).mkdir(parents=True, exist_ok=True)
    for lease in _folder(library).glob("[0-9]*-*"):
        with suppress(psutil.Error, FileNotFoundError):
            holder = psutil.Process(int(lease.name.partition("-")[0]))
            # A process younger than the lease has only been given a dead holder's number.
            if is_alive(holder) and holder.create_time() < lease.stat().st_mtime + _CLOCK_SLACK_SECONDS:
                return None
        lease.unlink(missing_ok=True)
    return _folder(library).stat().st_mtime
