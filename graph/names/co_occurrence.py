"""Write what is derived from each post: its MENTIONS, CO_OCCURS and RELATED edges."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from cutline.core.dates import HALF_WINDOW
from cutline.core.records import AnnotatedPost, Kind
from cutline.graph.database import Database
from cutline.graph.names.alias_merging import Sense
from cutline.graph.posts.post_store import parse_source

Predicate = Literal["role", "member of", "takes part in", "lies in"]

PAIRED = 20  # Entities of one post that get co-occurrence edges.
_CHUNK = 500


@dataclass(frozen=True)
class Meaning:
    """An entity that an alias or a lone surname may mean."""

    stem: str
    kind: Kind
    sense: Sense


@dataclass(frozen=True)
class UnlinkedPost:
    key: str
    digest: str
    source: AnnotatedPost
    meanings: dict[str, list[Meaning]]  # By alias.
    bearers: dict[str, list[Meaning]]  # For each lone surname, those in the window whom it may mean.


@dataclass(frozen=True)
class Statement:
    """What a post says of an entity. The `tail` of a role is its words, and that of the others an entity."""

    head: str
    predicate: Predicate
    tail: str


@dataclass(frozen=True)
class PostLinks:
    key: str
    digest: str  # Of the post as it was read.
    links: Sequence[str]  # The entity of each of its mentions, or nothing for words that are no name.
    mentioned: Sequence[str]  # The entities in its words. The first are paired.
    cast: str | None
    relations: Sequence[Statement]


def count_unlinked(database: Database) -> int:
    return int(database.read("linking/posts_unlinked_count")[0]["count"])


def unlinked_keys(database: Database, shares: int) -> list[list[str]]:
    """The keys of the next posts to link, in at most `shares` batches."""
    keys = [row["key"] for row in database.read("linking/posts_unlinked_keys", limit=shares * _CHUNK)]
    return [keys[start : start + _CHUNK] for start in range(0, len(keys), _CHUNK)]


def unlinked_posts(database: Database, keys: Sequence[str]) -> list[UnlinkedPost]:
    return [
        UnlinkedPost(
            row["key"],
            row["digest"],
            parse_source(row["source"]),
            _meanings(row["aliases"]),
            _meanings(row["surnames"]),
        )
        for row in database.read("linking/posts_unlinked", keys=keys, half_window=HALF_WINDOW)
    ]


def _meanings(rows: Iterable[list[Any]]) -> dict[str, list[Meaning]]:
    found: dict[str, list[Meaning]] = {}
    for key, stem, kind, sense in sorted(rows, key=lambda row: row[3]["entity"]):
        given = {name: value for name, value in sense.items() if value is not None}
        found.setdefault(key, []).append(Meaning(stem, kind, Sense(**given)))
    return found


def named_with_keyword(database: Database, surnames: Collection[str]) -> dict[str, dict[str, int]]:
    """For each surname, its bearers, and how many captions with the surname as a keyword name each."""
    found: dict[str, dict[str, int]] = {surname: {} for surname in surnames}
    for row in database.read("senses/surname_keywords", surnames=sorted(surnames)) if surnames else ():
        found[row["surname"]][row["id"]] = row["captions"]
    return found


def write_co_occurrence(database: Database, posts: Sequence[PostLinks], surnames: Mapping[str, str]) -> None:
    """Replace these posts' edges. `surnames` are the people known by no more than that, by id."""
    unknown = [{"id": identifier, "name": name} for identifier, name in sorted(surnames.items())]
    database.write(
        "linking/co_occurrence_write",
        keys=[one.key for one in posts],
        posts=[vars(one) | {"relations": None} for one in posts],
        relations=[vars(relation) | {"post": one.key} for one in posts for relation in one.relations],
        surnames=unknown,
        paired=PAIRED,
    )
