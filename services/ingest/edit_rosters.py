"""Add, change and delete rosters, as the admin does."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath, PureWindowsPath

from cutline.core.errors import Conflict, CutlineError, NotFound, Problem
from cutline.core.records import Code, Member, Roster
from cutline.core.shoot_record import MAX_NAME, FileChoice
from cutline.graph.database import Database
from cutline.graph.names.knowledge_base import delete_roster, keyed_rosters, roster_key
from cutline.graph.time_span import moment
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.knowledge.read_roster import read_roster
from cutline.ingest.knowledge.roster_rows import member
from cutline.services import arguments
from cutline.services.ingest.load_knowledge import replace_rosters, store_roster
from cutline.services.library.graph_store import GraphStore
from cutline.services.shoots.change_shoots import save
from cutline.services.shoots.find_shoots import all_records, record_for, record_of
from cutline.services.shoots.pending_uploads import SentFile


@dataclass(frozen=True)
class RosterScope:
    """Which photos a roster is for: those of a shoot, by its id, and of these days."""

    shoot: str | None = None
    since: str | None = None
    until: str | None = None


@dataclass(frozen=True)
class ListedRoster:
    key: str
    name: str
    members: Sequence[Member]
    reach: RosterScope
    shoot: str | None  # Its name.
    codes: Sequence[Code]

    @property
    def teams(self) -> list[str]:
        return sorted({one.team for one in self.members if one.team})


def list_rosters(database: Database) -> list[ListedRoster]:
    shoots = {one.collection: one for one in all_records(database)}
    found = []
    for key, one in keyed_rosters(database).items():
        if not (one.members or one.codes):
            continue
        shoot = shoots.get(one.collection or "")
        reach = RosterScope(shoot.id if shoot else None, _day(one.since, 0), _day(one.until, 1))
        whose = shoot.name if shoot else one.collection and PurePosixPath(one.collection).name
        found.append(ListedRoster(key, PurePosixPath(one.name).name, one.members, reach, whose, one.codes))
    return sorted(found, key=lambda one: (one.shoot or "", one.name.casefold()))


def roster_with(database: Database, key: str) -> ListedRoster:
    if not (found := next((one for one in list_rosters(database) if one.key == key), None)):
        raise NotFound("The library has no such roster. It may have been changed or deleted.")
    return found


def add_roster(
    store: GraphStore, sent: SentFile, team: str | None, reach: RosterScope, reading: ReadOptions
) -> tuple[str, list[Problem]]:
    """Store a roster, replacing any of the same name and scope. Returns its key and the rows left out."""
    roster, problems = sent_roster(sent, team, reading)
    roster = _scoped(store.database, roster, reach)
    with store.writing(stop_linker=True) as database:
        replace_rosters(database, (), [roster])
    store.linked()
    return roster_key(roster), problems


def sent_roster(sent: SentFile, team: str | None, reading: ReadOptions) -> tuple[Roster, list[Problem]]:
    name = PureWindowsPath(sent[0]).name[-100:]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "roster.xlsx" if name.lower().endswith((".xlsx", ".xlsm")) else "roster.txt")
        with file.open("wb") as out:
            shutil.copyfileobj(sent[1], out)
        try:
            found = read_roster(
                file, replace(reading, say=lambda note: reading.say(note.replace(str(file), name)))
            )
        except CutlineError as error:
            raise CutlineError(str(error).replace(str(file), name)) from error
    members = tuple(replace(one, team=one.team or (team and team[:MAX_NAME])) for one in found.members)
    return Roster(name, members, codes=found.codes), [replace(one, file=name) for one in found.problems]


def change_roster(
    store: GraphStore, key: str, reach: RosterScope, places: slice, rows: Sequence[Mapping[str, str]]
) -> str:
    """Replace the members at `places` with the rows that have a name, and return the roster's new key."""
    listed = roster_with(store.database, key)
    members = list(listed.members)
    # A row that has not been changed keeps what the form does not show.
    unchanged = {replace(one, cells=(), in_crew=False): one for one in members}
    typed = (_member(at, row) for at, row in enumerate(rows, places.start + 1) if row.get("name"))
    members[places] = [unchanged.get(one, one) for one in typed]
    if not (members or listed.codes):
        raise CutlineError("A roster needs at least one name. To be rid of it, delete it.")
    if any(map(ForgottenNames.of(store.database).named_in, (row.get("name") for row in rows))):
        raise CutlineError("The roster names a person whom this library has been told to forget.")
    roster, kept = keyed_rosters(store.database)[key], dict.fromkeys(members)
    filed = dict.fromkeys((*(one for one in roster.members if one not in roster.added), *roster.removed))
    added, removed = (
        tuple(one for one in some if one not in others) for some, others in ((kept, filed), (filed, kept))
    )
    roster = replace(roster, members=tuple(kept), added=added, removed=removed)
    return _replace(store, key, roster if reach == listed.reach else _scoped(store.database, roster, reach))


def remove_roster(store: GraphStore, key: str) -> None:
    roster_with(store.database, key)
    _replace(store, key, None)


def _member(number: int, row: Mapping[str, str]) -> Member:
    try:
        if any(len(cell) > MAX_NAME for cell in row.values()):
            raise ValueError(f"a cell is longer than {MAX_NAME:,} characters")
        return member(row)
    except ValueError as cause:
        raise CutlineError(f"Row {number}: {cause}.") from None


def _scoped(database: Database, roster: Roster, reach: RosterScope) -> Roster:
    span = arguments.span(reach.since, reach.until)
    return replace(
        roster,
        collection=record_of(database, reach.shoot).collection if reach.shoot else None,
        since=span.since if reach.since else None,
        until=span.until if reach.until else None,
    )


def _replace(store: GraphStore, key: str, roster: Roster | None) -> str:
    """Replace or delete a roster. If an uploaded one leaves its shoot, mark its file as not to be read."""
    with store.folder.lock("upload"), store.writing(stop_linker=True) as database:
        if not (earlier := (stored := keyed_rosters(database)).get(key)):
            raise Conflict("Somebody has just changed this roster, so nothing was saved.")
        shoot = record_for(database, earlier.collection or "")
        uploaded = any(earlier.name.startswith(f"{one.folder}/") for one in shoot.uploads)
        if leaves := uploaded and not (roster and roster.collection == earlier.collection):
            roster = roster and replace(roster, name=PurePosixPath(earlier.name).name)
        if roster and roster_key(roster) in stored.keys() - {key}:
            raise Conflict("Another roster has the same name, and is for the same photos.")
        if roster:
            store_roster(database, roster, ForgottenNames.of(database))
        if leaves:
            save(database, shoot.but(choices=shoot.choices | {earlier.name: FileChoice(role="unread")}))
        if not roster or roster_key(roster) != key:
            delete_roster(database, earlier)
    store.linked()
    return roster_key(roster) if roster else ""


def _day(seconds: float | None, before: int) -> str | None:
    return None if seconds is None else moment(seconds - before).date().isoformat()
