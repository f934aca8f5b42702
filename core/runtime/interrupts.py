"""Handle Ctrl-C and SIGTERM, whose exception can be raised at any point in the main thread."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import current_thread, main_thread

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Run a block until Ctrl-C or SIGTERM, either of which ends it without an error."""
    with suppress(KeyboardInterrupt):
        for number in STOP_SIGNALS:
            signal.signal(number, signal.default_int_handler)
        yield


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Defer the first interrupt until the block ends; raise a second at once. Custom handlers are kept."""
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
