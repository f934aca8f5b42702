"""Ctrl-C and SIGTERM, which Python turns into an exception between any two steps of the main thread."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import current_thread, main_thread

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def until_interrupted() -> Iterator[None]:
    """For a command that runs until it is stopped. Either signal ends the block, and is no error."""
    with suppress(KeyboardInterrupt):
        for number in STOP_SIGNALS:
            signal.signal(number, signal.default_int_handler)
        yield


@contextmanager
def interrupts_held() -> Iterator[None]:
    """A first interrupt is raised when the block ends, and a second at once.

    A signal that has another handler than Python's own is left to it.
    """
    numbers = [
        number
        for number in (STOP_SIGNALS if current_thread() is main_thread() else ())
        if signal.getsignal(number) is signal.default_int_handler
    ]
    interrupted = False

    def hold(*_: object) -> None:
        nonlocal interrupted
        if interrupted:
            raise KeyboardInterrupt
        interrupted = True

    try:
        for number in numbers:
            signal.signal(number, hold)
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.default_int_handler)
        if interrupted:
            raise KeyboardInterrupt
