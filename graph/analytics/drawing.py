"""The nodes and edges in a query's rows, for drawing."""

from collections import Counter
from typing import Any

from neo4j.graph import Node, Path, Relationship

MAX_NODES = 300


class Drawing:
    """Collects a query's nodes and edges, merging parallel edges. `truncated`: nodes were left out."""

    def __init__(self) -> None:
        self._nodes: dict[str, Node] = {}
        self._edges: dict[str, tuple[str, str, str]] = {}
        self.truncated = False

    def add(self, value: Any) -> None:
        match value:
            case Node() if value.element_id in self._nodes or len(self._nodes) < MAX_NODES:
                self._nodes[value.element_id] = value
            case Node():
                self.truncated = True
            case Relationship(start_node=Node() as head, end_node=Node() as tail):
                self.add([head, tail])
                self._edges[value.element_id] = head.element_id, tail.element_id, value.type
            case Path():
                self.add([*value.nodes, *value.relationships])
            case dict() | list():
                for item in value.values() if isinstance(value, dict) else value:
                    self.add(item)

    @property
    def nodes(self) -> list[dict[str, Any]]:
        return [
            {
                "id": identifier,
                "name": str(next(filter(None, map(node.get, ("name", "id", "key"))), "")),
                "kind": node.get("kind") if "Entity" in node.labels else None,
                "type": ", ".join(sorted(node.labels)),
            }
            for identifier, node in self._nodes.items()
        ]

    @property
    def edges(self) -> list[dict[str, Any]]:
        return [
            {"source": head, "target": tail, "label": label, "posts": count}
            for (head, tail, label), count in Counter(self._edges.values()).items()
            if head in self._nodes and tail in self._nodes
        ]
