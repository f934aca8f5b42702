"""Once a shoot's files are loaded, make its rosters and its photos agree with its record."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from cutline.core.errors import CutlineError, Problem
from cutline.core.records import Member, Roster
from cutline.core.shoot_record import FACTS, ShootRecord
from cutline.graph.names.knowledge_base import delete_roster, keyed_rosters
from cutline.graph.posts.shoot_records import shoot_posts
from cutline.graph.posts.sources import stored_posts
from cutline.ingest.forgotten_names import Forgotten
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.knowledge.roster_files import read_roster
from cutline.ingest.load import CHUNK, Loader
from cutline.ingest.uploads.file_roles import UploadedFile, sort_files
from cutline.services.ingest.load_knowledge import store_roster
from cutline.services.library.workspace import Workspace
from cutline.services.orders import Say
from cutline.services.select_posts import Report
from cutline.services.shoots.find_shoots import record_for
from cutline.services.shoots.remove_photos import remove_photos
from cutline.services.shoots.shoot_options import folders_of, intake_for


def settle_rosters(
    workspace: Workspace, loader: Loader, shoot: ShootRecord, report: Report, say: Say
) -> None:
    """A later file takes the place of an earlier one with its name."""
    database, folders = workspace.database, folders_of(workspace, shoot)
    wanted = {}
    for file in roster_files(sort_files(folders, shoot.choices)):
        members, problems = members_of(file, say)
        for problem in problems:
            report(problem)
        if members:
            wanted[file.key] = Roster(file.key, members, shoot.collection)
            say(f"People on the roster {file.name}: {len(members)}.")
    names = {PurePosixPath(key).name for key in wanted}
    with loader.lock:
        for key, roster in keyed_rosters(database).items():
            path = PurePosixPath(roster.name)
            uploaded = any(path.is_relative_to(folder.name) for folder in folders)
            if roster.collection == shoot.collection and (uploaded or path.name in names):
                delete_roster(database, key)
        for roster in wanted.values():
            store_roster(database, roster, Forgotten.of(database))


def roster_files(files: Iterable[UploadedFile]) -> Iterator[UploadedFile]:
    """Of files that are given newest first."""
    seen = set()
    for file in files:
        if file.role == "roster" and file.name not in seen:
            yield file
        seen.add(file.name)


def members_of(file: UploadedFile, say: Say) -> tuple[tuple[Member, ...], list[Problem]]:
    try:
        members, problems = read_roster(file.path, ReadOptions(say=say))
    except CutlineError as error:
        cause = str(error).removeprefix(str(file.path)).strip(",:. ")
        return (), [Problem(str(file.path), None, cause)]
    return tuple(replace(one, team=one.team or file.choice.team) for one in members), problems


def settle_photos(
    workspace: Workspace, loader: Loader, shoot: ShootRecord, read: Collection[str] | None, say: Say
) -> list[str]:
    """`read` holds all that its uploads give now, if that is known. Returns the keys of the shoot's posts."""
    database = workspace.database
    with loader.lock:
        if read is not None:
            _prune(workspace, shoot, set(read), say)
        keys = [one.key for one in shoot_posts(database, shoot.collection)]
        # A job that is tried again must not bring back what has been corrected since.
        said = record_for(database, shoot.collection).details.model_dump(
            include=set(FACTS), exclude_none=True
        )
        shoot = shoot.but(details=shoot.details.model_copy(update=said))
        batch = intake_for(workspace, shoot).batch
        facts = {name: getattr(batch, name) for name in FACTS if getattr(shoot.details, name) is not None}
    done = 0
    for start in range(0, len(keys) if facts else 0, CHUNK):
        with loader.lock:
            posts = [one.post for one in stored_posts(database, keys[start : start + CHUNK]).values()]
            told = (replace(post, batch=replace(post.batch, **facts)) for post in posts)
            loader.write([now for was, now in zip(posts, told, strict=True) if now != was])
        workspace.progress("Giving the photos the shoot's details", done := done + len(posts), len(keys))
    return keys


def _prune(workspace: Workspace, shoot: ShootRecord, read: Collection[str], say: Say) -> None:
    """A file has been left out, or its ids come from another column. What people have decided is kept."""
    folders = folders_of(workspace, shoot)
    stray = [
        one
        for one in shoot_posts(workspace.database, shoot.collection)
        if one.key not in read and _within(one.paths, folders)
    ]
    going = [one for one in stray if one.state not in ("accepted", "edited")]
    if going:
        remove_photos(workspace, going)
        say(f"Photos removed, since the shoot's files no longer give them: {len(going)}.")
    if kept := len(stray) - len(going):
        say(f"Photos that its files no longer give, but that stay for their reviewed captions: {kept}.")


def _within(paths: Sequence[str], folders: Sequence[Path]) -> bool:
    return any(Path(path).is_relative_to(folder) for path in paths for folder in folders)
