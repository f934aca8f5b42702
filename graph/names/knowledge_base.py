"""What is known from outside the posts: knowledge bases' resources, and rosters."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from cutline.core.records import Mention, Roster
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.names.alias_merging import LabelledResource
from cutline.graph.posts.post_store import alias_uses
from cutline.graph.review.stale_drafts import STALE_COLLECTION

_LABELS = 50_000
_ROSTER = TypeAdapter(Roster)


@dataclass(frozen=True)
class KnowledgeBatch:
    """Knowledge base rows to write. Each list is sorted, so that two loads take locks in one order."""

    resources: list[tuple[str, str, str]]  # Id, name, and the name's key.
    redirects: list[tuple[str, str]]  # Id and name.
    labels: list[tuple[str, str, int]]  # Resource, key and rank.
    types: list[tuple[str, list[str]]]  # A class and its instances.
    facts: list[tuple[str, str, str]]
    subclasses: list[tuple[str, str]]  # Child and parent.


def write_knowledge(database: Database, batch: KnowledgeBatch) -> None:
    database.write("kb/kb_write", **vars(batch))


def class_parents(database: Database) -> dict[str, str]:
    return {row["name"]: row["parent"] for row in database.read("kb/kb_classes")}


def all_labels(database: Database) -> Iterator[list[str]]:
    """Yield the keys of all knowledge base labels, a page at a time."""
    after = ""
    while keys := [row["key"] for row in database.read("kb/labels_page", after=after, limit=_LABELS)]:
        yield keys
        after = keys[-1]


def resources_labelled(database: Database, labels: Sequence[str]) -> list[LabelledResource]:
    return [LabelledResource(**row) for row in database.read("kb/resources_labelled", keys=labels)]


def delete_resources(database: Database, ids: Sequence[str]) -> None:
    database.write("kb/resources_delete", ids=ids)


def roster_key(roster: Roster) -> str:
    return digest(repr((roster.name, roster.collection, roster.since, roster.until)))


def write_roster(database: Database, roster: Roster, mentions: Iterable[Mention]) -> None:
    """Write a roster in place of the one with the same name and scope."""
    key, source = roster_key(roster), _ROSTER.dump_json(roster).decode()
    database.write(
        "kb/roster_write",
        *STALE_COLLECTION,
        key=key,
        name=roster.name,
        source=source,
        uses=alias_uses(mentions),
        collection=roster.collection,
    )


def amend_roster(database: Database, key: str, roster: Roster) -> None:
    """Store a change to a roster that leaves its members as they are."""
    database.write("kb/roster_amend", key=key, source=_ROSTER.dump_json(roster).decode())


def delete_roster(database: Database, roster: Roster) -> None:
    database.write(
        "kb/roster_delete", *STALE_COLLECTION, key=roster_key(roster), collection=roster.collection
    )


def keyed_rosters(database: Database) -> dict[str, Roster]:
    return {row["key"]: _ROSTER.validate_json(row["source"]) for row in database.read("kb/rosters_load")}


def read_rosters(database: Database) -> list[Roster]:
    """The rosters that have members or codes. One that was left out is stored only for its edits."""
    return [one for one in keyed_rosters(database).values() if one.members or one.codes]
