"""Make a shoot, add files to it and correct it. Its photos are updated when it is next drafted."""

import itertools
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from cutline.core.errors import Conflict, CutlineError
from cutline.core.folders import LibraryFolder
from cutline.core.records import Roster
from cutline.core.shoot_record import MAX_NAME, Details, FileChoice, ShootRecord, Upload
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.posts.post_store import stored_posts
from cutline.graph.posts.shoot_records import read_records, sample_posts, write_record
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.choose_reader import default_collection
from cutline.ingest.formats.read_options import Entry
from cutline.ingest.formats.tables.columns import FIELDS
from cutline.ingest.formats.tables.table_posts import read_table, sheets_of
from cutline.ingest.knowledge import roster_columns
from cutline.ingest.uploads.file_roles import UploadedFile, sort_files
from cutline.ingest.uploads.table_fingerprints import is_version
from cutline.services.ingest.load_knowledge import replace_rosters
from cutline.services.library.graph_store import GraphStore
from cutline.services.shoots.find_shoots import all_records, blank_record, record_for, record_named, record_of
from cutline.services.shoots.pending_uploads import PendingUpload
from cutline.services.shoots.shoot_options import check_details

Changes = Mapping[str, Any]  # Some of the fields of `Details`.


def new_shoot(
    store: GraphStore, arrival: PendingUpload, name: str | None, changes: Changes, rosters: Sequence[str] = ()
) -> ShootRecord:
    """Make a shoot from an upload, or add the upload to the shoot that has an earlier version of it.

    A different `name` forces a new shoot. `rosters` names the files that were uploaded as rosters.
    """
    database = store.database
    with arrival.unpacked() as (folder, upload, suggested), store.folder.lock("upload"):
        shoot = earlier_shoot(database, folder, upload, rosters)
        if not shoot or (name and name.casefold() != shoot.name.casefold()):
            today = date.today()
            suggested = changes.get("event") or suggested or f"Photos of {today.day} {today:%B %Y}"
            shoot = unsaved_shoot(database, name or free_name(database, suggested))
        return keep_upload(store, with_details(store, shoot, changes), folder, upload, rosters)


def open_shoot(
    store: GraphStore,
    name: str | Path,
    changes: Changes,
    rosters: Sequence[Roster],
    check: Callable[[ShootRecord], None],
) -> ShootRecord:
    """The shoot of this name or folder, or else a new one, with the changes and the rosters.

    Nothing is saved unless it passes `check`.
    """
    database = store.database
    with store.folder.lock("upload"):
        if isinstance(name, Path):
            shoot = record_for(database, default_collection(name))
        else:
            shoot = record_named(database, name) or unsaved_shoot(database, name)
        check(shoot := with_details(store, shoot, changes))
        shoot = save(database, shoot)
    if rosters:
        with store.writing(stop_linker=True):
            replace_rosters(database, (), [replace(one, collection=shoot.collection) for one in rosters])
    return shoot


def add_files(
    store: GraphStore, identifier: str, arrival: PendingUpload, rosters: Sequence[str] = ()
) -> ShootRecord:
    record_of(store.database, identifier)
    with arrival.unpacked() as (folder, upload, _), store.folder.lock("upload"):
        return keep_upload(store, record_of(store.database, identifier), folder, upload, rosters)


def correct(
    store: GraphStore,
    identifier: str,
    name: str | None,
    changes: Changes,
    choices: Mapping[str, FileChoice] | None = None,
) -> ShootRecord:
    database = store.database
    with store.folder.lock("upload"):
        before = record_of(database, identifier)
        shoot = with_details(store, before, changes)
        if choices:
            _check_choices(store.folder, shoot, choices)
            merged = shoot.choices | dict(choices)
            shoot = shoot.but(choices={key: one for key, one in merged.items() if one != FileChoice()})
        shoot = shoot.but(changed=before.changed or shoot != before)
        if name and name != shoot.name:
            shoot = shoot.but(name=_checked_name(database, name, shoot.id))
        return save(database, shoot)


def with_details(store: GraphStore, shoot: ShootRecord, changes: Changes) -> ShootRecord:
    try:
        details = Details.model_validate(shoot.details.model_dump() | dict(changes))
    except ValidationError as error:
        fault = error.errors()[0]
        raise CutlineError(f"The shoot's {fault['loc'][0]}: {fault['msg']}.") from error
    check_details(store, details)
    details = _without(details, ForgottenNames.of(store.database))
    outdated = details != shoot.details and bool(sample_posts(store.database, shoot.collection, 1))
    return shoot.but(details=details, changed=shoot.changed or outdated)


def save(database: Database, shoot: ShootRecord) -> ShootRecord:
    """Store a shoot's record. If its details have changed, its drafts become stale."""
    outdates = shoot.details != record_for(database, shoot.collection).details
    write_record(database, shoot := shoot.but(touched=time.time()), outdates)
    return shoot


def unsaved_shoot(database: Database, name: str) -> ShootRecord:
    """A new, unstored shoot. Its collection is its name, with a number if another shoot has that one."""
    name = _checked_name(database, name, None)
    taken = {one.collection for one in all_records(database)}
    return blank_record(next(one for one in _numbered(name) if one not in taken)).but(name=name)


def free_name(database: Database, wanted: str) -> str:
    taken = {one.name.casefold() for one in all_records(database)}
    return next(one for one in _numbered(wanted[:100].strip() or "Photos") if one.casefold() not in taken)


def earlier_shoot(
    database: Database, folder: Path, upload: Upload, rosters: Sequence[str] = ()
) -> ShootRecord | None:
    """The shoot that has had the same files or a version of the same table, or whose drafts these correct.

    Rosters are ignored, since many shoots have the same one.
    """
    if not (
        files := [one for one in sort_files([folder], {}) if one.role != "roster" and one.name not in rosters]
    ):
        return None
    for shoot in (records := all_records(database)):
        if any(one.folder.endswith(upload.folder) or shares_table(one, upload) for one in shoot.uploads):
            return shoot
    sheets = (one for one in files if one.role == "corrections")
    rows = (row for one in sheets for row in read_table(one.path, "", one.reading()))
    keys = [row.content.key for row in itertools.islice(rows, 100) if isinstance(row, Entry)]
    corrected = {one.post.collection for one in stored_posts(database, keys).values()}
    return next((one for one in records if one.collection in corrected), None)


def shares_table(one: Upload, other: Upload) -> bool:
    pairs = itertools.product(one.sketches.items(), other.sketches.items())
    return any(is_version(rows, others, name == other_name) for (name, rows), (other_name, others) in pairs)


def keep_upload(
    store: GraphStore, shoot: ShootRecord, folder: Path, upload: Upload, rosters: Sequence[str] = ()
) -> ShootRecord:
    """Move an upload into the library as the shoot's newest. The caller holds the lock on uploads."""
    upload = upload.model_copy(update={"folder": f"{shoot.id}-{upload.folder}"})
    home = store.folder.uploads / upload.folder
    if not home.exists():
        home.parent.mkdir(parents=True, exist_ok=True)
        folder.rename(home)
    inherited = {
        one.key: choice
        for one in sort_files([home], {})
        if (
            choice := FileChoice(role="roster")
            if one.name in rosters and one.is_sheet
            else _inherited(one, shoot.choices)
        )
    }
    earlier = (one for one in shoot.uploads if one.folder != upload.folder)
    shoot = shoot.but(uploads=(*earlier, upload), choices=inherited | shoot.choices)
    return save(store.database, shoot)


def forget_in_shoots(database: Database, forgotten: ForgottenNames) -> None:
    for shoot in read_records(database):
        name = f"Shoot {shoot.id}" if forgotten.named_in(shoot.name) else shoot.name
        if (kept := shoot.but(name=name, details=_without(shoot.details, forgotten))) != shoot:
            write_record(database, kept)


def _without(details: Details, forgotten: ForgottenNames) -> Details:
    kept = {
        name: [one for one in value if not forgotten.named_in(one)] if isinstance(value, list) else None
        for name, value in details
        if isinstance(value, list) or (isinstance(value, str) and forgotten.named_in(value))
    }
    return details.model_copy(update=kept)


def _inherited(file: UploadedFile, choices: Mapping[str, FileChoice]) -> FileChoice | None:
    """The column choices of an earlier file, if this table has all the headings that they use."""
    if not (file.role == "table" and file.is_sheet):
        return None
    headings = {squash(cell) for sheet in sheets_of(file.path, file.reading()) for cell in sheet.header.cells}
    fitting = (
        FileChoice(columns=one.columns, role=one.role if one.role == "roster" else None)
        for one in reversed(list(choices.values()))
        if one.columns and headings >= set(map(squash, filter(None, one.columns.values())))
    )
    return next(fitting, None)


def _check_choices(folder: LibraryFolder, shoot: ShootRecord, choices: Mapping[str, FileChoice]) -> None:
    home = folder.uploads
    files = {
        file.relative_to(home).as_posix() for one in shoot.uploads for file in (home / one.folder).rglob("*")
    }
    for key, choice in choices.items():
        if key not in files:
            raise CutlineError(f"The shoot has no file {key[:200]!r}.")
        fields = roster_columns.FIELDS if choice.role == "roster" else FIELDS
        if unknown := choice.columns.keys() - set(fields):
            raise CutlineError(f"There is no field {min(unknown)!r} for a column; use {', '.join(fields)}.")


def _checked_name(database: Database, name: str, own: str | None) -> str:
    if not (name := " ".join(name.split())) or len(name) > MAX_NAME:
        raise CutlineError(f"A shoot's name has from 1 to {MAX_NAME:,} characters.")
    if any(one.name.casefold() == name.casefold() and one.id != own for one in all_records(database)):
        raise Conflict(f"There is a shoot named {name} already. Choose another name, or add to that shoot.")
    return name


def _numbered(name: str) -> Iterator[str]:
    return itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
