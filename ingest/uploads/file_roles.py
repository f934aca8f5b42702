"""Classify each uploaded file as a photo, sidecar, table, roster, export or set of corrections."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cutline.core.errors import CutlineError, Problem
from cutline.core.progress import ignore_message
from cutline.core.shoot_record import FileChoice, Role
from cutline.ingest.formats.choose_reader import JSONL
from cutline.ingest.formats.exports.json_records import read_document
from cutline.ingest.formats.exports.yfcc import is_yfcc
from cutline.ingest.formats.photos import file_groups
from cutline.ingest.formats.read_options import Entry, ReadOptions
from cutline.ingest.formats.tables import table_posts
from cutline.ingest.formats.tables.columns import find_columns
from cutline.ingest.knowledge.read_roster import read_roster
from cutline.ingest.knowledge.roster_columns import count_headings

READABLE = (*file_groups.SUFFIXES, ".xmp", ".json", *JSONL, *table_posts.SUFFIXES)
_QUIETLY = ReadOptions(say=ignore_message)
_NOTES = "it has neither a header that Cutline knows nor a list of people"


@dataclass(frozen=True)
class UploadedFile:
    """An uploaded file and its role. `why` is the reason if Cutline, not the user, has left it unread."""

    path: Path
    upload: Path
    role: Role
    choice: FileChoice
    why: str | None = None

    @property
    def name(self) -> str:
        return self.path.relative_to(self.upload).as_posix()

    @property
    def key(self) -> str:
        return f"{self.upload.name}/{self.name}"

    @property
    def is_sheet(self) -> bool:
        return self.path.suffix.lower() in table_posts.SUFFIXES

    def reading(self, usual: ReadOptions = _QUIETLY) -> ReadOptions:
        return replace(usual, columns=self.choice.columns)


def own_name(name: str) -> str:
    """A path within an upload, without the zip that it came in."""
    return re.sub(r"^.*?\.zip/", "", name, flags=re.IGNORECASE)


def sort_files(uploads: Sequence[Path], choices: Mapping[str, FileChoice]) -> list[UploadedFile]:
    """Classify the files of `uploads`, which are given oldest first. The newest upload's come first."""
    return [_classify(file, upload, choices) for upload in reversed(uploads) for file in _files(upload)]


def _files(upload: Path) -> Iterator[Path]:
    for files in file_groups.folders_under(upload):
        yield from (
            () if isinstance(files, Problem) else (one for one in files if one.suffix.lower() in READABLE)
        )


def _classify(path: Path, upload: Path, choices: Mapping[str, FileChoice]) -> UploadedFile:
    file = UploadedFile(path, upload, "photo", FileChoice())
    file, suffix = replace(file, choice=choices.get(file.key, file.choice)), path.suffix.lower()
    if file.choice.role == "unread" or (file.choice.role == "roster" and file.is_sheet):
        return replace(file, role=file.choice.role)
    if file_groups.is_photo(path):
        return file
    if suffix == ".json":
        return _classify_json(file)
    if not file.is_sheet or is_yfcc(path):
        return replace(file, role="sidecar" if suffix == ".xmp" else "table")
    return _classify_sheet(file)


def _classify_json(file: UploadedFile) -> UploadedFile:
    """Classify a JSON file: a service's records, read with their photos, or a plain list, read as a table."""
    if next(read_document(file.path, "", _QUIETLY, named=False), None) is not None:
        return replace(file, role="records")
    first = next(read_document(file.path, "", _QUIETLY, named=True), None)
    if isinstance(first, Entry) or (isinstance(first, Problem) and first.place):
        return replace(file, role="table")
    return replace(file, role="unread", why=first.cause if isinstance(first, Problem) else "it is empty")


def _classify_sheet(file: UploadedFile) -> UploadedFile:
    """Classify a spreadsheet. A roster may have a Title or Photo column too, so more known headings win."""
    try:
        sheets = table_posts.sheets_of(file.path, file.reading())
    except ValueError as cause:
        return replace(file, role="unread", why=str(cause))
    known = [sheet for sheet in sheets if sheet.is_known]
    if any(sheet.is_own for sheet in known):
        return replace(file, role="corrections")
    if file.choice.role or file.choice.columns:
        return replace(file, role="table")
    photos = max((len(find_columns(one.header.cells, {}).keys() - {"id"}) for one in known), default=0)
    people = max((count_headings(one.header.cells) for one in sheets), default=0)
    if ((people > photos or not known) and _has_members(file.path)) or (people > 1 and not known):
        return replace(file, role="roster")
    if known or (sheets and file.path.suffix.lower() != ".txt"):
        return replace(file, role="table")
    return replace(file, role="unread", why=_NOTES if sheets else "it is empty")


def _has_members(file: Path) -> bool:
    try:
        found = read_roster(file, _QUIETLY)
    except CutlineError:
        return False
    return len(found.members) + len(found.codes) > len(found.problems)
