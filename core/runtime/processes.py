"""Start, find and stop background programs. This is the only module that tells POSIX from Windows."""

import signal
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

HAS_VALKEY = sys.platform != "win32"
GC_THRESHOLD = 10_000  # At Python's 700, collecting garbage slows the import of spaCy and PyTorch.


def spawn_detached(command: Sequence[str], log: Path, env: Mapping[str, str] | None = None) -> psutil.Process:
    """Start a program that outlives this one and ignores its terminal's Ctrl-C."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with log.open("wb") as output:
        return psutil.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            cwd=log.anchor,
            env=env,
            start_new_session=sys.platform != "win32",
            creationflags=flags,
        )


def spawn_attached(command: Sequence[str], env: Mapping[str, str]) -> "subprocess.Popen[bytes]":
    """Start a program that shares this one's output but not its Ctrl-C."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        env=env,
        start_new_session=sys.platform != "win32",
        creationflags=flags,
    )


def describe_exit(status: int) -> str:
    """How a program ended, in words."""
    return f"died ({signal.strsignal(-status)})" if status < 0 else f"ended with status {status}"


def find_process(*arguments: str) -> psutil.Process | None:
    """The running process that has all these arguments. Unlike a pid file, this cannot go stale."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if set(arguments) <= set(process.cmdline()):
                return process
    return None


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def stop_process(process: psutil.Process, grace_seconds: float = 60) -> None:
    """Ask a process to end, and kill it if it will not. Windows has no way to ask."""
    with suppress(psutil.NoSuchProcess):
        for end, seconds in ((process.terminate, grace_seconds), (process.kill, 10)):
            end()
            for _ in range(int(seconds * 10)):
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.1)
                if not is_alive(process):
                    return


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
