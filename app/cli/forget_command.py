"""The commands that forget a person, and all faces."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cutline.cli.shared_options import LEFT_OUT, library_option, running

if TYPE_CHECKING:
    from cutline.services.forget.report import ForgetReport


@click.command()
@click.argument("name")
@click.option("--dry-run", is_flag=True, help="Show what would go and what is doubtful, and change nothing.")
@click.option("--doubtful", is_flag=True, help="Also remove every doubtful mention.")
@click.option("--mention", "mentions", multiple=True, metavar="ID", help="Also remove this doubtful mention.")
@click.option("--also", multiple=True, metavar="NAME", help="Another name of the same person.")
@click.option("--undo", is_flag=True, help="Let later ingests bring the person back.")
@library_option
def forget(name: str, undo: bool, folder: Path | None, **options: Any) -> None:
    """Remove a person from the graph and the drafts, and keep them out."""
    if undo and any(options.values()):
        raise click.UsageError("--undo takes no other option but --library.")
    with running(folder) as (library, terminal):
        if undo:
            library.remember(name)
            terminal.result("The name is no longer kept out. Ingest the files again to bring it back.")
            return
        report = library.forget(name, **options)
        for line in (*_listing(report), *_summary(report)):
            terminal.result(line)
    if report.doubtful and not report.dry_run:
        raise SystemExit(LEFT_OUT)


@click.command("forget-faces")
@library_option
def forget_faces(folder: Path | None) -> None:
    """Delete all that is stored of faces. Captions and drafts stay."""
    with running(folder) as (library, terminal):
        terminal.result(
            "All face data is deleted." if library.forget_faces() else "The library has no face data."
        )


def _listing(report: "ForgetReport") -> Iterator[str]:
    for one in report.removed:
        yield f"{'Would remove' if report.dry_run else 'Removed'}: {one.text} (photos: {one.photos})"
    for one in report.things:
        yield f"Stays, as the name of a thing: {one.text} (photos: {one.photos})"
    for like in reversed(report.names):
        kind = "Doubtful name" if like.doubtful else "Stays, as another person"
        yield f"{kind}: {like.name} (photos: {like.photos}). {like.sentence}"
    for mention in report.mentions:
        yield f"Doubtful mention {mention.id}: {mention.text} (photo {mention.photo}). {mention.sentence}"


def _summary(report: "ForgetReport") -> Iterator[str]:
    changed, dropped = ("to change", "to drop") if report.dry_run else ("changed", "dropped")
    rarer = {
        f"Accepted captions {dropped}": report.accepted,
        f"Other drafts {changed}": report.trimmed,
        f"Rosters' rows {dropped}": report.members,
        f"Stored faces {dropped}": report.faces,
        f"Jobs that exported or corrected, {dropped} with their files": report.jobs,
    }
    counts = {f"Photos {changed}": report.posts, f"Drafts {dropped}": report.drafts}
    counts |= {label: count for label, count in rarer.items() if count}
    ending = " Nothing was changed." if report.dry_run else "" if report.doubtful else " The name stays out."
    yield " ".join(f"{label}: {count}." for label, count in counts.items()) + ending
    if report.paths:
        yield f"Photos with the name in their id or path: {report.paths}. Cutline cannot change those."
    if report.queries:
        yield f"Saved queries with the name: {report.queries}. They stay until you delete them."
    if report.doubtful:
        yield (
            f"Doubtful mentions left: {report.doubtful}. To remove them all, run the command again with "
            "--doubtful. To remove some, give --mention ID or --also NAME for each."
        )
