"""The co-occurrence graph, cut down to what can be read."""

from dataclasses import dataclass
from itertools import combinations

from cutline.core.spelling import squash
from cutline.graph.database import Database, Row
from cutline.graph.names.entity_edges import sample_mentions
from cutline.graph.span import TimeSpan
from cutline.services.entities.entity_profiles import entity_named

SAMPLE = 2_000
_PARTNERS = 3


@dataclass(frozen=True)
class Network:
    """The counts are of `sampled` posts, out of the `posts` that meet the filters."""

    centre: str | None
    posts: int
    sampled: int
    nodes: list[Row]
    edges: list[Row]


def network(database: Database, entity: str, type: str, tag: str, span: TimeSpan, size: int) -> Network:
    """Each entity keeps its strongest few edges by H, or a hub would be tied to everything."""
    from scipy.cluster.hierarchy import DisjointSet  # Slow to import.

    centre = entity_named(database, entity) if entity else None
    found = sample_mentions(
        database, centre, squash(type) or None, squash(tag) if tag else None, span, SAMPLE, size
    )
    members = {one.id: frozenset(one.members) for one in found.entities}
    together = {(a, b): count for a, b in combinations(members, 2) if (count := len(members[a] & members[b]))}
    ranked = sorted(together, key=lambda pair: -together[pair] / max(len(members[one]) for one in pair))
    kept = {pair for one in members for pair in [pair for pair in ranked if one in pair][:_PARTNERS]}
    parts = DisjointSet(members)
    kept |= {pair for pair in ranked if parts.merge(*pair)}  # The strongest that hold it together.
    return Network(
        centre,
        found.posts,
        found.sampled,
        [
            {
                "id": one.id,
                "name": one.name,
                "kind": one.kind,
                "type": one.type,
                "posts": len(members[one.id]),
            }
            for one in found.entities
        ],
        [{"source": a, "target": b, "posts": together[a, b]} for a, b in ranked if (a, b) in kept],
    )
