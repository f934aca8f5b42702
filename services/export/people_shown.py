"""The people of a caption that an editor has written."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from cutline.captions.graph_reader import GraphReader
from cutline.graph.database import Database
from cutline.services.export.outgoing import Outgoing

_CHUNK = 500


def with_people(database: Database, outgoing: Iterator[Outgoing]) -> Iterator[Outgoing]:
    """Add to an edited caption's people those in its first sentence. Later ones may name people not shown."""
    while chunk := list(islice(outgoing, _CHUNK)):
        graph = GraphReader(database)
        edited = [one.post.key for one in chunk if one.caption and one.caption.state == "edited"]
        named = {one.post.key: [entity for entity, _ in one.in_lead] for one in graph.photos(edited)}
        entities = graph.entities([entity for found in named.values() for entity in found])
        for one in chunk:
            found = (entities[entity] for entity in named.get(one.post.key, ()) if entity in entities)
            people = [entity.name for entity in found if entity.kind == "Person"]
            if one.caption and people:
                everybody = tuple(dict.fromkeys((*people, *one.caption.people)))
                one = replace(one, caption=replace(one.caption, people=everybody))
            yield one
