"""The command that lists keywords and corrects their meanings."""

from pathlib import Path

import click

from cutline.cli.resident.commands import in_resident
from cutline.cli.shared_options import (
    PATH,
    json_option,
    library_option,
    output_option,
    overwrite_option,
    running,
)

_SHOWN = 50


@click.command()
@click.option(
    "--set", "given", multiple=True, metavar="KEYWORD=MEANING", help='As in "Otters=team". Repeatable.'
)
@click.option("--load", type=PATH, metavar="FILE", help="Take the corrections from an edited table.")
@click.option("--encoding", metavar="NAME", help="That table's encoding, such as windows-1250.")
@output_option(".csv file to edit")
@overwrite_option
@click.option(
    "--limit", type=int, metavar="ROWS", help=f"[default: {_SHOWN}, or all for --output and --json]"
)
@json_option
@library_option
@in_resident
def keywords(
    given: tuple[str, ...],
    load: Path | None,
    encoding: str | None,
    output: Path | None,
    overwrite: bool,
    limit: int | None,
    as_json: bool,
    folder: Path | None,
) -> None:
    """List the keywords with what each is taken to mean, or correct them."""
    from cutline.services.caption.caption_files import check_output
    from cutline.services.entities.keyword_meanings import is_unedited, write_keywords

    if wrong := next((one for one in given if "=" not in one), None):
        raise click.BadParameter(f'{wrong!r} has no meaning; write it as "Otters=team".', param_hint="--set")
    with running(folder) as (library, terminal):
        if output:
            check_output(output, [load] if load else [], (".csv",), overwrite, is_unedited)
        if given or load:
            changed = library.set_keywords(load, encoding=encoding) if load else 0
            changed += library.set_keywords(dict(one.rpartition("=")[::2] for one in given))
            terminal.finish(f"Keywords changed: {changed}.")
            if not (output or as_json):
                return
        found = library.keywords(limit=_SHOWN if limit is None and not (output or as_json) else limit)
        if output:
            write_keywords(output, found)
            terminal.finish(f"Keywords: {len(found)}. Written to {output}.")
        elif as_json:
            terminal.json(found)
        else:
            rows = (
                (one.keyword, one.photos, one.meaning, "you" if one.decided else "a guess") for one in found
            )
            terminal.table("", ("Keyword", "Photos", "Meaning", "From"), rows)
