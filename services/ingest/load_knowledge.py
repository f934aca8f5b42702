"""Load knowledge bases and rosters, and link the library's names again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from cutline.core.dates import Taken
from cutline.core.errors import CutlineError, Problem
from cutline.core.records import Member, Mention, Roster
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.library_record import read_counts
from cutline.graph.names.alias_merging import mark_all_aliases
from cutline.graph.names.knowledge_base import (
    all_labels,
    class_parents,
    delete_resources,
    delete_roster,
    keyed_rosters,
    resources_labelled,
    roster_key,
    write_roster,
)
from cutline.graph.review.stale_drafts import mark_all_stale
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.choose_reader import default_collection
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.knowledge.kb_loading import is_roster, kb_files, load_kb
from cutline.ingest.knowledge.read_roster import read_roster
from cutline.ingest.knowledge.taxonomy import Taxonomy
from cutline.ingest.text.keyword_names import stated
from cutline.models.text import lexicon
from cutline.services.library.graph_store import GraphStore


@dataclass(frozen=True)
class Scope:
    """Which photos a roster is for, and the team of its rows that name none."""

    collection: str | None = None
    since: Taken | None = None
    until: Taken | None = None
    team: str | None = None


@dataclass(frozen=True)
class KnowledgeReport:
    """Counts of the roster members just read and of the library's resources, and what was left out."""

    members: int
    resources: int
    problems: tuple[Problem, ...]
    codes: int = 0  # Those for actions, teams and grounds.


def load_knowledge(
    store: GraphStore, paths: Sequence[Path], scope: Scope, reading: ReadOptions
) -> KnowledgeReport:
    files = kb_files(paths)
    problems: list[Problem] = []
    rosters = {file: roster_from(file, scope, reading, problems) for file in files if is_roster(file)}
    with store.writing(stop_linker=True) as database:
        replace_rosters(database, (), list(rosters.values()))
        if others := [file for file in files if file not in rosters]:
            mark_all_stale(database)
            classes = class_parents(database)
            load_kb(database, others, store.progress, problems.append)
            if class_parents(database) != classes:
                mark_all_aliases(database)
            drop_resources(database, ForgottenNames.of(database))
    store.linked()
    members = sum(len(roster.members) for roster in rosters.values())
    codes = sum(len(roster.codes) for roster in rosters.values())
    return KnowledgeReport(members, read_counts(database).resources, tuple(problems), codes)


def replace_rosters(database: Database, earlier: Sequence[Roster], rosters: Sequence[Roster]) -> None:
    """Store rosters that were read from files. Each keeps the edits of the one of its name that it replaces.

    The other `earlier` ones go. One that has been edited stays without members, in case its file comes back.
    """
    stored, forgotten = keyed_rosters(database), ForgottenNames.of(database)
    going, kept = {roster_key(one): one for one in earlier}, set()
    for roster in rosters:
        namesakes = [
            one for one in going.values() if PurePosixPath(one.name).name == PurePosixPath(roster.name).name
        ]
        if before := next(iter(namesakes), stored.get(roster_key(roster))):
            roster = _with_edits(roster, before)
        kept.add(roster_key(roster))
        if roster != stored.get(roster_key(roster)):
            store_roster(database, roster, forgotten)
    names = {PurePosixPath(one.name).name for one in rosters}
    for roster in (going[key] for key in going.keys() - kept):
        if not (roster.added or roster.removed) or PurePosixPath(roster.name).name in names:
            delete_roster(database, roster)
        elif roster.members:
            store_roster(database, replace(roster, members=(), codes=()), forgotten)


def _with_edits(roster: Roster, before: Roster) -> Roster:
    edited = {squash(one.name) for one in (*before.added, *before.removed)}
    members = (one for one in roster.members if one in before.members or squash(one.name) not in edited)
    return replace(
        before, name=roster.name, codes=roster.codes, members=tuple(dict.fromkeys((*members, *before.added)))
    )


def store_roster(database: Database, roster: Roster, forgotten: ForgottenNames) -> None:
    roster = without_forgotten(roster, forgotten)
    write_roster(database, roster, roster_mentions(roster.members))


def without_forgotten(roster: Roster, forgotten: ForgottenNames) -> Roster:
    members, added, removed = (
        tuple(one for one in listed if not forgotten.named_in(one.name))
        for listed in (roster.members, roster.added, roster.removed)
    )
    codes = tuple(one for one in roster.codes if not forgotten.named_in("; ".join(one.cells)))
    return replace(roster, members=members, added=added, removed=removed, codes=codes)


def drop_resources(database: Database, forgotten: ForgottenNames) -> None:
    """Delete forgotten people from the knowledge base, but not a ship, airport or namesake so labelled."""
    for labels in all_labels(database) if forgotten.people else ():
        if keys := list(filter(forgotten.is_spelling, labels)):
            taxonomy = Taxonomy(class_parents(database))
            ids = [
                one.id
                for one in resources_labelled(database, keys)
                if taxonomy.classify(one.classes)[0] in ("Person", None)
                and not forgotten.is_anothers(one.name)
            ]
            delete_resources(database, ids)


def roster_from(file: Path, scope: Scope, reading: ReadOptions, problems: list[Problem]) -> Roster:
    problems += (found := read_roster(file, reading)).problems
    since = scope.since.time if scope.since else None
    until = Taken(scope.until.end, "second").time if scope.until else None
    if since is not None and until is not None and until <= since:
        raise CutlineError(f"The roster's span ends ({scope.until}) before it begins ({scope.since}).")
    collection = scope.collection
    if (
        collection
        and Path(collection).exists()
        and ("/" in collection or "\\" in collection or "." in collection)
    ):
        collection = default_collection(Path(collection))
    members = tuple(replace(member, team=member.team or scope.team) for member in found.members)
    return Roster(file.resolve().as_posix(), members, collection, since, until, codes=found.codes)


def roster_mentions(members: Sequence[Member]) -> Iterator[Mention]:
    for member in members:
        noun = lexicon.role_noun(member.role.split()[-1]) if member.role else None
        yield stated(member.name, "Person", noun.capitalize() if noun else None)
        if member.team:
            yield stated(member.team, "Organization", "SportsTeam")
