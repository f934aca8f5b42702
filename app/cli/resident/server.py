"""Run one command after another in this process, until none has come for a while."""

import _thread
import io
import json
import os
import secrets
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from threading import Lock, Thread, Timer
from typing import Any, NoReturn

from cutline.cli.main_commands import main
from cutline.cli.resident.commands import HERE
from cutline.cli.resident.protocol import (
    ERRORS,
    FAREWELL,
    INTERRUPT,
    OUTPUT,
    STATUS,
    CommandRequest,
    ResidentAddress,
)

_FIRST_IDLE_SECONDS = 60
_sending = Lock()  # Progress bars are drawn by a thread of their own.


class _Relay(io.RawIOBase):
    """Stdout or stderr, sent to the current client. It is reused, since libraries keep the first stream."""

    name = "the command's stream"

    def __init__(self, channel: bytes) -> None:
        self._channel, self._terminal = channel, False
        self._connection: Connection | None = None

    def attach(self, connection: "Connection | None", terminal: bool = False) -> None:
        with _sending:
            self._connection, self._terminal = connection, terminal

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._terminal

    def write(self, data: Any) -> int:
        with _sending:
            if self._connection:
                self._connection.send_bytes(self._channel + bytes(data))
        return len(data)


class Resident:
    def __init__(self, folder: Path) -> None:
        key = secrets.token_hex(32)
        self._listener = Listener(authkey=key.encode())  # Its socket lies in a private temporary folder.
        self._address = self._listener.address
        self._relays = _Relay(OUTPUT), _Relay(ERRORS)
        sys.stdout = io.TextIOWrapper(self._relays[0], "utf-8", write_through=True)
        sys.stderr = self._errors = io.TextIOWrapper(self._relays[1], "utf-8", write_through=True)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, lambda *_: self._end())
        self._interrupted = False
        ResidentAddress(self._address, key).write(folder)

    def serve(self) -> NoReturn:
        """Run commands until idle. Exit after an interrupted one, which may leave a model half loaded."""
        idle_seconds: float = _FIRST_IDLE_SECONDS
        try:
            while not self._interrupted:
                (idle := Timer(idle_seconds, self._end)).start()
                connection, request = self._next_request()
                idle.cancel()
                with connection:
                    self._run_request(connection, request)
                idle_seconds = request.idle_seconds
        finally:
            self._end()

    def _next_request(self) -> "tuple[Connection, CommandRequest]":
        while True:
            with suppress(AuthenticationError, EOFError, ConnectionError):
                connection = self._listener.accept()
                return connection, CommandRequest(**json.loads(connection.recv_bytes()))

    def _run_request(self, connection: Connection, request: CommandRequest) -> None:
        os.environ.clear()
        os.environ.update(request.environment)
        os.umask(request.umask)
        os.chdir(request.folder)
        self._errors.reconfigure(encoding=request.error_encoding, errors="backslashreplace")
        for relay, terminal in zip(self._relays, request.terminals, strict=True):
            relay.attach(connection, terminal)
        (listening := Thread(target=self._listen, args=(connection,), daemon=True)).start()
        status = _run(request.arguments)
        for relay in self._relays:
            relay.attach(None)
        os.chdir(Path(request.folder).anchor)  # A drive cannot be ejected while a process stands in it.
        connection.send_bytes(STATUS + b"%d" % status)
        listening.join()

    def _listen(self, connection: Connection) -> None:
        """Pass on the client's Ctrl-C, and exit if the client dies, so that its work stops too."""
        with suppress(EOFError, OSError):
            while (message := connection.recv_bytes()) == INTERRUPT:
                self._interrupted = True
                _thread.interrupt_main()
            if message == FAREWELL:
                return
        self._end()

    def _end(self) -> NoReturn:
        with suppress(OSError):
            self._listener.close()
            Path(self._address).parent.rmdir()
        os._exit(0)


def _run(arguments: list[str]) -> int:
    try:
        main(arguments, prog_name="cutline", obj=HERE)
    except SystemExit as end:
        return int(end.code or 0)
    except Exception:
        traceback.print_exc()
    return 1


if __name__ == "__main__":
    Resident(Path(sys.argv[1])).serve()
