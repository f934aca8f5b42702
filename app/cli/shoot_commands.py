"""The commands that list, add to, correct, draft and delete shoots."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cutline.cli.resident.commands import in_resident
from cutline.cli.shared_options import (
    PATH,
    batch_options,
    date_options,
    json_option,
    library_option,
    mask_options,
    running,
    stacked,
    table_options,
)

if TYPE_CHECKING:
    from cutline.captions.rows import Caption
    from cutline.cli.terminal import Terminal

details_options: Callable[[Any], Any] = stacked(
    batch_options,
    mask_options,
    date_options,
    click.option("--vision/--no-vision", default=None, help="Whether the shoot's pictures are looked at."),
)


@click.group(invoke_without_command=True)
@json_option
@library_option
@click.pass_context
def shoots(context: click.Context, as_json: bool, folder: Path | None) -> None:
    """List the shoots, or add to, correct, draft or delete one."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"folder": folder, "as_json": as_json}}
        return
    with running(folder) as (library, terminal):
        found = library.shoots.all()
        if as_json:
            terminal.json(found)
        else:
            rows = ((one.name, one.photos, one.drafts, one.captioned, one.id) for one in found)
            terminal.table("", ("Shoot", "Photos", "Drafts to review", "Captioned", "Id"), rows)


@shoots.command()
@click.argument("shoot")
@json_option
@library_option
def show(shoot: str, as_json: bool, folder: Path | None) -> None:
    """Show a shoot's counts and details."""

    with running(folder) as (library, terminal):
        found = asdict(library.shoots.get(shoot)) | library.shoots.details(shoot)
        if as_json:
            terminal.json(found)
            return
        for name, value in found.items():
            if name != "covers":
                terminal.result(f"{name}: {'; '.join(value) if isinstance(value, list) else value}")


@shoots.command()
@click.argument("shoot")
@click.argument("paths", nargs=-1, type=PATH)
@click.option("--roster", type=PATH, metavar="FILE", help="A roster for this shoot alone.")
@details_options
@table_options
@library_option
@in_resident
def add(shoot: str, paths: tuple[Path, ...], folder: Path | None, **options: Any) -> None:
    """Read PATHS into SHOOT, which is made if there is none, and draft it."""
    with running(folder) as (library, terminal):
        _print_counts(terminal, library.shoots.add(shoot, *paths, **given(options)))


@shoots.command()
@click.argument("shoot")
@click.option("--name", metavar="NAME", help="The shoot's new name.")
@details_options
@library_option
@in_resident
def correct(shoot: str, folder: Path | None, **options: Any) -> None:
    """Change a shoot's details and draft it again. An empty value removes a detail."""
    with running(folder) as (library, terminal):
        _print_counts(terminal, library.shoots.correct(shoot, **given(options)))


@shoots.command()
@click.argument("shoot")
@library_option
@in_resident
def draft(shoot: str, folder: Path | None) -> None:
    """Draft a shoot again. Accepted and edited captions stay."""
    with running(folder) as (library, terminal):
        _print_counts(terminal, library.shoots.draft(shoot))


@shoots.command()
@click.argument("shoot")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@library_option
def delete(shoot: str, yes: bool, folder: Path | None) -> None:
    """Remove a shoot's photos and captions from the library. Your own files stay."""
    from cutline.cli.terminal import plain

    with running(folder) as (library, terminal):
        found = library.shoots.get(shoot)
        terminal.clear()
        counts = f"Photos: {found.photos}. Accepted or edited captions: {found.decided}."
        if not yes:
            click.confirm(f"{counts} Delete {plain(found.name)} for good?", abort=True, err=True)
        deleted = library.shoots.delete(found.id)
        terminal.result(f"Deleted. Photos: {deleted.photos}. Other drafts made again: {deleted.withdrawn}.")


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


def _print_counts(terminal: "Terminal", rows: "Sequence[Caption]") -> None:
    terminal.result(f"Drafted: {len(rows)}. To review: {sum(row.needs_review for row in rows)}.")
