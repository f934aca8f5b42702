"""Follow a name's edges: to its posts, to its relations, and to the names that occur with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cutline.core.dates import UNDATED
from cutline.core.records import Kind
from cutline.graph.database import Database
from cutline.graph.time_span import TimeSpan

_EVIDENCE = 3


@dataclass(frozen=True)
class Relation:
    """A fact of a knowledge base. `id` is the other side's, if the library has that entity."""

    predicate: str
    outgoing: bool
    name: str
    id: str | None


@dataclass(frozen=True)
class CitedPost:
    ref: str
    id: str


@dataclass(frozen=True)
class LearnedRelation(Relation):
    """A fact of the library's own `captions`, from the `first` to the `last`. A role has no `id`."""

    captions: int
    first: str | None
    last: str | None
    evidence: list[CitedPost]


@dataclass(frozen=True)
class StatedRelation:
    """What one post says of an entity. The `tail` is an entity's id, or a role's words."""

    predicate: str
    tail: str
    post: str
    lead_key: str
    time: float


@dataclass(frozen=True)
class SampledEntity:
    id: str
    name: str
    kind: Kind
    type: str
    members: list[int]  # The places in the sample of the posts that name it.
    written: int  # How many of those have it in their words.


@dataclass(frozen=True)
class MentionSample:
    """The commonest entities of `sampled` posts, out of the `posts` that meet the filters."""

    posts: int
    sampled: int
    entities: list[SampledEntity]


def posts_naming(database: Database, entity: str, skip: int, limit: int) -> tuple[list[float], list[str]]:
    """The times of all posts that name or are tagged with an entity, and a page of keys, latest first."""
    [row] = database.read("entities/entity_photos", id=entity, skip=skip, limit=limit)
    return row["times"], row["keys"]


def posts_spelling(database: Database, entity: str, limit: int) -> list[str]:
    """The keys of up to `limit` posts that use one of an entity's aliases."""
    return [row["key"] for row in database.read("entities/entity_witnesses", id=entity, limit=limit)]


def relations_of(database: Database, entity: str, limit: int) -> list[Relation]:
    return [Relation(**row) for row in database.read("entities/entity_relations", id=entity, limit=limit)]


def learned_relations(database: Database, entity: str, limit: int) -> list[LearnedRelation]:
    rows = database.read(
        "entities/entity_learned", id=entity, limit=limit, evidence=_EVIDENCE, undated=UNDATED
    )
    for row in rows:
        row["evidence"] = [CitedPost(**one) for one in row["evidence"]]
    return [LearnedRelation(**row) for row in rows]


def facts_near(
    database: Database, ids: Sequence[str], at: float, limit: int
) -> dict[str, list[StatedRelation]]:
    """For each entity, up to `limit` stated relations on either side of `at`, the nearest first."""
    rows = database.read("entities/relations_near", ids=ids, at=at, limit=limit)
    return {row["id"]: [StatedRelation(*one) for one in row["facts"]] for row in rows}


def posts_shared(
    database: Database, entities: Sequence[str], tag: str | None, span: TimeSpan, skip: int, limit: int
) -> tuple[int, list[str]]:
    """How many posts in the span name all these entities and carry `tag`, and a page of their keys."""
    bounds = {"since": span.since, "until": span.until, "skip": skip, "limit": limit}
    [row] = database.read("entities/posts_shared", entities=entities, tag=tag, **bounds)
    return row["total"], row["keys"]


def sample_mentions(
    database: Database,
    entity: str | None,
    type: str | None,
    tag: str | None,
    span: TimeSpan,
    sample: int,
    limit: int,
) -> MentionSample:
    """The commonest entities in a sample of the span's posts, filtered by `entity` and `tag` if given."""
    [row] = database.read(
        "entities/co_occurrence_network",
        entity=entity,
        type=type,
        tag=tag,
        since=span.since,
        until=span.until,
        sample=sample,
        limit=limit,
    )
    return MentionSample(row["posts"], row["sampled"], [SampledEntity(**one) for one in row["entities"]])
