"""Dump a whole graph as rows, and load it from them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from cutline.graph.database import Database

_CHUNK = 2_000


def dump(database: Database) -> Iterator[list[Any]]:
    """Yield nodes as [labels, properties], then edges as [type, properties, head index, tail index]."""
    places: dict[str, int] = {}
    for node in database.stream("schema/dump_nodes"):
        places[node["id"]] = len(places)
        yield [":".join(sorted(node["labels"])), node["properties"]]
    for edge in database.stream("schema/dump_edges"):
        yield [edge["type"], edge["properties"], places[edge["head"]], places[edge["tail"]]]


def clear(database: Database) -> None:
    database.write("vectors/vectors_unindex")
    while database.write("schema/dump_clear", limit=10 * _CHUNK)[0]["left"]:
        pass


def load(database: Database, rows: Iterable[list[Any]]) -> Iterator[int]:
    """Create what `dump` gave, and yield the count so far. Raises ValueError for a row of another form."""
    ids: dict[int, str] = {}
    stream, done, width = enumerate(rows), 0, 0
    while chunk := list(islice(stream, _CHUNK)):
        nodes: dict[str, list[Any]] = defaultdict(list)
        edges: dict[str, list[Any]] = defaultdict(list)
        for place, (name, properties, *ends) in chunk:
            # Labels cannot be parameters before Neo4j 5.26.
            if not re.fullmatch(r"[A-Za-z_]+(?::[A-Za-z_]+)*", name):
                raise ValueError(f"{name[:40]!r} is not a label")
            (edges if ends else nodes)[name].append((properties, *(ends or [place])))
            width = len(properties.get("embedding", ())) or width
        with database.session() as session:
            for labels, found in nodes.items():
                create = f"UNWIND $rows AS row CREATE (n:{labels}) SET n = row[0] RETURN row[1], elementId(n)"
                ids |= dict(session.run(create, rows=found).values())
            for kind, found in edges.items():
                session.run(
                    "UNWIND $rows AS row MATCH (head) WHERE elementId(head) = row[1] "
                    f"MATCH (tail) WHERE elementId(tail) = row[2] "
                    f"CREATE (head)-[r:{kind}]->(tail) SET r = row[0]",
                    rows=[(properties, ids[head], ids[tail]) for properties, head, tail in found],
                ).consume()
        yield (done := done + len(chunk))
    if width:
        database.write("vectors/vectors_index", width=width)
    database.read("schema/indexes_await")
