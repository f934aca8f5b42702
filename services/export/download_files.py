"""Captions, the graph and a job's results as files to download."""

import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from cutline.core.errors import CutlineError, NotFound
from cutline.core.progress import unsaid
from cutline.graph.analytics.stored_events import posts_of
from cutline.graph.posts.selection import EVERYTHING, select
from cutline.graph.review.contact_sheet import View, sheet_keys
from cutline.services.caption.caption_files import write_captions
from cutline.services.export.outgoing import ExportOptions, Gps
from cutline.services.export.run_export import ExportReport, export
from cutline.services.jobs.job_status import captions_of
from cutline.services.library.workspace import Workspace
from cutline.services.review.sheet_navigation import event_with

FORMATS = {"csv": "captions.csv", "json": "captions.json", "graphml": "graph.graphml", "copies": "photos.zip"}
MAX_PHOTOS = 2_000


def export_file(
    workspace: Workspace, view: View, format: str, drafts: bool, gps: Gps, decided: bool, profile: str | None
) -> IO[bytes]:
    """A temporary file, which is gone once it is closed. `decided` leaves out the photos' own captions."""
    keys = _keys(workspace, view, format == "copies", decided and format == "copies")
    with _scratch() as (folder, out):
        if format == "copies":
            report = export(
                workspace, keys, ExportOptions(copies=folder, drafts=drafts, gps=gps, profile=profile), unsaid
            )
            with zipfile.ZipFile(out, "w", strict_timestamps=False) as archive:
                for file in report.files:
                    archive.write(file, file.name)
                if report.problems:
                    archive.writestr("left-out.txt", "".join(f"{one}\n" for one in report.problems))
        else:
            report = export(
                workspace,
                keys,
                ExportOptions(folder / FORMATS[format], drafts=drafts, gps=gps, profile=profile),
                unsaid,
            )
            _copy(report.files[0], out)
        if not report.written:
            cause = report.problems[0].cause if report.problems else "no caption here is accepted or edited"
            raise CutlineError(f"There is nothing to export: {cause}.")
    return out


def export_sidecars(workspace: Workspace, view: View, drafts: bool, profile: str | None) -> ExportReport:
    return export(
        workspace, _keys(workspace, view, True), ExportOptions(drafts=drafts, profile=profile), unsaid
    )


def job_file(workspace: Workspace, number: int, format: str) -> IO[bytes]:
    if format not in ("csv", "jsonl"):
        raise NotFound("A job's captions come as csv or jsonl.")
    with _scratch() as (folder, out):
        write_captions(file := folder / f"captions.{format}", captions_of(workspace, number))
        _copy(file, out)
    return out


def _keys(workspace: Workspace, view: View, with_photos: bool, decided: bool = False) -> list[str]:
    database = workspace.database
    keys = posts_of(database, event_with(database, view.event)) if view.event else None
    if view.shoot and not view.event:
        keys = sheet_keys(database, View(shoot=view.shoot), 0, sys.maxsize)
    keys = [
        key for key, state in select(database, EVERYTHING, keys).items() if not (decided and state == "human")
    ]
    if with_photos and len(keys) > MAX_PHOTOS:
        raise CutlineError(f"For the files of more than {MAX_PHOTOS:,} photos, use `cutline export`.")
    return keys


@contextmanager
def _scratch() -> Iterator[tuple[Path, IO[bytes]]]:
    """A folder to work in, and the file to send, which is left open and at its start."""
    with ExitStack() as failing, tempfile.TemporaryDirectory() as folder:
        out = failing.enter_context(tempfile.TemporaryFile())
        yield Path(folder), out
        out.seek(0)
        failing.pop_all()


def _copy(file: Path, out: IO[bytes]) -> None:
    with file.open("rb") as source:
        shutil.copyfileobj(source, out)
