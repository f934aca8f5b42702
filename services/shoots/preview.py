"""Preview how a shoot's files will be read, before anything is stored."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from cutline.core.errors import CutlineError, Problem
from cutline.core.records import Member, Post
from cutline.core.shoot_record import FileChoice, Role, ShootRecord
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.names.knowledge_base import read_rosters
from cutline.graph.posts.shoot_records import sample_posts
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.read_options import Found
from cutline.ingest.formats.tables.columns import AND, all_columns
from cutline.ingest.formats.tables.table_posts import sheets_of
from cutline.ingest.knowledge.read_roster import roster_columns
from cutline.ingest.uploads.file_roles import UploadedFile
from cutline.ingest.uploads.upload_reader import UploadReader
from cutline.services.ingest.read_files import tag_reader
from cutline.services.ingest.read_uploads import reader_of, reject_other_shoots_photos, row_keys_of
from cutline.services.library.workspace import Workspace
from cutline.services.shoots.change_shoots import shares_table
from cutline.services.shoots.find_shoots import all_records
from cutline.services.shoots.guess_keywords import GuessedKeyword, guess_keywords
from cutline.services.shoots.settle_shoot import roster_files, roster_of
from cutline.services.shoots.shoot_options import ingest_run_for

ROWS = 20_000  # So many rows and photos are looked at.
PHOTOS = 100
_EXAMPLES = 3
_PROBLEMS = 50


@dataclass(frozen=True)
class Column:
    heading: str
    field: str | None
    examples: list[str]


@dataclass(frozen=True)
class FilePreview:
    """How one uploaded file will be read. `row` is the id of the row that a picture belongs to.

    `photos` counts the records that a table gives, and `superseded` those that a later upload replaces.
    """

    key: str
    name: str
    role: Role
    choice: FileChoice
    is_sheet: bool
    why: str | None = None
    photos: int = 0
    superseded: int = 0
    row: str | None = None
    columns: Sequence[Column] = ()
    members: Sequence[Member] = ()


@dataclass(frozen=True)
class Preview:
    """How a shoot's files will be read. `problems` are the first of the `left_out`.

    `photos` counts what the files give, and `captioned` those of the `looked_at` that have a caption.
    """

    files: list[FilePreview]
    photos: int
    looked_at: int
    captioned: int
    left_out: int
    problems: list[Problem]
    notes: list[str]
    keywords: list[GuessedKeyword]


def preview(workspace: Workspace, shoot: ShootRecord) -> Preview:
    database, to_ingest = workspace.database, ingest_run_for(workspace, shoot)
    notes = list(_duplicate_warnings(workspace.database, shoot))
    to_ingest = replace(to_ingest, reading=replace(to_ingest.reading, say=notes.append))
    reader = reader_of(to_ingest, to_ingest.paths, row_keys_of(database, to_ingest))
    with closing(tag_reader(workspace)) as tags:
        rows = list(islice(reader.read_tables(), ROWS))
        frames = islice(reader.read_photos(tags, PHOTOS), ROWS) if len(rows) < ROWS else ()
        found: list[Found] = list(reject_other_shoots_photos(database, chain(rows, frames)))
    rosters = {one.key: roster_of(one, notes.append) for one in roster_files(reader.files)}
    problems = [
        *(Problem(str(one.path), None, one.why) for one in reader.files if one.why),
        *(problem for upload in shoot.uploads for problem in upload.left_out),
        *(problem for one in rosters.values() for problem in one.problems),
        *(one for one in found if isinstance(one, Problem)),
    ]
    read = [one.content for one in found if not isinstance(one, Problem) and isinstance(one.content, Post)]
    forgotten = ForgottenNames.of(database)
    posts = [replace(post, batch=to_ingest.batch) for post in read] or sample_posts(
        database, shoot.collection, PHOTOS
    )
    members = [
        *(member for one in rosters.values() for member in one.members),
        *(member for one in read_rosters(database) if any(map(one.covers, posts)) for member in one.members),
    ]
    if reader.lacking:
        notes.append(f"Rows whose picture has not been uploaded: {reader.lacking:,}. You can add it later.")
    if len(rows) == ROWS:
        notes.append(f"This preview shows the first {ROWS:,} rows. All will be read.")
    unseen = sum(one.role == "photo" and one.path not in reader.named for one in reader.files) - PHOTOS
    return Preview(
        [
            _file(one, reader, rosters[one.key].members if one.key in rosters else (), forgotten)
            for one in reader.files
        ],
        len(read) + max(unseen, 0) * (len(rows) < ROWS),
        len(read),
        sum(bool(post.caption) for post in read),
        len(problems),
        [_with_uploaded_name(one, workspace.folder.uploads) for one in problems[:_PROBLEMS]],
        list(dict.fromkeys(_without_folders(note, to_ingest.paths) for note in notes)),
        guess_keywords(workspace.database, workspace.taggers, posts, members),
    )


def columns_chosen(file: UploadedFile, fields: Mapping[str, str]) -> dict[str, str]:
    """Turn a field for each heading into headings by field, where they differ from the automatic match."""
    chosen: dict[str, str] = {}
    for heading, field in fields.items():
        if field in chosen and file.role != "roster":
            chosen[field] += AND + heading
        elif field and chosen.setdefault(field, heading) != heading:
            raise CutlineError(
                f"In {file.name}, the columns {chosen[field]} and {heading} are given the same meaning. "
                "Choose it for only one of them."
            )
    if file.role == "roster":
        usual = {field: heading for heading, field, _ in _roster_columns(file, {}) if field}
        return {} if chosen == usual else dict.fromkeys(usual, "") | chosen
    headings = list(fields)
    usual = {
        field: AND.join(headings[at] for at in sorted(places))
        for field, places in all_columns(headings, {}).items()
    }
    return {field: chosen.get(field, "") for field in usual | chosen if usual.get(field) != chosen.get(field)}


def _file(
    file: UploadedFile, reader: UploadReader, members: Sequence[Member], forgotten: ForgottenNames
) -> FilePreview:
    return FilePreview(
        file.key,
        file.name,
        file.role,
        file.choice,
        file.is_sheet,
        file.why,
        reader.rows[file.path],
        reader.superseded[file.path],
        reader.named.get(file.path),
        _columns(file, forgotten) if file.role in ("table", "roster") and file.is_sheet else (),
        [one for one in members if not forgotten.named_in(one.name)],
    )


def _columns(file: UploadedFile, forgotten: ForgottenNames) -> list[Column]:
    found = _roster_columns(file, file.choice.columns) if file.role == "roster" else _table_columns(file)
    columns: dict[str, Column] = {}
    for heading, field, cells in found:
        shown = (cell[:200] for cell in cells if cell and not forgotten.may_be_in(cell))
        examples = list(dict.fromkeys(islice(shown, 5 * _EXAMPLES)))[:_EXAMPLES]
        columns.setdefault(squash(heading) or heading, Column(heading, field, examples))
    return list(columns.values())


def _table_columns(file: UploadedFile) -> Iterator[tuple[str, str | None, Sequence[str]]]:
    sheets = sheets_of(file.path, file.reading())
    for sheet in [one for one in sheets if one.is_known] or sheets[:1]:
        columns = all_columns(sheet.header.cells, file.choice.columns)
        fields = {at: field for field, places in columns.items() for at in places}
        for at, heading in enumerate(sheet.header.cells):
            if squash(heading):
                yield (
                    heading,
                    fields.get(at),
                    [row.cells[at] for row in sheet.rows[:ROWS] if at < len(row.cells)],
                )


def _roster_columns(
    file: UploadedFile, columns: Mapping[str, str]
) -> list[tuple[str, str | None, Sequence[str]]]:
    try:
        return roster_columns(file.path, replace(file.reading(), columns=columns))
    except (CutlineError, ValueError):  # The preview gives the cause among its problems.
        return []


def _duplicate_warnings(database: Database, shoot: ShootRecord) -> Iterator[str]:
    new = [one for one in shoot.uploads if one.is_new]
    others: Iterable[ShootRecord] = (one for one in all_records(database) if one.id != shoot.id)
    for other in others:
        if any(shares_table(one, earlier) for one in new for earlier in other.uploads):
            yield (
                f"The shoot {other.name} has some of the same rows, so the library would have them twice. "
                "To correct them, delete this shoot and add the file to that one."
            )


def _without_folders(note: str, folders: Sequence[Path]) -> str:
    return next((note.replace(f"{one}{os.sep}", "") for one in folders if str(one) in note), note)


def _with_uploaded_name(problem: Problem, uploads: Path) -> Problem:
    """The problem, with its file under the name that it was uploaded with."""
    file = Path(problem.file)
    within = file.relative_to(uploads).parts[1:] if file.is_relative_to(uploads) else file.parts
    return replace(problem, file="/".join(within))
