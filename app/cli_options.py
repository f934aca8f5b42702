"""What the commands share: their options, and the run of a library with progress and an exit status."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cutline.core.errors import CutlineError, Problem, plain_os_errors

if TYPE_CHECKING:
    from cutline.library import Library
    from cutline.terminal import Terminal

Command = TypeVar("Command", bound=Callable[..., Any])

FAILED = 1
LEFT_OUT = 3
PATH = click.Path(path_type=Path, readable=False)

library_option = click.option(
    "--library",
    "folder",
    type=PATH,
    metavar="DIR",
    help="The library's folder [default: CUTLINE_LIBRARY, else your data directory].",
)
collection_option = click.option(
    "--collection", metavar="NAME", help="The posts' collection [default: their file or folder]."
)
vision_option = click.option("--no-vision", is_flag=True, help="Do without the vision models.")
images_option = click.option(
    "--images", type=PATH, metavar="DIR", help="The photos' folder [default: the captions file's]."
)
regions_option = click.option(
    "--regions", type=PATH, metavar="FILE", help="Bottom-up features of Faster R-CNN, as TSV."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def wording_options(command: Command) -> Command:
    for option in (
        vision_option,
        click.option(
            "--model", metavar="RUN", help="A run's name or a checkpoint [default: the latest run]."
        ),
        click.option(
            "--method", type=click.Choice(["auto", "paper", "masked"]), default="auto", show_default=True
        ),
        click.option(
            "--style", type=click.Choice(["plain", "ap"], case_sensitive=False), help="[default: the setting]"
        ),
        click.option(
            "--exclude",
            multiple=True,
            metavar="NAME",
            help="Never say this name or thing, or a type such as type:Person.",
        ),
        click.option(
            "--include",
            multiple=True,
            metavar="NAME",
            help="Say this name or thing, or one of a type such as type:Event.",
        ),
    ):
        command = option(command)
    return command


@contextmanager
def running(folder: Path | None) -> "Iterator[tuple[Library, Terminal]]":
    """An error becomes one sentence and status 1; items left out are listed, and give status 3."""
    from cutline.library import Library
    from cutline.terminal import Terminal

    terminal = Terminal()
    problems: list[Problem] = []

    def report(problem: Problem) -> None:
        problems.append(problem)
        terminal.say(f"Left out: {problem}")

    try:
        with (
            plain_os_errors(),
            Library(
                folder, progress=terminal.progress, on_problem=report, on_message=terminal.say
            ) as library,
        ):
            yield library, terminal
    except CutlineError as error:
        terminal.say(error)
        raise SystemExit(FAILED) from error
    finally:
        terminal.clear()
    if problems:
        raise SystemExit(LEFT_OUT)
