"""The co-occurrence graph, cut down to what can be read."""

from dataclasses import dataclass
from itertools import combinations

from cutline.core.spelling import squash
from cutline.graph.database import Database, Row
from cutline.graph.names.entity_edges import posts_shared, sample_mentions
from cutline.graph.review.post_cards import Card, cards
from cutline.graph.time_span import TimeSpan
from cutline.services.entities.entity_profiles import entity_named

SAMPLE = 2_000
_PARTNERS = 3
_COMPANIONS = 6


@dataclass(frozen=True)
class NameNetwork:
    """A co-occurrence graph. Its counts are from `sampled` of the `posts` that meet the filters."""

    centre: str | None
    posts: int
    sampled: int
    nodes: list[Row]
    edges: list[Row]


def network(database: Database, entity: str, type: str, tag: str, span: TimeSpan, size: int) -> NameNetwork:
    """Build the co-occurrence graph. Each entity keeps only its strongest few edges, to thin out hubs.

    The centre also keeps its edges to the names, and to the people, that it is most often named with.
    """
    from scipy.cluster.hierarchy import DisjointSet  # Slow to import.

    centre = entity_named(database, entity) if entity else None
    found = sample_mentions(
        database, centre, squash(type) or None, squash(tag) if tag else None, span, SAMPLE, size
    )
    members = {one.id: frozenset(one.members) for one in found.entities}
    together = {(a, b): count for a, b in combinations(members, 2) if (count := len(members[a] & members[b]))}
    ranked = sorted(together, key=lambda pair: -together[pair] / max(len(members[one]) for one in pair))
    kept = {pair for one in members for pair in [pair for pair in ranked if one in pair][:_PARTNERS]}
    companions = [one for one in found.entities if one.id != centre]
    people = [one for one in companions if one.kind == "Person"]
    closest = {one.id for one in (*companions[:_COMPANIONS], *people[:_COMPANIONS])}
    kept |= {pair for pair in ranked if centre in pair and closest.intersection(pair)}
    parts = DisjointSet(members)
    kept |= {pair for pair in ranked if parts.merge(*pair)}  # The strongest that hold it together.
    return NameNetwork(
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
                "written": one.written,
            }
            for one in found.entities
        ],
        [{"source": a, "target": b, "posts": together[a, b]} for a, b in ranked if (a, b) in kept],
    )


def shared_photos(
    database: Database, pair: tuple[str, str], entity: str, tag: str, span: TimeSpan, window: tuple[int, int]
) -> tuple[int, list[Card]]:
    """The photos behind one edge of the network that has these filters: how many, and a page of them."""
    entities = [*pair, *([entity_named(database, entity)] if entity else [])]
    total, keys = posts_shared(database, entities, squash(tag) if tag else None, span, *window)
    return total, cards(database, keys)
