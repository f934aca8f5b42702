"""Back up and restore a library as one zip: its graph, settings, profiles, models and unpacked photos."""

import io
import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from cutline.core.errors import CutlineError, one_line
from cutline.core.folders import replacing
from cutline.graph import dump
from cutline.graph.library_record import count_nodes, read_counts, read_library, restore_record
from cutline.graph.moved_paths import move_paths
from cutline.graph.schema import FORMAT, prepare
from cutline.ingest.formats.zips import check_expansion
from cutline.services.library.graph_store import GraphStore

BACKUP_FORMAT = 1
_MANIFEST, _GRAPH = "cutline.json", "graph.jsonl"
_BACKED_UP = ("settings.toml", "profiles", "styles", "models", "unpacked")
_LONGEST_ROW = 50_000_000


@dataclass(frozen=True)
class BackupReport:
    posts: int
    files: int


def backup(store: GraphStore, file: Path) -> BackupReport:
    library = store.folder.path
    if not store.folder.exists:
        raise CutlineError(f"There is no library at {library}.")
    if file.exists() or not file.parent.is_dir():
        raise CutlineError(
            f"{file} exists; choose another name."
            if file.exists()
            else f"The folder {file.parent} does not exist."
        )
    database = store.linked()
    files = [
        one
        for name in _BACKED_UP
        for one in (library / name, *sorted((library / name).rglob("*")))
        if one.is_file()
    ]
    files = [one for one in files if one.suffix != ".part"]
    with store.writing(stop_linker=True), replacing(file) as partial:
        partial.touch(0o600)
        with zipfile.ZipFile(
            partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            rows = 0
            with archive.open(_GRAPH, "w", force_zip64=True) as stream:
                for rows, row in enumerate(dump.dump(database), 1):
                    stream.write(json.dumps(row).encode() + b"\n")
                    if rows % 10_000 == 0:
                        store.progress("Saving the graph", rows, None)
            for one in files:
                archive.write(one, one.relative_to(library).as_posix(), zipfile.ZIP_STORED)
            record = read_library(database)
            manifest = {
                "backup": BACKUP_FORMAT,
                "format": record.format,
                "weights": record.weights,
                "jobs": record.jobs,  # Runs are named after job numbers.
                "rows": rows,
            }
            archive.writestr(_MANIFEST, json.dumps(manifest | {"unpacked": str(store.folder.unpacked)}))
        return BackupReport(read_counts(database).posts, len(files))


def restore(store: GraphStore, file: Path) -> BackupReport:
    try:
        with zipfile.ZipFile(file) as archive:
            return _restore(store, archive, _checked_manifest(archive, file))
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        TypeError,
        AttributeError,
    ) as cause:
        raise CutlineError(f"{file} is not a whole backup of Cutline ({one_line(cause)}).") from cause


def _checked_manifest(archive: zipfile.ZipFile, file: Path) -> dict[str, Any]:
    """Check a backup's size, version, file names and checksums, and return its manifest."""
    check_expansion(archive, file.stat().st_size)
    manifest: dict[str, Any] = json.loads(archive.read(_MANIFEST))
    if manifest["backup"] > BACKUP_FORMAT or manifest["format"] > FORMAT:
        raise CutlineError(f"{file} was written by a later Cutline; upgrade Cutline.")
    for name in map(PureWindowsPath, archive.namelist()):
        if ".." in name.parts or name.parts[:1] not in [(one,) for one in (*_BACKED_UP, _MANIFEST, _GRAPH)]:
            raise ValueError(f"{name.as_posix()} is no file of a library")
    if damaged := archive.testzip():
        raise ValueError(f"{damaged} is damaged")
    return manifest


def _restore(store: GraphStore, archive: zipfile.ZipFile, manifest: dict[str, Any]) -> BackupReport:
    folder, database = store.folder, store.connect()
    names = [
        name for name in archive.namelist() if name not in (_MANIFEST, _GRAPH) and not name.endswith("/")
    ]
    # Settings that are there already are this machine's.
    wanted = [name for name in names if name != "settings.toml" or not (folder.path / name).exists()]
    with store.writing():
        filled = count_nodes(database) > 1 or any((folder.path / name).exists() for name in wanted)
        if filled and not folder.restoring.exists():
            raise CutlineError(
                f"The library {folder.path} is not empty; restore into a new one with --library."
            )
        folder.restoring.touch()
        try:
            dump.clear(database)
            for done in dump.load(database, _rows(archive)):
                store.progress("Restoring the graph", done, manifest["rows"])
            for name in wanted:
                target = folder.path.joinpath(*PureWindowsPath(name).parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(name) as source, target.open("wb") as out:
                    if target.suffix == ".toml":  # An address in the settings may hold a password.
                        target.chmod(0o600)
                    shutil.copyfileobj(source, out)
            restore_record(database, manifest["format"], manifest.get("weights"), manifest.get("jobs"))
            prepare(database, folder.identity())
            move_paths(database, manifest["unpacked"], folder.unpacked)
            folder.restoring.unlink()
            return BackupReport(read_counts(database).posts, len(names))
        finally:
            store.close()  # The next use looks at the marker again.


def _rows(archive: zipfile.ZipFile) -> Iterator[list[Any]]:
    with io.TextIOWrapper(archive.open(_GRAPH), "utf-8") as stream:
        while line := stream.readline(_LONGEST_ROW):
            yield json.loads(line)
