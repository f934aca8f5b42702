"""The `cutline` command. Anything slow to import is imported by the command that needs it."""

import gc
import io
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from cutline.cli.admin_commands import report, serve, users
from cutline.cli.evaluate_commands import evaluate
from cutline.cli.export_commands import accept, backup, export, profile, restore, style
from cutline.cli.forget_command import forget, forget_faces
from cutline.cli.job_commands import jobs, queue_option, show_submitted, worker
from cutline.cli.keyword_commands import keywords
from cutline.cli.resident.commands import Commands, in_resident
from cutline.cli.shared_options import (
    PATH,
    batch_options,
    ids_in,
    json_option,
    library_option,
    only_option,
    output_option,
    overwrite_option,
    reading_options,
    request_file_options,
    running,
    selection_options,
    table_options,
    vision_option,
    wording_options,
)
from cutline.cli.shoot_commands import shoots
from cutline.cli.train_commands import models, similar, train
from cutline.cli.watch_command import watch
from cutline.core.runtime.processes import GC_THRESHOLD


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="cutline")
def main() -> None:
    """Draft photo captions from the captions and keywords that you already have."""
    gc.set_threshold(GC_THRESHOLD)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows would take only its code page.
        sys.stdout.reconfigure(encoding="utf-8")


@main.command()
@click.argument("paths", nargs=-1, type=PATH)
@output_option(".jsonl or .csv file")
@overwrite_option
@request_file_options
@only_option
@selection_options
@batch_options
@wording_options
@reading_options
@queue_option
@library_option
@in_resident
def caption(
    paths: tuple[Path, ...],
    output: Path | None,
    overwrite: bool,
    requests: Path | None,
    answers: tuple[Path, ...],
    only: Path | None,
    queue: bool,
    folder: Path | None,
    **options: Any,
) -> None:
    """Ingest PATHS and draft their photos that have no caption; with no path, the whole library's."""
    from cutline.services.caption.caption_files import caption_writer, check_output, holds_only_drafts

    if (requests and (answers or output or queue)) or (answers and queue):
        raise click.UsageError(
            "--requests goes with none of --answers, --output and --queue, and --answers not with --queue."
        )
    with running(folder) as (library, terminal):

        def check() -> None:
            if output:
                sources = [*paths, *answers, *filter(None, [only])]
                check_output(output, sources, overwrite=overwrite, is_spare=holds_only_drafts)

        check()
        options["only"] = ids_in(only)
        if queue:
            show_submitted(
                library.jobs.caption(*paths, output=output, overwrite=overwrite, **options), terminal
            )
            return
        if requests:
            terminal.requests(library.write_requests(requests, *paths, **options))
            return
        captions = library.iter_captions(*paths, answers=answers, **options)
        drafted = doubtful = 0
        check()  # Reading may have taken minutes.
        with caption_writer(output) if output else nullcontext(terminal.caption) as write:
            for row in captions:
                write(row)
                drafted, doubtful = drafted + 1, doubtful + row.needs_review
        if drafted:
            terminal.finish(
                f"Drafted: {drafted}. To review: {doubtful}.{f' Written to {output}.' if output else ''}"
            )
        else:
            terminal.finish("Nothing to draft: no photo was found that lacks a caption.")


@main.command()
@click.argument("paths", nargs=-1, type=PATH)
@reading_options
@click.option(
    "--flickr",
    multiple=True,
    metavar="TAG",
    help="Search Flickr for this tag, with the key in FLICKR_API_KEY.",
)
@click.option("--since", metavar="DATE", help="The search's first day.")
@click.option("--until", metavar="DATE", help="The search's last day.")
@queue_option
@library_option
@in_resident
def ingest(paths: tuple[Path, ...], queue: bool, folder: Path | None, **options: Any) -> None:
    """Read photos, folders, tables, .jsonl files and services' exports into the library."""
    if not (paths or options["flickr"]):
        raise click.UsageError("Missing argument 'PATHS...'.")
    with running(folder) as (library, terminal):
        if queue:
            show_submitted(library.jobs.ingest(*paths, **options), terminal)
            return
        report = library.ingest(*paths, **options)
        read = f"Photos read: {report.posts}. New or changed: {report.written}."
        terminal.result(f"{read} Left out: {len(report.problems)}.")


@main.command()
@click.argument("id")
@json_option
@wording_options
@library_option
@in_resident
def explain(id: str, as_json: bool, folder: Path | None, **options: Any) -> None:
    """Show the context, the candidates, their scores and the choice for one photo."""
    with running(folder) as (library, terminal):
        found = library.explain(id, **options)
        if as_json:
            terminal.json(found)
        else:
            terminal.explanation(found)


@main.command()
@click.argument("cypher")
@library_option
def query(cypher: str, folder: Path | None) -> None:
    """Run read-only Cypher, and print each row as a line of JSON."""
    with running(folder) as (library, terminal):
        result = library.query(cypher)
        for row in result.rows:
            terminal.json(row)
        if result.truncated:
            terminal.say(
                f"Only the first {len(result.rows):,} rows are shown; the setting query_rows raises the cap."
            )


@main.group()
def kb() -> None:
    """Knowledge bases and rosters."""


@kb.command("load")
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option(
    "--collection", metavar="NAME", help="The rosters are for this collection, or this path's, alone."
)
@click.option("--since", metavar="DATE", help="The rosters are for photos from this date.")
@click.option("--until", metavar="DATE", help="The rosters are for photos up to and including this date.")
@click.option("--team", metavar="NAME", help="The team of roster rows that name none.")
@table_options
@library_option
@in_resident
def kb_load(paths: tuple[Path, ...], folder: Path | None, **scope: Any) -> None:
    """Load DBpedia files, triple files, the ontology and rosters, and link names again."""
    with running(folder) as (library, terminal):
        report = library.load_knowledge(*paths, **scope)
        codes = f" Other codes read: {report.codes}." * bool(report.codes)
        terminal.result(
            f"Roster members read: {report.members}.{codes} Resources in the library: {report.resources}."
        )


for command in (
    accept,
    export,
    profile,
    style,
    keywords,
    shoots,
    watch,
    backup,
    restore,
    forget,
    forget_faces,
    train,
    models,
    similar,
    evaluate,
    jobs,
    worker,
    serve,
    users,
    report,
):
    main.add_command(command)


@main.command()
@json_option
@library_option
def status(as_json: bool, folder: Path | None) -> None:
    """Say where the library is, whether its Neo4j runs, and what it holds."""
    with running(folder) as (library, terminal):
        found = library.status()
        if as_json:
            terminal.json(found)
        else:
            terminal.result("\n".join(f"{name}: {value}" for name, value in found.items()))


@main.command()
@library_option
def stop(folder: Path | None) -> None:
    """Stop the library's Neo4j and its broker, and the process that holds the models."""
    from cutline.cli.resident.client import stop_resident

    stop_resident()
    with running(folder) as (library, terminal):
        terminal.result(
            "Neo4j has stopped." if library.stop() else "The library's own Neo4j was not running."
        )


@main.command()
@click.argument("paths", nargs=-1, type=PATH)
@selection_options
@only_option
@request_file_options
@library_option
@in_resident
def describe(
    paths: tuple[Path, ...],
    only: Path | None,
    requests: Path | None,
    answers: tuple[Path, ...],
    folder: Path | None,
    **options: Any,
) -> None:
    """Draft alt texts for the photos under PATHS, with or without a caption, and read the writing on them."""

    if requests and answers:
        raise click.UsageError("Give only one of --requests and --answers.")
    with running(folder) as (library, terminal):
        options["only"] = ids_in(only)
        if requests:
            terminal.requests(library.write_description_requests(requests, *paths, **options))
            return
        rows = library.describe(*paths, answers=answers, **options)
        for row in rows:
            written = f" Written on it: {row.transcription}" if row.transcription else ""
            terminal.result(f"{row.id}: {row.alt_text or 'No alt text.'}{written}")
        terminal.finish(f"Alt texts drafted: {sum(bool(row.alt_text) for row in rows)}.")


@main.command()
@vision_option
@library_option
def setup(vision: bool, folder: Path | None) -> None:
    """Fetch Neo4j, ExifTool, Valkey and the models now, for work offline."""
    with running(folder) as (library, terminal):
        library.setup(vision=vision)
        terminal.result("Everything is fetched.")


@main.command()
@click.option(
    "--library",
    "folder",
    type=PATH,
    metavar="DIR",
    help="Keep the sample in this library [default: a temporary one].",
)
def demo(folder: Path | None) -> None:
    """Caption a small sample about an invented regatta."""
    from cutline.services.caption.demo import NOTICE, ROSTER, SAMPLE, scratch_library

    with nullcontext(folder) if folder else scratch_library() as path, running(path) as (library, terminal):
        terminal.say(NOTICE)
        library.load_knowledge(ROSTER, collection="demo")
        for row in library.iter_captions(SAMPLE, collection="demo", vision=False):
            terminal.caption(row)
