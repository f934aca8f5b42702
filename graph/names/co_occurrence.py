"""Write each post's MENTIONS edges, and a CO_OCCURS edge for each pair of its entities."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from cutline.core.dates import HALF_WINDOW
from cutline.core.records import Mention
from cutline.graph.database import Database
from cutline.graph.posts.sources import parse_source

PAIRED = 20  # Entities of one post that get co-occurrence edges.
_CHUNK = 500


@dataclass(frozen=True)
class UnlinkedPost:
    key: str
    mentions: tuple[Mention, ...]
    entities: dict[str, str]  # By alias.
    people: frozenset[str]  # Those of `entities`.
    bearers: list[tuple[str, str]]  # A lone surname, and somebody in the window whom it may mean.


@dataclass(frozen=True)
class PostLinks:
    key: str
    links: Sequence[str]  # The entity of each of its mentions.
    mentioned: Sequence[str]  # The entities in its words. The first are paired.
    cast: str | None


def count_unlinked(database: Database) -> int:
    return int(database.read("linking/posts_unlinked_count")[0]["count"])


def unlinked_posts(database: Database) -> list[UnlinkedPost]:
    """The next few."""
    return [
        UnlinkedPost(
            row["key"],
            parse_source(row["source"]).mentions,
            {alias: entity for alias, entity, _ in row["aliases"]},
            frozenset(entity for _, entity, kind in row["aliases"] if kind == "Person"),
            [(surname, entity) for surname, entity in row["surnames"]],
        )
        for row in database.read("linking/posts_unlinked", limit=_CHUNK, half_window=HALF_WINDOW)
    ]


def write_co_occurrence(database: Database, posts: Iterable[PostLinks], surnames: Mapping[str, str]) -> None:
    """Replace these posts' edges. `surnames` are the people known by no more than that, by id."""
    unknown = [{"id": identifier, "name": name} for identifier, name in sorted(surnames.items())]
    database.write(
        "linking/co_occurrence_write", posts=list(map(vars, posts)), surnames=unknown, paired=PAIRED
    )
