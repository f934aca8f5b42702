"""The command that watches a folder."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from cutline.cli.shared_options import PATH, gps_option, library_option, output_option, running
from cutline.cli.shoot_commands import details_options, given
from cutline.core.errors import CutlineError
from cutline.core.runtime.interrupts import until_interrupted


@click.command()
@click.argument("watched", metavar="FOLDER", type=PATH)
@click.option("--shoot", metavar="NAME", help="The shoot that the photos join [default: the folder's own].")
@click.option("--roster", type=PATH, metavar="FILE", help="A roster for this shoot alone.")
@click.option("--copies", type=PATH, metavar="DIR", help="Send accepted and edited captions here, as JPEGs.")
@click.option("--send-ready", is_flag=True, help="Send ready drafts too, before anybody has read them.")
@gps_option
@click.option("--profile", metavar="NAME", help="The desk profile of those copies.")
@output_option(".jsonl or .csv file to add to")
@details_options
@library_option
def watch(watched: Path, output: Path | None, folder: Path | None, **options: Any) -> None:
    """Draft each photo that lands in FOLDER, until stopped."""
    from cutline.services.caption.caption_files import caption_writer, check_output, takes_more_drafts

    with running(folder) as (library, terminal), until_interrupted(), ExitStack() as stack:
        if output:
            check_output(output, list(filter(None, [options["roster"]])), overwrite=True)
            if output.exists() and output.stat().st_size and not takes_more_drafts(output):
                raise CutlineError(
                    f"{output} exists, and is no list of drafts to add to; choose another name."
                )
        drafts = stack.enter_context(closing(library.shoots.watch(watched, **given(options))))
        write = stack.enter_context(caption_writer(output, append=True)) if output else terminal.caption
        for row in drafts:
            write(row)
