"""`Library.shoots`: list, add to, watch, correct, draft and delete shoots."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from cutline.captions.rows import Caption
from cutline.core.errors import CutlineError, NotFound, Problem, Report, plain_os_errors
from cutline.core.progress import Say
from cutline.core.records import Roster
from cutline.core.shoot_record import Details, ShootRecord
from cutline.ingest.formats.choose_reader import check_paths
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.knowledge.kb_loading import kb_files
from cutline.services import arguments
from cutline.services.arguments import PathLike
from cutline.services.export.outgoing import Gps
from cutline.services.ingest.load_knowledge import Scope, roster_from
from cutline.services.library.workspace import Workspace
from cutline.services.pipeline import draft_files
from cutline.services.review.refresh import refresh_next
from cutline.services.shoots import change_shoots
from cutline.services.shoots.delete_shoot import Deleted, delete_shoot
from cutline.services.shoots.draft_shoot import check_idle, drafting_for
from cutline.services.shoots.find_shoots import Shoot, all_records, record_named, with_facts, with_totals
from cutline.services.watch.watch_folder import Watch
from cutline.services.watch.watch_options import check_free, checked_watch_options

_LISTS = ("teams", "tags", "include", "exclude")


class LibraryShoots:
    """A library's shoots. The methods take a shoot's name, collection or id."""

    def __init__(self, workspace: Workspace, report: Report, say: Say) -> None:
        self._workspace, self._report, self._say = workspace, report, say

    @plain_os_errors()
    def all(self) -> list[Shoot]:
        if not self._workspace.has_graph:
            return []
        return with_totals(self._workspace.database, all_records(self._workspace.database))

    @plain_os_errors()
    def get(self, shoot: str, /) -> Shoot:
        return with_totals(self._workspace.database, [self._record(shoot)])[0]

    @plain_os_errors()
    def details(self, shoot: str, /) -> dict[str, Any]:
        """The shoot's details that have a value."""
        details = with_facts(self._workspace.database, self._record(shoot)).details
        return {name: value for name, value in details if value not in (None, "", [])}

    @plain_os_errors()
    def add(
        self,
        shoot: str,
        /,
        *paths: PathLike,
        roster: PathLike | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        **details: Any,
    ) -> list[Caption]:
        """Read the paths into the shoot, which is made if there is none, and draft it."""
        workspace, files = self._workspace, arguments.as_paths(paths)
        reading = arguments.reading(columns, None, None, encoding, self._say)
        if not (files or roster):
            raise CutlineError("Give the photos, the table or the roster to add.")
        check_paths([*files, *arguments.as_paths(filter(None, [roster]))])
        rosters, check = self._rosters(roster, reading), partial(check_idle, workspace.database)
        return self._drafts(
            change_shoots.open_shoot(workspace, shoot, _changes(details), rosters, check), files, reading
        )

    @plain_os_errors()
    def watch(
        self,
        folder: PathLike,
        /,
        *,
        shoot: str | None = None,
        roster: PathLike | None = None,
        copies: PathLike | None = None,
        profile: str | None = None,
        send_ready: bool = False,
        gps: Gps = "omit",
        stop: Event | None = None,
        **details: Any,
    ) -> Generator[Caption, None, None]:
        """Draft each photo that lands in the folder, for as long as it is iterated and `stop` is not set."""
        workspace, changes = self._workspace, _changes(details)
        check_paths(arguments.as_paths(filter(None, [roster])))
        wire = Path(copies).expanduser() if copies else None
        watching = checked_watch_options(workspace, Path(folder).expanduser(), wire, profile, send_ready, gps)
        rosters, check = (
            self._rosters(roster, ReadOptions(say=self._say)),
            partial(check_free, workspace.folder, watching),
        )
        found = change_shoots.open_shoot(workspace, shoot or watching.folder, changes, rosters, check)
        return Watch(workspace, found, watching, self._report, self._say).run(stop or Event())

    @plain_os_errors()
    def correct(self, shoot: str, /, *, name: str | None = None, **details: Any) -> list[Caption]:
        """Change the shoot's name or details, and draft it again if the details have changed."""
        changes, found = _changes(details), self._record(shoot)
        if changes:
            check_idle(self._workspace.database, found)
        found = change_shoots.correct(self._workspace, found.id, name, changes)
        return self.draft(found.id) if found.changed else []

    @plain_os_errors()
    def draft(self, shoot: str, /) -> list[Caption]:
        """Draft again all the shoot's photos that have no caption of their own."""
        return self._drafts(self._record(shoot), (), ReadOptions(say=self._say))

    @plain_os_errors()
    def delete(self, shoot: str, /) -> Deleted:
        """Remove the shoot's photos from the library, and redraft other drafts that drew on them."""
        deleted = delete_shoot(self._workspace, self._record(shoot).id)
        while deleted.withdrawn and refresh_next(self._workspace):
            pass
        return deleted

    def _drafts(self, shoot: ShootRecord, paths: Sequence[Path], reading: ReadOptions) -> list[Caption]:
        run = drafting_for(self._workspace, shoot, paths, reading)
        return list(draft_files(self._workspace, run, self._report, self._say))

    def _rosters(self, file: PathLike | None, reading: ReadOptions) -> list[Roster]:
        problems: list[Problem] = []
        rosters = (
            [
                roster_from(path, Scope(), replace(reading, columns={}), problems)
                for path in kb_files(arguments.as_paths(filter(None, [file])))
            ]
            if file
            else []
        )
        for problem in problems:
            self._report(problem)
        return rosters

    def _record(self, name: str) -> ShootRecord:
        if not (self._workspace.has_graph and (found := record_named(self._workspace.database, name))):
            raise NotFound(f"There is no shoot {name!r}; `cutline shoots` lists them.")
        return found


def _changes(details: Mapping[str, Any]) -> dict[str, Any]:
    """Check and normalise keyword arguments as changes to `Details`. None leaves a detail as it is."""
    if unknown := sorted(details.keys() - Details.model_fields.keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    given = {name: value for name, value in details.items() if value is not None}
    lists = {name: list(arguments.texts(given[name])) for name in _LISTS if name in given}
    return given | lists | ({"taken": str(given["taken"])} if "taken" in given else {})
