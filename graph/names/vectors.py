"""The graph as triples to learn vectors from, and those vectors in a vector index."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import SupportsFloat

from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.spelling import squash
from cutline.graph.database import Database

TOGETHER = "co-occurs with"
MAX_SIMILAR = 1_000
_PARTNERS = 20  # An entity's commonest, so that the triples grow with the entities and not with the posts.
_FACTS = 10
_CHUNK = 2_000


@dataclass(frozen=True)
class Similar:
    name: str
    type: str | None
    similarity: float  # The cosine of the two vectors.


@dataclass(frozen=True)
class SimilarEntity:
    name: str
    type: str | None
    similarity: float
    id: str | None


def read_triples(database: Database) -> list[tuple[str, str, str]]:
    """Relations, types and co-occurrence as triples. A pair comes once, or it would leak into the test."""
    rows = database.read("vectors/triples", type="has type", together=TOGETHER, partners=_PARTNERS)
    triples = {(row["head"], row["relation"], row["tail"]) for row in rows}
    return sorted({min(one, one[::-1]) if one[1] == TOGETHER else one for one in triples})


def facts_about(database: Database, words: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """What the knowledge base says of the words that are labels in it."""
    by_key = {squash(word): word for word in words}
    for row in database.read("kb/kb_around", keys=sorted(by_key), limit=_FACTS):
        yield by_key[row["key"]], row["predicate"], f"<{row['other']}>"


def write_vectors(
    database: Database, vectors: Mapping[str, Collection[SupportsFloat]], progress: Progress
) -> int:
    """Replace all vectors, and return how many there are. The index exists only once they are whole."""
    nodes = [node for node in vectors if node[0] in "er"]
    database.write("vectors/vectors_unindex")
    while database.write("vectors/vectors_clear", limit=_CHUNK)[0]["done"]:
        pass
    for start in range(0, len(nodes), _CHUNK):
        rows: dict[str, list[object]] = {"e": [], "r": []}
        for node in nodes[start : start + _CHUNK]:
            rows[node[0]].append([node[2:], list(map(float, vectors[node]))])
        database.write("vectors/vectors_write", entities=rows["e"], resources=rows["r"])
        progress("Storing vectors", min(start + _CHUNK, len(nodes)), len(nodes))
    database.write("vectors/vectors_index", width=len(vectors[nodes[0]]))
    database.read("schema/indexes_await")
    return len(nodes)


def similar(database: Database, name: str, limit: int) -> list[Similar]:
    if not 0 < limit <= MAX_SIMILAR:
        raise CutlineError(f"The number of similar entities must be from 1 to {MAX_SIMILAR:,}.")
    if not database.read("vectors/vectors_indexed"):
        raise CutlineError("The library has no vectors; run `cutline train embeddings`.")
    found = database.read("vectors/vectors_named", key=squash(name))
    if not found:
        raise CutlineError(f"The library has no entity named {name!r}.")
    if found[0]["vector"] is None:
        raise CutlineError(f"{name} has no vector yet; run `cutline train embeddings` again.")
    rows = database.read("vectors/vectors_near", limit=limit, **found[0])
    return [Similar(row["name"], row["type"], row["similarity"]) for row in rows]


def entities_like(database: Database, entity: str, limit: int) -> list[SimilarEntity] | None:
    """The entities whose vectors are nearest to this one's, or None until it has a vector."""
    found = database.read("vectors/entity_vector", id=entity)
    if not (found and database.read("vectors/vectors_indexed")):
        return None
    return [SimilarEntity(**row) for row in database.read("vectors/vectors_near", limit=limit, **found[0])]
