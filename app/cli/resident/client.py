"""Hand a command to the resident process. Whatever keeps that from working, the command runs by itself."""

import json
import os
import re
import shutil
import sys
import sysconfig
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection
from pathlib import Path

import psutil
from filelock import FileLock

import cutline
from cutline.cli.resident.protocol import (
    FAREWELL,
    INTERRUPT,
    OUTPUT,
    STATUS,
    CommandRequest,
    ResidentAddress,
    state_folder,
)
from cutline.core.errors import CutlineError
from cutline.core.folders import LibraryFolder
from cutline.core.runtime.processes import find_process, is_alive, spawn_detached, stop_process
from cutline.core.settings import Settings, load_settings
from cutline.core.spelling import digest

_SERVER = "cutline.cli.resident.server"
_START_SECONDS = 20
_OWN_FILES = re.compile(r"(?:^|=)/(?:dev|proc)/")  # Such as the pipe of `--only <(cut -f1 list)`.
# The variables that Python and the libraries read only once.
_READ_ONCE = re.compile(r"PYTHON|HF_|TRANSFORMERS_|TORCH|CUDA|XDG_|SSL_|.*_THREADS$|.*(?i:_proxy)$|HOME$|TZ$")
_MODEL_SETTINGS = {"device", "vision_model", "languages", "stanza_dir", "face_models"}


def forward(arguments: Sequence[str], library: Path | None) -> int | None:
    """The command's exit status, or None if it is still to be run. One command is served at a time."""
    try:
        settings = load_settings(LibraryFolder.at(library).path)
        if not settings.resident or any(map(_OWN_FILES.search, arguments)):
            return None
        request, lock = _order(arguments, settings), _lock()
        lock.acquire(timeout=0)
    except (CutlineError, OSError):
        return None
    try:
        connection = _connect(_build(settings))
        return _relay(connection, request) if connection else None
    finally:
        lock.release()


def stop_resident() -> None:
    """Unless it is serving a command."""
    with suppress(OSError), _lock().acquire(timeout=0):
        if process := resident_process():
            stop_process(process)


def resident_process() -> psutil.Process | None:
    return find_process(_SERVER, str(state_folder()))


def _lock() -> FileLock:
    return FileLock(state_folder() / "busy.lock")


def _build(settings: Settings) -> str:
    """It changes with anything that a running process would not notice by itself."""
    packages = Path(sysconfig.get_path("purelib"))  # Its time changes whenever one is installed.
    sources = Path(cutline.__file__).parent
    files = (
        Path(folder, name)
        for folder, _, names in os.walk(sources, followlinks=True)
        if not folder.endswith("__pycache__")
        for name in names
    )
    times = sorted((str(one), one.stat().st_mtime_ns) for one in (packages, *files) if one.exists())
    variables = sorted(pair for pair in os.environ.items() if _READ_ONCE.match(pair[0]))
    models = settings.model_dump_json(include=_MODEL_SETTINGS)
    return digest(ascii((sys.executable, times, variables, models, psutil.Process().nice())))


def _connect(build: str) -> "Connection | None":
    folder = state_folder()
    with suppress(OSError, EOFError, AuthenticationError, psutil.Error):
        if (process := resident_process()) and build not in process.cmdline():
            stop_process(process)
        if not (process and is_alive(process)):
            ResidentAddress.remove(folder)
            command = [sys.executable, "-P", "-m", _SERVER, str(folder), build]
            process = spawn_detached(command, folder / "resident.log")
        deadline = time.monotonic() + _START_SECONDS
        while (
            not (contact := ResidentAddress.read(folder))
            and is_alive(process)
            and time.monotonic() < deadline
        ):
            time.sleep(0.02)
        if contact:
            return Client(contact.address, authkey=contact.key.encode())
    if process := resident_process():  # Its socket may have been cleared away with other temporary files.
        stop_process(process)
    return None


def _order(arguments: Sequence[str], settings: Settings) -> CommandRequest:
    os.umask(umask := os.umask(0o077))
    terminals, environment = (sys.stdout.isatty(), sys.stderr.isatty()), dict(os.environ)
    if any(terminals):
        size = shutil.get_terminal_size()
        environment |= {"COLUMNS": str(size.columns), "LINES": str(size.lines)}
    idle = 60 * settings.idle_minutes
    return CommandRequest(
        list(arguments), str(Path.cwd()), environment, umask, terminals, sys.stderr.encoding, idle
    )


def _relay(connection: Connection, request: CommandRequest) -> int | None:
    """The first Ctrl-C is passed on. A second ends this process, and with it the work."""
    interrupted = False
    with connection:
        _send(connection, json.dumps(asdict(request)).encode())
        while True:
            try:
                if not (message := _receive(connection)) or message[:1] == STATUS:
                    break
                stream = sys.stdout if message[:1] == OUTPUT else sys.stderr
                stream.buffer.write(message[1:])
                stream.buffer.flush()
            except KeyboardInterrupt:
                if interrupted:
                    raise
                interrupted = True
                _send(connection, INTERRUPT)
        _send(connection, FAREWELL)
    if message:
        return int(message[1:])
    if interrupted:
        raise KeyboardInterrupt
    print("The process that holds the models has ended, so the command starts again.", file=sys.stderr)
    return None


def _send(connection: Connection, message: bytes) -> None:
    with suppress(OSError):
        connection.send_bytes(message)


def _receive(connection: Connection) -> bytes | None:
    try:
        return connection.recv_bytes()
    except (EOFError, OSError):
        return None
