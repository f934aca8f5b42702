"""The commands' shared options, and the context that opens a library and sets the exit status."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cutline.core.errors import CutlineError, Problem, plain_os_errors

if TYPE_CHECKING:
    from cutline.cli.terminal import Terminal
    from cutline.library import Library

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
    "--collection", metavar="NAME", help="The photos' collection [default: their file or folder]."
)
vision_option = click.option(
    "--no-vision",
    "vision",
    is_flag=True,
    callback=lambda _, __, off: not off,
    help="Do without the vision models.",
)
images_option = click.option(
    "--images", type=PATH, metavar="DIR", help="The photos' folder [default: the captions file's]."
)
regions_option = click.option(
    "--regions", type=PATH, metavar="FILE", help="Bottom-up features of Faster R-CNN, as TSV."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
only_option = click.option(
    "--only", type=PATH, metavar="FILE", help="Exactly the photos whose ids this file lists, one a line."
)


def output_option(kinds: str) -> Callable[[Command], Command]:
    return click.option(
        "--output", type=PATH, metavar="FILE", help=f"A {kinds} [default: a table on the terminal]."
    )


def ids_in(file: Path | None) -> list[str] | None:
    """The ids in the file of --only."""
    try:
        return file.read_text("utf-8-sig").splitlines() if file else None
    except FileNotFoundError:
        raise CutlineError(f"{file} does not exist.") from None
    except UnicodeDecodeError:
        raise CutlineError(f"{file} is not UTF-8 text; save it as UTF-8, with one id a line.") from None


def stacked(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def column_pairs(context: click.Context, option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    """Parse FIELD=COLUMN values into a dict. One value may hold several, separated by commas."""
    pairs = [pair.partition("=") for text in given for pair in re.split(r",(?=[^,=]*=)", text)]
    if not all(sign for _, sign, _ in pairs):
        raise click.BadParameter("write it as FIELD=COLUMN, such as description=Notes")
    return {field: column for field, _, column in pairs}


request_file_options = stacked(
    click.option(
        "--requests",
        type=PATH,
        metavar="FILE",
        help="Write a model's requests as a batch file, and no drafts.",
    ),
    click.option(
        "--answers",
        type=PATH,
        metavar="FILE",
        multiple=True,
        help="Draft from the model's answers to such a file.",
    ),
)
selection_options = stacked(
    click.option(
        "--batch",
        multiple=True,
        metavar="NAME",
        help="Only this collection, folder, album or event. Repeatable.",
    ),
    click.option(
        "--rating", type=click.IntRange(1, 5), metavar="STARS", help="Only photos with at least this rating."
    ),
    click.option(
        "--label", multiple=True, metavar="COLOUR", help="Only photos with this colour label. Repeatable."
    ),
)
batch_options = stacked(
    click.option(
        "--tag", "tags", multiple=True, metavar="TAG", help="A tag for photos that carry none. Repeatable."
    ),
    click.option("--taken", metavar="DATE", help="The date of photos that carry none."),
    click.option("--event", metavar="NAME", help="The batch's event."),
    click.option("--venue", metavar="NAME", help="The batch's venue."),
    click.option("--city", metavar="NAME", help="The batch's town or city."),
    click.option(
        "--team", "teams", multiple=True, metavar="NAME", help="One of a match's two teams. Give it twice."
    ),
    click.option("--credit", metavar="TEXT", help="The batch's credit, for its style or template."),
    click.option(
        "--template", metavar="TEXT", help='The batch\'s wording, as "<Person> competes at <Venue>".'
    ),
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Of a table that is not UTF-8, UTF-16 or Windows-1252."
)
table_options = stacked(
    click.option(
        "--map",
        "columns",
        multiple=True,
        callback=column_pairs,
        metavar="FIELD=COLUMN",
        help="The column that holds a field. Repeatable.",
    ),
    encoding_option,
)
date_options = stacked(
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy"], case_sensitive=False),
        help="For dates such as 3/4/2026.",
    ),
    click.option(
        "--century", type=click.IntRange(18, 20), metavar="NN", help="19 or 20, for years of two digits."
    ),
)
reading_options = stacked(
    collection_option,
    click.option("--pattern", metavar="TEXT", help='How folders or albums are named, as "{date} {event}".'),
    table_options,
    date_options,
    click.option(
        "--all-statuses",
        is_flag=True,
        help="Read Mastodon's private statuses too, and those with no picture.",
    ),
)
mask_options = stacked(
    click.option(
        "--include",
        multiple=True,
        metavar="NAME",
        help="Say this name or thing, or one of a type such as type:Event.",
    ),
    click.option(
        "--exclude",
        multiple=True,
        metavar="NAME",
        help="Never say this name or thing, or a type such as type:Person.",
    ),
    click.option(
        "--style",
        metavar="NAME",
        help="plain, ap, getty, imagn, reuters, military or your own [default: the setting].",
    ),
)
wording_options = stacked(
    mask_options,
    click.option(
        "--method", type=click.Choice(["auto", "paper", "masked"]), default="auto", show_default=True
    ),
    click.option("--model", metavar="RUN", help="A run's name or a checkpoint [default: the latest run]."),
    vision_option,
)


@contextmanager
def running(folder: Path | None) -> "Iterator[tuple[Library, Terminal]]":
    """Open the library and a terminal. An error exits with status 1, and items left out with status 3."""
    from cutline.cli.terminal import Terminal
    from cutline.library import Library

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


overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace the --output file, whatever it holds."
)
gps_option = click.option(
    "--gps",
    type=click.Choice(["keep", "coarse", "omit"]),
    help="The position in copies and tables [default: omit].",
)
