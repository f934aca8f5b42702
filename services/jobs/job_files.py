"""The files that pass data between a job's chunks. Each is replaced whole."""

import shutil
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from cutline.captions.rows import Caption
from cutline.core.folders import LibraryFolder, replacing
from cutline.core.records import Post
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.read_options import EditedRow

T = TypeVar("T")

TASKS = ("correct", "preview", "forget", "export", "describe")  # The kinds of job that have one step.


@dataclass(frozen=True)
class SpreadsheetEdit:
    """An edited row of a spreadsheet, with its file and its place there."""

    file: str
    place: str | None
    row: EditedRow


class JsonLinesStore(Generic[T]):
    """Named lists of one kind of item, as JSON Lines."""

    def __init__(self, folder: Path, adapter: TypeAdapter[T]) -> None:
        self._folder, self._adapter = folder, adapter

    def __contains__(self, name: str) -> bool:
        return self._file(name).exists()

    def names(self) -> list[str]:
        return sorted(file.stem for file in self._folder.glob("*.jsonl"))

    def put(self, name: str, items: Iterable[T]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with replacing(self._file(name)) as partial, partial.open("wb") as out:
            out.writelines(self._adapter.dump_json(item, exclude_defaults=True) + b"\n" for item in items)

    def get(self, name: str) -> Iterator[T]:
        with self._file(name).open("rb") as lines:
            yield from map(self._adapter.validate_json, lines)

    def remove(self, name: str) -> None:
        self._file(name).unlink(missing_ok=True)

    def _file(self, name: str) -> Path:
        return self._folder / f"{name}.jsonl"


_POST, _EDIT, _CAPTION = TypeAdapter(Post), TypeAdapter(SpreadsheetEdit), TypeAdapter(Caption)
_LOADED = TypeAdapter(tuple[str, bool])


class JobFiles:
    def __init__(self, library: LibraryFolder, number: int) -> None:
        self._folder = folder = library.path / "jobs" / str(number)
        self.posts = JsonLinesStore(folder / "posts", _POST)  # As read, until they are loaded.
        self.edits = JsonLinesStore(folder / "edits", _EDIT)
        self.loaded = JsonLinesStore(
            folder / "loaded", _LOADED
        )  # Each post's key, and whether it was written.
        self.captions = JsonLinesStore(folder / "captions", _CAPTION)

    def made(self) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def forget_in_jobs(
    library: LibraryFolder, forgotten: ForgottenNames, tells: Callable[[Mapping[str, Any]], bool]
) -> None:
    """Remove forgotten names from jobs' posts, and drop the drafts and edits that `tells` matches."""
    for files in _all_job_files(library):
        for name in files.posts.names():
            files.posts.put(name, [forgotten.without(post) for post in files.posts.get(name)])
        for name in files.edits.names():
            files.edits.put(name, [one for one in files.edits.get(name) if not tells(vars(one.row))])
        for name in files.captions.names():
            files.captions.put(name, [row for row in files.captions.get(name) if not tells(row.to_dict())])


def drop_from_jobs(library: LibraryFolder, keys: Container[str]) -> None:
    """Remove these posts' drafts from every job's results."""
    for captions in (one.captions for one in _all_job_files(library)):
        for name in captions.names():
            rows = list(captions.get(name))
            if len(kept := [row for row in rows if row.key not in keys]) < len(rows):
                captions.put(name, kept)


def _all_job_files(library: LibraryFolder) -> list[JobFiles]:
    return [JobFiles(library, int(one.name)) for one in library.path.glob("jobs/*") if one.name.isdecimal()]
