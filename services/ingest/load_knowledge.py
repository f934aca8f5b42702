"""Load knowledge bases and rosters, and link the library's names again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cutline.core.dates import Taken
from cutline.core.errors import CutlineError, Problem
from cutline.core.records import Member, Mention, Roster
from cutline.graph.database import Database
from cutline.graph.library_record import read_counts, revise
from cutline.graph.names.alias_merging import mark_all_aliases
from cutline.graph.names.knowledge_base import (
    all_labels,
    class_parents,
    delete_resources,
    resources_labelled,
    write_roster,
)
from cutline.ingest.forgotten_names import Forgotten
from cutline.ingest.formats.choose_reader import default_collection
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.knowledge.kb_loading import is_roster, kb_files, load_kb
from cutline.ingest.knowledge.roster_files import read_roster
from cutline.ingest.knowledge.taxonomy import Taxonomy
from cutline.ingest.text.keyword_names import stated
from cutline.models.text import lexicon
from cutline.services.library.workspace import Workspace


@dataclass(frozen=True)
class Scope:
    """Which photos a roster is for, and the team of its rows that name none."""

    collection: str | None = None
    since: Taken | None = None
    until: Taken | None = None
    team: str | None = None


@dataclass(frozen=True)
class KnowledgeReport:
    """The people in the rosters just read, the resources that the library now has, and what was left out."""

    members: int
    resources: int
    problems: tuple[Problem, ...]


def load_knowledge(
    workspace: Workspace, paths: Sequence[Path], scope: Scope, reading: ReadOptions
) -> KnowledgeReport:
    files = kb_files(paths)
    problems: list[Problem] = []
    rosters = {file: _roster(file, scope, reading, problems) for file in files if is_roster(file)}
    database = workspace.database
    with workspace.writing():
        revise(database, always=True)
        forgotten = Forgotten.of(database)
        for roster in rosters.values():
            store_roster(database, roster, forgotten)
        if others := [file for file in files if file not in rosters]:
            classes = class_parents(database)
            load_kb(database, others, workspace.progress, problems.append)
            if class_parents(database) != classes:
                mark_all_aliases(database)
            drop_resources(database, forgotten)
    members = sum(len(roster.members) for roster in rosters.values())
    return KnowledgeReport(members, read_counts(database).resources, tuple(problems))


def store_roster(database: Database, roster: Roster, forgotten: Forgotten) -> None:
    members = tuple(member for member in roster.members if not forgotten.named_in(member.name))
    write_roster(database, replace(roster, members=members), roster_mentions(members))


def drop_resources(database: Database, forgotten: Forgotten) -> None:
    """A ship or an airport may have a person's name as a label, and a namesake may have its short form."""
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


def _roster(file: Path, scope: Scope, reading: ReadOptions, problems: list[Problem]) -> Roster:
    members, left_out = read_roster(file, reading)
    problems += left_out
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
    members = tuple(replace(member, team=member.team or scope.team) for member in members)
    return Roster(file.resolve().as_posix(), members, collection, since, until)


def roster_mentions(members: Sequence[Member]) -> Iterator[Mention]:
    for member in members:
        noun = lexicon.role_noun(member.role.split()[-1]) if member.role else None
        yield stated(member.name, "Person", noun.capitalize() if noun else None)
        if member.team:
            yield stated(member.team, "Organization", "SportsTeam")
