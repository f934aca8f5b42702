"""An event as py2neo objects. py2neo has reached its end of life, so nothing else imports it."""

import py2neo

from cutline.graph.analytics.stored_events import posts_of
from cutline.graph.database import Database
from cutline.services.analytics.find_events import event_named
from cutline.services.export.outgoing import ExportOptions
from cutline.services.export.table_exports import graph_of


def subgraph(database: Database, event: str) -> py2neo.Subgraph:
    """An event's graph as py2neo objects, bound to no server. A node's `key` is unique under its label."""
    graph = graph_of(database, posts_of(database, event_named(database, event)), ExportOptions(gps="keep"))
    nodes = {}
    for identifier, fields in graph.nodes(data=True):
        label, name = fields.pop("node"), fields.pop("label")
        key = identifier.partition(":")[2]
        nodes[identifier] = py2neo.Node(label, key=key, id=name if label == "Post" else key, **fields)
    edges = (
        py2neo.Relationship(nodes[head], fields.pop("relation"), nodes[tail], **fields)
        for head, tail, fields in graph.edges(data=True)
    )
    return py2neo.Subgraph(nodes.values(), edges)
