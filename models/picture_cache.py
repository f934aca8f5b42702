"""What models have made of pictures, kept on disk until the picture's file changes."""

import sqlite3
from pathlib import Path

from cutline.core.errors import CutlineError


class PictureCache:
    def __init__(self, file: Path) -> None:
        self._file = file
        try:
            self._connection = sqlite3.connect(file, timeout=60, isolation_level=None)
        except sqlite3.Error as error:
            raise CutlineError(f"Cannot use the cache {file}: {error}.") from error
        self._run("PRAGMA synchronous = OFF")
        self._run("CREATE TABLE IF NOT EXISTS seen (model, path, stamp, value, PRIMARY KEY (model, path))")

    def close(self) -> None:
        self._connection.close()

    def get(self, model: str, path: str) -> bytes | None:
        rows = self._run(
            "SELECT value FROM seen WHERE model = ? AND path = ? AND stamp = ?", model, path, stamp(path)
        )
        return rows[0][0] if rows else None

    def last(self, model: str, path: str) -> bytes | None:
        """As `get`, but a picture whose drive is not connected is taken to be as it was last seen."""
        if stamp(path):
            return self.get(model, path)
        rows = self._run("SELECT value FROM seen WHERE model = ? AND path = ?", model, path)
        return rows[0][0] if rows else None

    def kept(self, model: str, path: str) -> bytes:
        """A value that is known to be there, whatever has become of its file since."""
        return self._run("SELECT value FROM seen WHERE model = ? AND path = ?", model, path)[0][0]

    def put(self, model: str, path: str, value: bytes) -> bytes:
        self._run("INSERT OR REPLACE INTO seen VALUES (?, ?, ?, ?)", model, path, stamp(path), value)
        return value

    def _run(self, statement: str, *values: object) -> list[tuple[bytes]]:
        try:
            return self._connection.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise CutlineError(
                f"Cannot use the cache {self._file}: {error}; it is safe to delete."
            ) from error


def stamp(path: str | Path) -> str | None:
    """What changes when a file does, or None where there is no file."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return f"{status.st_size}:{status.st_mtime_ns}"
