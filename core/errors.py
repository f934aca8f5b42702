"""The two ways things go wrong: an error stops the job, a problem leaves one item out."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class CutlineError(Exception):
    """The job cannot go on. The message is one sentence for the user."""


class NotFound(CutlineError):
    """The requested item does not exist."""


class Conflict(CutlineError):
    """The change clashes with the current state, as when somebody has changed the item since it was read."""


@dataclass(frozen=True)
class Problem:
    """An item that was left out: the file, the place in it, and the cause."""

    file: str
    place: str | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file}{f', {self.place}' if self.place else ''}: {self.cause}"


Report = Callable[[Problem], None]


def one_line(error: object) -> str:
    return " ".join(str(error).split()).rstrip(".")


@contextmanager
def plain_os_errors() -> Iterator[None]:
    """Turn an `OSError`, other than a broken pipe, into a `CutlineError` of one sentence."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise os_failure(error) from error


def os_failure(error: OSError) -> CutlineError:
    if is_full_disk(error):
        return full_disk(error.filename2 or error.filename)  # A copy has its source first.
    return CutlineError(f"Cannot use {error.filename or 'a file'}: {error.strerror or error}.")


def is_full_disk(error: BaseException) -> bool:
    return getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)


def full_disk(target: object) -> CutlineError:
    writing = f" while writing {target}" if target else ""
    return CutlineError(f"The disk filled up{writing}; free some space and run the command again.")
