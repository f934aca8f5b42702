"""Posts with their tags, their entities and the edges between those, for export."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cutline.core.records import Kind
from cutline.graph.database import Database, Row

_CHUNK = 1_000


@dataclass(frozen=True)
class EntityNode:
    id: str
    name: str
    kind: Kind
    type: str


@dataclass(frozen=True)
class PostSubgraph:
    key: str
    id: str
    lat: float | None
    lon: float | None
    properties: Row  # All that an export shows of the post.
    tags: dict[str, EntityNode | None]  # With the entity that each names.
    entities: list[EntityNode]
    pairs: list[tuple[str, str]]  # Those that co-occur, by id.


def post_subgraphs(database: Database, keys: Sequence[str]) -> Iterator[PostSubgraph]:
    for start in range(0, len(keys), _CHUNK):
        for row in database.read("reports/subgraph", keys=keys[start : start + _CHUNK]):
            post = row["post"]
            yield PostSubgraph(
                key=row["key"],
                id=post["id"],
                lat=post["lat"],
                lon=post["lon"],
                properties=post,
                tags={tag["key"]: tag["names"] and EntityNode(**tag["names"]) for tag in row["tags"]},
                entities=[EntityNode(**one) for one in row["entities"]],
                pairs=[(head, tail) for head, tail in row["pairs"]],
            )
