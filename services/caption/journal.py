"""The drafts of a run that has not ended, so that the same command can go on where it stopped."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from cutline.captions.rows import Caption
from cutline.core.errors import Problem
from cutline.graph.review.stored_draft import StoredDraft


class JournalEntry(NamedTuple):
    row: Caption
    evidence: dict[str, Any]  # The other fields of `StoredDraft`.

    def stored(self) -> StoredDraft:
        return StoredDraft(**self.row.to_dict(), **self.evidence)


_LINE: TypeAdapter[JournalEntry | Problem] = TypeAdapter(JournalEntry | Problem)
_KEPT_SECONDS = 7 * 86_400


class Journal:
    def __init__(self, stream: BinaryIO | None) -> None:
        self._stream = stream

    def replay(self) -> Iterator[JournalEntry | Problem]:
        """Yield the stored entries, and drop a last line that a killed process left incomplete."""
        if not (stream := self._stream):
            return
        stream.seek(whole := 0)
        with suppress(ValidationError):
            while (line := stream.readline()).endswith(b"\n"):
                entry = _LINE.validate_json(line)
                whole += len(line)
                yield entry
        stream.truncate(whole)

    def add(self, entry: JournalEntry | Problem) -> None:
        if self._stream:
            self._stream.write(_LINE.dump_json(entry) + b"\n")
            self._stream.flush()


@contextmanager
def open_journal(folder: Path, run: str) -> Iterator[Journal]:
    """Open a run's journal, and delete it on success. A second identical run at the same time keeps none."""
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                old.unlink()
    file, lock = folder / f"{run}.jsonl", FileLock(folder / f"{run}.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        yield Journal(None)
        return
    try:
        with file.open("a+b") as stream:
            yield Journal(stream)
        file.unlink(missing_ok=True)
    finally:
        lock.release()
