"""Caches models' results for pictures on disk, until a picture's file changes."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from cutline.core.sqlite_file import SqliteFile
from cutline.models.vision.picture_files import RAW_SUFFIXES
from cutline.models.vision.sidecar_orientation import sidecar_orientation

_EVICTED = 50  # Rows dropped at a time.


def file_version(path: str | Path) -> str | None:
    """A file's size and modification time as a string, or None if there is no such file."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return f"{status.st_size}:{status.st_mtime_ns}"


def picture_version(path: str) -> str | None:
    """A picture's `file_version`, with the orientation that its sidecar gives, if any."""
    version = file_version(path)
    turn = version and sidecar_orientation(path, RAW_SUFFIXES)
    return f"{version}:{turn}" if turn else version


class PictureCache(SqliteFile):
    """An SQLite cache of values by model and path. Above `cap_mb`, the oldest are evicted."""

    _advice = "; it is a cache, and safe to delete"

    def __init__(
        self, file: Path, cap_mb: float | None = None, version: Callable[[str], str | None] = picture_version
    ) -> None:
        super().__init__(file)
        self._cap_mb, self._version = cap_mb, version
        self._run("PRAGMA synchronous = OFF")

    def get(self, model: str, path: str) -> bytes | None:
        rows = self._run(
            "SELECT value FROM seen WHERE model = ? AND path = ? AND stamp = ?",
            model,
            path,
            self._version(path),
        )
        return rows[0][0] if rows else None

    def last(self, model: str, path: str) -> bytes | None:
        """As `get`, but a picture whose drive is not connected is taken to be as it was last seen."""
        return self.get(model, path) if self._version(path) else self.kept(model, path) or None

    def put(self, kind: str, key: str, value: bytes) -> bytes:
        while self._cap_mb and self._size() > self._cap_mb * 1e6 and self._run("SELECT 1 FROM seen LIMIT 1"):
            self._run(
                "DELETE FROM seen WHERE rowid IN (SELECT rowid FROM seen ORDER BY rowid LIMIT ?)", _EVICTED
            )
        return super().put(kind, key, value)

    def rewrite(self, model: str, values: Mapping[str, bytes]) -> None:
        """Replace these paths' values, and drop the other models'. No trace of either is left in the file."""
        self._run("PRAGMA secure_delete = ON")
        self._run("DELETE FROM seen WHERE model != ?", model)
        for path, value in values.items():
            self._run("UPDATE seen SET value = ? WHERE model = ? AND path = ?", value, model, path)
        self._run("VACUUM")

    def drop(self, paths: Sequence[str]) -> None:
        """Delete all values of these pictures, leaving no trace of them in the file."""
        self._run("PRAGMA secure_delete = ON")
        self._run("DELETE FROM seen WHERE path IN (SELECT value FROM json_each(?))", json.dumps(paths))

    def move(self, old: str, new: str) -> None:
        """Replace the prefix `old` with `new` in the cached paths."""
        self._run(
            "UPDATE OR REPLACE seen SET path = ?2 || substr(path, length(?1) + 1) WHERE instr(path, ?1) = 1",
            old,
            new,
        )

    def _version_of(self, key: str) -> str | None:
        return self._version(key)

    def _size(self) -> int:
        """The bytes in use, without the free pages, which SQLite fills before the file grows."""
        pages, free, size = (
            self._run(f"PRAGMA {name}")[0][0] for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)
