"""Whether this process is getting on, so that a worker's supervisor can tell a slow one from a hung one."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, get_ident

_moved = Event()
_waits: set[object] = set()
_INPUT = frozenset(("open", "os.listdir", "os.scandir", "http.client.send"))


def pulse() -> None:
    _moved.set()


def pulse_on_input() -> None:
    """From now on, each file, folder or request that this thread turns to counts as progress."""
    thread = get_ident()

    def on_event(event: str, _: object) -> None:
        if event in _INPUT and get_ident() == thread:
            pulse()

    sys.addaudithook(on_event)


@contextmanager
def unhurried() -> Iterator[None]:
    """Time in this block counts as progress. It is for waits, and for work that cannot report any."""
    _waits.add(wait := object())
    try:
        yield
    finally:
        _waits.remove(wait)
        pulse()


def has_moved() -> bool:
    """Since the last call."""
    if moved := _moved.is_set():
        _moved.clear()
    return moved or bool(_waits)
