"""A table of values in an SQLite file, each under a kind and a key."""

import sqlite3
from pathlib import Path
from typing import Any

from cutline.core.errors import CutlineError, full_disk


class SqliteFile:
    """A key-value store that keeps every value. `PictureCache` adds versions and eviction."""

    _advice = ""

    def __init__(self, file: Path) -> None:
        self._file = file
        try:
            # Any thread may finish, or collect, the iterator that holds it open.
            self._connection = sqlite3.connect(
                file, timeout=60, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise CutlineError(f"Cannot use {file}: {error}.") from error
        # The columns are the kind, the key, the value's version and the value.
        self._run("CREATE TABLE IF NOT EXISTS seen (model, path, stamp, value, PRIMARY KEY (model, path))")

    def close(self) -> None:
        self._connection.close()

    def kept(self, kind: str, key: str) -> bytes:
        """The stored value, or empty bytes if there is none."""
        rows = self._run("SELECT value FROM seen WHERE model = ? AND path = ?", kind, key)
        return bytes(rows[0][0]) if rows else b""

    def all(self, kind: str) -> list[tuple[str, bytes]]:
        return self._run("SELECT path, value FROM seen WHERE model = ?", kind)

    def put(self, kind: str, key: str, value: bytes) -> bytes:
        self._run("INSERT OR REPLACE INTO seen VALUES (?, ?, ?, ?)", kind, key, self._version_of(key), value)
        return value

    def _version_of(self, key: str) -> str | None:
        return ""

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise full_disk(self._file) from error
            raise CutlineError(f"Cannot use {self._file}: {error}{self._advice}.") from error
