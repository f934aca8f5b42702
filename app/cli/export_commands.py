"""The commands that take captions and libraries out: accept, export, profile, style, backup and restore."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from cutline.cli.resident.commands import HERE, add_arguments, in_resident
from cutline.cli.shared_options import (
    PATH,
    column_pairs,
    encoding_option,
    gps_option,
    ids_in,
    library_option,
    only_option,
    running,
    selection_options,
)
from cutline.core.photo_programs import PROGRAMS


def _asking_for_program(command: Callable[..., None]) -> Callable[..., None]:
    """Make an export on a terminal ask which photo program is to read the files, if none is set yet."""

    @wraps(command)
    def run(**options: Any) -> None:
        chosen = any(
            options[name] for name in ("program", "naming", "embed", "copies", "output", "spreadsheet")
        )
        from cutline.core.settings import load_settings

        if not (chosen or click.get_current_context().obj is HERE) and sys.stdin.isatty():
            with running(options["folder"]) as (library, _):
                if library.path.exists() and not load_settings(library.path).photo_program:
                    choices = click.Choice(list(PROGRAMS), case_sensitive=False)
                    answer = click.prompt(
                        "Which program do you look at your photos in?", type=choices, err=True
                    )
                    add_arguments("--program", answer)
                    options["program"] = answer
        command(**options)

    return run


@click.command()
@click.argument("paths", nargs=-1, type=PATH)
@selection_options
@only_option
@click.option("--doubtful", is_flag=True, help="Also the drafts that need review.")
@click.option("--undo", is_flag=True, help="Make their accepted captions drafts again.")
@click.option(
    "--alt-texts", is_flag=True, help="Accept the alt texts of `cutline describe`, and no captions."
)
@library_option
@in_resident
def accept(paths: tuple[Path, ...], only: Path | None, folder: Path | None, **options: Any) -> None:
    """Accept the drafts of the photos under PATHS; with no path, the whole library's."""

    with running(folder) as (library, terminal):
        accepted = library.accept(*paths, only=ids_in(only), **options)
        terminal.result(f"{'Undone' if options['undo'] else 'Accepted'}: {accepted}.")


@click.command()
@click.argument("paths", nargs=-1, type=PATH)
@selection_options
@only_option
@click.option("--drafts", is_flag=True, help="Drafts too [default: only accepted and edited captions].")
@click.option(
    "--program",
    type=click.Choice(list(PROGRAMS)),
    help="The program that is to read them. The library remembers it.",
)
@click.option(
    "--naming",
    type=click.Choice(["stem", "full"]),
    help="x.xmp or x.jpg.xmp [default: as your program names them].",
)
@click.option("--copies", type=PATH, metavar="DIR", help="Write captioned copies of JPEGs into this folder.")
@click.option("--embed", is_flag=True, help="Write into the photos themselves.")
@click.option(
    "--output",
    type=PATH,
    metavar="FILE",
    help="A .csv to edit, COCO results (.json), or the graph (.graphml).",
)
@click.option(
    "--spreadsheet",
    type=PATH,
    metavar="FILE",
    help="Your own table, with each row's caption and review level added.",
)
@click.option(
    "--fill",
    multiple=True,
    callback=column_pairs,
    metavar="FIELD=COLUMN",
    help="With --spreadsheet, the column for description, title, alt_text, transcription or provenance.",
)
@encoding_option
@click.option("--regions", is_flag=True, help="Also mark the faces that Cutline has recognised.")
@click.option("--profile", metavar="NAME", help="A saved desk profile.")
@gps_option
@click.option("--overwrite", is_flag=True, help="Replace captions that people wrote, or the --output file.")
@click.option("--overwrite-stamped", is_flag=True, help="Replace a description that a whole batch shares.")
@click.option("--dry-run", is_flag=True, help="List the files, and write none.")
@library_option
@_asking_for_program
@in_resident
def export(paths: tuple[Path, ...], only: Path | None, folder: Path | None, **options: Any) -> None:
    """Write the captions of the photos under PATHS, or all, where your program reads them."""

    with running(folder) as (library, terminal):
        report = library.export(*paths, only=ids_in(only), **options)
        for file in report.files if options["dry_run"] else ():
            terminal.result(f"Would write {file}")
        verb = "Would export" if options["dry_run"] else "Exported"
        terminal.result(
            f"{verb}: {report.written}. Files: {len(report.files)}. Left out: {len(report.problems)}."
        )


@click.command()
@click.argument("name")
@click.option(
    "--credit", metavar="PATTERN", help='Ends each caption, as "(Photo by {creator}/Harbour News)".'
)
@click.option("--style", metavar="NAME", help="The style that its captions are put into.")
@click.option("--closing", metavar="TEXT", help="Follows each caption, before the credit.")
@click.option("--headline", metavar="PATTERN", help="[default: {event}]")
@click.option("--venue", metavar="NAME", help="For photos that have none.")
@click.option("--city", metavar="NAME", help="For photos that have none.")
@click.option("--country", metavar="NAME", help="For photos that have none.")
@click.option("--creator", metavar="NAME", help="For photos that have none.")
@click.option("--copyright", metavar="PATTERN", help='As "© {year} {creator}".')
@library_option
def profile(name: str, folder: Path | None, **fields: str | None) -> None:
    """Save or change the desk profile NAME, and show it. An empty value removes a field."""

    with running(folder) as (library, terminal):
        given = {field: value for field, value in fields.items() if value is not None}
        for field, value in library.profile(name, **given).items():
            terminal.result(f"{field}: {value}")


@click.command()
@click.argument("name")
@click.option("--example", metavar="CAPTION", required=True, help="One whole caption in that style.")
@library_option
def style(name: str, example: str, folder: Path | None) -> None:
    """Save your own style as NAME, from one example, and show its pattern."""

    with running(folder) as (library, terminal):
        terminal.result(library.style(name, example))


@click.command()
@click.argument("file", type=PATH)
@library_option
def backup(file: Path, folder: Path | None) -> None:
    """Save the whole library in one zip: graph, decisions, settings, profiles and models."""
    with running(folder) as (library, terminal):
        report = library.backup(file)
        terminal.result(f"Saved in {file}. Photos: {report.posts}. Files: {report.files}.")


@click.command()
@click.argument("file", type=PATH)
@library_option
def restore(file: Path, folder: Path | None) -> None:
    """Fill an empty library from a backup."""
    with running(folder) as (library, terminal):
        report = library.restore(file)
        terminal.result(f"Restored. Photos: {report.posts}. Files: {report.files}.")
