"""What goes back to whoever has uploaded a shoot: their spreadsheet, or sidecars for their photos."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from cutline.core.errors import NotFound
from cutline.core.folders import LibraryFolder
from cutline.core.progress import ignore_message
from cutline.core.shoot_record import FileChoice, ShootRecord
from cutline.graph.database import Database
from cutline.graph.posts.shoot_records import shoot_posts
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.formats.tables.table_posts import SUFFIXES, sheets_of
from cutline.ingest.uploads.file_roles import own_name
from cutline.services.export.catalogue_fields import ColumnFiller
from cutline.services.export.spreadsheet_writeback import write_back
from cutline.services.library.workspace import Workspace
from cutline.services.review.refresh import refresh


def spreadsheets(database: Database, folder: LibraryFolder, shoot: ShootRecord) -> dict[str, str]:
    """The names, by key, of the uploaded spreadsheets that the shoot's photos now come from."""
    home = folder.uploads
    paths = {Path(path) for one in shoot_posts(database, shoot.collection) for path in one.paths}
    tables = (path for path in paths if path.suffix.lower() in SUFFIXES and path.is_relative_to(home))
    return {path.relative_to(home).as_posix(): path.name for path in sorted(tables)}


def headings_of(folder: LibraryFolder, shoot: ShootRecord, key: str) -> list[str]:
    """An uploaded spreadsheet's column headings, for the user to choose among."""
    with suppress(ValueError, OSError):
        sheets = sheets_of(folder.uploads / key, _reading(shoot, key))
        return list(dict.fromkeys(one for sheet in sheets for one in sheet.header.cells if one))
    return []


def spreadsheet_with_captions(
    workspace: Workspace, shoot: ShootRecord, key: str | None, filling: ColumnFiller, positions: bool
) -> tuple[IO[bytes], str]:
    """An uploaded spreadsheet with its captions filled in, and its name. With no key, the newest one."""
    tables, order = (
        spreadsheets(workspace.database, workspace.folder, shoot),
        {one.folder: at for at, one in enumerate(shoot.uploads)},
    )
    key = key or max(tables, key=lambda one: order.get(one.partition("/")[0], -1), default=None)
    if key is None or key not in tables:
        raise NotFound(f"No such spreadsheet has been uploaded to {shoot.name}.")
    keys = [one.key for one in shoot_posts(workspace.database, shoot.collection)]
    name = PurePosixPath(key)
    refresh(workspace, keys, verify=True)
    with tempfile.TemporaryDirectory() as folder:
        write_back(
            workspace,
            workspace.folder.uploads / key,
            keys,
            _reading(shoot, key),
            file := Path(folder, "out"),
            filling,
            positions,
        )
        return BytesIO(file.read_bytes()), f"{name.stem} with captions{name.suffix}"


def _reading(shoot: ShootRecord, key: str) -> ReadOptions:
    return ReadOptions(shoot.choices.get(key, FileChoice()).columns, say=ignore_message)


def uploaded_keys(database: Database, folder: LibraryFolder, collection: str) -> list[str]:
    """The keys of a collection's posts whose pictures are among the library's uploads."""
    posts = shoot_posts(database, collection)
    return [one.key for one in posts if one.image and Path(one.image).is_relative_to(folder.uploads)]


def sidecar_names(folder: LibraryFolder, files: Sequence[Path]) -> dict[Path, str]:
    """Each sidecar's name for download: its photo's uploaded name, or a longer path if two would clash."""
    places = {file: file.relative_to(folder.uploads).parts for file in files}
    own = {file: own_name("/".join(parts[1:])) for file, parts in places.items()}
    counts = Counter(name.casefold() for name in own.values())
    return {
        file: name if counts[name.casefold()] == 1 else "/".join(places[file]) for file, name in own.items()
    }
