"""The watchdog: long work notes its progress here, so that a supervisor can tell slow from hung."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

_progressed = Event()
_suspensions: set[object] = set()


def note_progress() -> None:
    _progressed.set()


@contextmanager
def watchdog_suspended() -> Iterator[None]:
    """Count the time in this block as progress. It is for waits, and for work that cannot report any."""
    _suspensions.add(wait := object())
    try:
        yield
    finally:
        _suspensions.remove(wait)
        note_progress()


def has_progressed() -> bool:
    """Whether progress was noted since the last call, or the watchdog is suspended."""
    if moved := _progressed.is_set():
        _progressed.clear()
    return moved or bool(_suspensions)
