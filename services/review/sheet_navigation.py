"""Find an event's contact sheet."""

from cutline.core.errors import NotFound
from cutline.graph.analytics.stored_events import Event, matching_events
from cutline.graph.database import Database


def event_with(database: Database, identifier: str) -> Event:
    if not (found := matching_events(database, identifier)):
        raise NotFound("There is no such event. It may have become part of another.")
    return found[0]
