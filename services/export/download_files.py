"""Captions, the graph and a job's results as files to download."""

import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Literal

from cutline.core.errors import CutlineError, NotFound, Report
from cutline.core.folders import LibraryFolder, replacing
from cutline.core.progress import Say, ignore_message
from cutline.graph.analytics.stored_events import event_with, posts_of
from cutline.graph.database import Database
from cutline.graph.posts.post_store import ref_of
from cutline.graph.posts.selection import EVERYTHING, Selection, select
from cutline.graph.review.contact_sheet import View, sheet_keys
from cutline.graph.review.stale_drafts import stale_among
from cutline.services.caption.caption_files import caption_writer
from cutline.services.caption.draft_captions import begin_drafting
from cutline.services.export.outgoing import ExportOptions, Gps
from cutline.services.export.run_export import ExportReport, export
from cutline.services.jobs.job_status import captions_of
from cutline.services.library.graph_store import GraphStore
from cutline.services.library.workspace import Workspace
from cutline.services.shoots.shoot_files import sidecar_names, uploaded_keys

# `sidecars` go where the user's program reads them, and `xmp` sends those files of uploaded photos in a zip.
Format = Literal["csv", "json", "graphml", "copies", "xmp", "sidecars"]
FILES = {
    "csv": "captions.csv",
    "json": "captions.json",
    "graphml": "graph.graphml",
    "copies": "photos.zip",
    "xmp": "sidecars.zip",
}
_FEW_PHOTOS, _FEW_ROWS = 50, 2_000  # More would take over a few seconds.


@dataclass(frozen=True)
class Download:
    """The options of a download. `decided` leaves the photos that came with a caption out of a zip."""

    view: View
    format: Format
    drafts: bool = False
    gps: Gps = "omit"
    decided: bool = False
    profile: str | None = None
    program: str | None = None
    server_paths: bool = True


def is_large(store: GraphStore, download: Download) -> bool:
    rows = download.format in ("csv", "json", "graphml")
    if len(keys := _keys(store.database, store.folder, download)) > (_FEW_ROWS if rows else _FEW_PHOTOS):
        return True
    if download.drafts:
        begin_drafting(store, ())
    return download.drafts and len(stale_among(store.database, keys, unverified=True)) > _FEW_PHOTOS


def export_file(workspace: Workspace, download: Download) -> IO[bytes]:
    """Export to a temporary file, which is deleted when it is closed."""
    with _scratch() as (folder, out):
        write_download(workspace, download, folder, lambda _: None, ignore_message)
        _copy(folder / FILES[download.format], out)
    return out


def write_download(
    workspace: Workspace, download: Download, folder: Path, report: Report, say: Say
) -> str | None:
    """Export into the folder, and return the file's name, or None if the format has no file."""
    keys, name = _keys(workspace.database, workspace.folder, download), FILES.get(download.format)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        done = _exported(workspace, keys, download, Path(scratch))
        if name and not done.written:
            cause = done.problems[0].cause if done.problems else "no caption here is accepted or edited"
            raise CutlineError(f"There is nothing to export: {cause}.")
        if name and name.endswith(".zip"):
            _zip(workspace.folder, done, download.format, folder / name)
        elif name:
            done.files[0].replace(folder / name)
    place = "sidecars" if all(file.suffix.lower() == ".xmp" for file in done.files) else "files"
    for message in (f"Captions written to {name or place}: {done.written:,}.", *done.notes):
        say(message)
    if done.withdrawn:
        say(f"Undone captions taken out of their {place}: {done.withdrawn:,}.")
    for problem in done.problems:
        report(problem)
    return name


def job_file(store: GraphStore, number: int, format: str, server_paths: bool) -> IO[bytes]:
    if format not in ("csv", "jsonl"):
        raise NotFound("A job's captions come as csv or jsonl.")
    with _scratch() as (folder, out):
        with caption_writer(file := folder / f"captions.{format}", append=True) as write:
            for row in captions_of(store, number):
                write(
                    row
                    if server_paths
                    else replace(row, key=ref_of(row.key), image=row.image and Path(row.image).name)
                )
        _copy(file, out)
    return out


def _exported(workspace: Workspace, keys: Sequence[str], download: Download, scratch: Path) -> ExportReport:
    beside = download.format in ("xmp", "sidecars")
    options = ExportOptions(
        output=None if beside or download.format == "copies" else scratch / FILES[download.format],
        copies=scratch if download.format == "copies" else None,
        drafts=download.drafts,
        gps=None if beside else download.gps,
        program=download.program if beside else None,
        reviewed=True,
        server_paths=download.server_paths,
        profile=download.profile,
    )
    return export(workspace, keys, options, ignore_message, Selection(batches=[download.view.shoot or ""]))


def _zip(folder: LibraryFolder, done: ExportReport, format: Format, target: Path) -> None:
    names = sidecar_names(folder, done.files) if format == "xmp" else {one: one.name for one in done.files}
    with replacing(target) as partial, zipfile.ZipFile(partial, "w", strict_timestamps=False) as archive:
        for file, name in names.items():
            archive.write(file, name)
        if done.problems:
            lines = (f"{replace(one, file=Path(one.file).name)}\n" for one in done.problems)
            archive.writestr("left-out.txt", "".join(lines))
        if done.notes:
            archive.writestr("notes.txt", "\n".join(done.notes))


def _keys(database: Database, folder: LibraryFolder, download: Download) -> list[str]:
    view = download.view
    keys = posts_of(database, event_with(database, view.event)) if view.event else None
    if download.format == "xmp":
        keys = uploaded_keys(database, folder, view.shoot or "")
    elif replace(view, event=None, order="time") != View(order="time"):
        keys = sheet_keys(database, view, 0, sys.maxsize)
    passed = "human" if download.decided and download.format == "copies" else ""
    return [key for key, state in select(database, EVERYTHING, keys).items() if state != passed]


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
