"""Once a shoot's files are loaded, make its rosters, its photos and its record agree."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from cutline.core.errors import CutlineError, Problem, Report
from cutline.core.progress import Say
from cutline.core.records import Roster
from cutline.core.shoot_record import FACTS, ShootRecord
from cutline.graph.names.knowledge_base import keyed_rosters
from cutline.graph.posts.shoot_records import shoot_posts, write_record
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.knowledge.read_roster import RosterFile, read_roster
from cutline.ingest.uploads.file_roles import UploadedFile, sort_files
from cutline.services.ingest.load_knowledge import replace_rosters
from cutline.services.library.graph_store import GraphStore
from cutline.services.shoots.find_shoots import record_for, with_facts
from cutline.services.shoots.remove_photos import remove_photos
from cutline.services.shoots.shoot_facts import give_facts
from cutline.services.shoots.shoot_options import folders_of


def settle_shoot(
    store: GraphStore,
    shoot: ShootRecord,
    whole: bool,
    read: Sequence[str],
    complete: bool,
    report: Report,
    say: Say,
) -> list[str]:
    """Update a shoot after loading, and return the keys to draft: all its posts', if it was read `whole`.

    `shoot` is its record when the reading began, and `read` what was read, which may not be `complete`.
    """
    database, keys = store.database, list(read)
    _settle_rosters(store, shoot, report, say)
    if whole:
        if complete:
            _prune(store, shoot, set(read), say)
        keys = [one.key for one in shoot_posts(database, shoot.collection)]
        # A job that is tried again must not bring back what has been corrected since.
        said = record_for(database, shoot.collection).details.model_dump(
            include=set(FACTS), exclude_none=True
        )
        give_facts(store, shoot.details.model_copy(update=said), keys)
    with store.folder.lock("upload"):
        now, folders = record_for(database, shoot.collection), {one.folder for one in shoot.uploads}
        if whole and (with_facts(database, now).details, now.choices) == (
            with_facts(database, shoot).details,
            shoot.choices,
        ):
            now = now.but(details=shoot.details, changed=False)
        uploads = (
            one.model_copy(update={"is_new": one.is_new and one.folder not in folders}) for one in now.uploads
        )
        write_record(database, now.but(uploads=tuple(uploads)))
    return keys


def _settle_rosters(store: GraphStore, shoot: ShootRecord, report: Report, say: Say) -> None:
    """Store the shoot's uploaded rosters. A later file replaces an earlier one of the same name."""
    database, folders = store.database, folders_of(store, shoot)
    wanted = {}
    for file in roster_files(sort_files(folders, shoot.choices)):
        for problem in (found := roster_of(file, say)).problems:
            report(problem)
        if found.members or found.codes:
            wanted[file.key] = Roster(file.key, found.members, shoot.collection, codes=found.codes)
            say(f"People on the roster {file.name}: {len(found.members)}.")
    names = {PurePosixPath(key).name for key in wanted}
    with store.writing(stop_linker=True):
        earlier = [
            one
            for one in keyed_rosters(database).values()
            if one.collection == shoot.collection
            and (
                (path := PurePosixPath(one.name)).name in names
                or any(path.is_relative_to(folder.name) for folder in folders)
            )
        ]
        replace_rosters(database, earlier, list(wanted.values()))


def roster_files(files: Iterable[UploadedFile]) -> Iterator[UploadedFile]:
    """The rosters that no newer file of the same name replaces. `files` must come newest first."""
    seen = set()
    for file in files:
        if file.role == "roster" and file.name not in seen:
            yield file
        seen.add(file.name)


def roster_of(file: UploadedFile, say: Say) -> RosterFile:
    try:
        found = read_roster(file.path, file.reading(ReadOptions(say=say)))
    except CutlineError as error:
        cause = str(error).removeprefix(str(file.path)).strip(",:. ")
        return RosterFile((), [Problem(str(file.path), None, cause)])
    return replace(
        found, members=tuple(replace(one, team=one.team or file.choice.team) for one in found.members)
    )


def _prune(store: GraphStore, shoot: ShootRecord, read: Collection[str], say: Say) -> None:
    """Remove the photos that the shoot's files no longer give, unless their captions were reviewed.

    That happens when a file is left out, or its ids come from another column.
    """
    folders = folders_of(store, shoot)
    stray = [
        one
        for one in shoot_posts(store.database, shoot.collection)
        if one.key not in read and _within(one.paths, folders)
    ]
    going = [one for one in stray if one.state not in ("accepted", "edited")]
    if going:
        remove_photos(store, going)
        say(f"Photos removed, since the shoot's files no longer give them: {len(going)}.")
    if kept := len(stray) - len(going):
        say(f"Photos that its files no longer give, but that stay for their reviewed captions: {kept}.")


def _within(paths: Sequence[str], folders: Sequence[Path]) -> bool:
    return any(Path(path).is_relative_to(folder) for path in paths for folder in folders)
