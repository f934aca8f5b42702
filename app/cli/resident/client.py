"""Send a command to the resident process. If that fails, the command runs in its own process."""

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
_PER_PROCESS_PATH = re.compile(r"(?:^|=)/(?:dev|proc)/")  # Such as the pipe of `--only <(cut -f1 list)`.
# The variables that Python and the libraries read only once.
_READ_ONCE = re.compile(r"PYTHON|HF_|TRANSFORMERS_|TORCH|CUDA|XDG_|SSL_|.*_THREADS$|.*(?i:_proxy)$|HOME$|TZ$")
_MODEL_SETTINGS = {"device", "vision_model", "languages", "stanza_dir", "face_models"}


def forward(arguments: Sequence[str], library: Path | None) -> int | None:
    """Run a command in the resident process, and return its status. None if that is off, busy or fails."""
    try:
        settings = load_settings(LibraryFolder.at(library).path)
        if not settings.resident or any(map(_PER_PROCESS_PATH.search, arguments)):
            return None
        request, lock = _command_request(arguments, settings), _lock()
        lock.acquire(timeout=0)
    except (CutlineError, OSError):
        return None
    try:
        connection = _connect(_build_hash(settings))
        return _relay(connection, request) if connection else None
    finally:
        lock.release()


def stop_resident() -> None:
    """Stop the resident process, unless it is running a command."""
    with suppress(OSError), _lock().acquire(timeout=0):
        if process := resident_process():
            stop_process(process)


def resident_process() -> psutil.Process | None:
    return find_process(_SERVER, str(state_folder()))


def _lock() -> FileLock:
    return FileLock(state_folder() / "busy.lock")


def _build_hash(settings: Settings) -> str:
    """A hash of the code, packages, variables and settings that a running process would not reload."""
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


def _command_request(arguments: Sequence[str], settings: Settings) -> CommandRequest:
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
    """Send the request, print its output and return its status. Ctrl-C is passed on; a second one exits."""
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
