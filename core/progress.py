"""The callbacks through which long jobs report progress and messages."""

from collections.abc import Callable

# Called with the stage's name, the units done, and the total where it is known.
Progress = Callable[[str, int, int | None], None]
Say = Callable[[str], None]  # Called with a message for the user.


def silent(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""


def ignore_message(message: str) -> None:
    """Say nothing."""
