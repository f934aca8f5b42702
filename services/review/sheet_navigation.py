"""Find an event's contact sheet, and the next draft on it."""

from cutline.core.errors import NotFound
from cutline.graph.analytics.stored_events import Event, matching_events
from cutline.graph.database import Database
from cutline.graph.review.contact_sheet import sheet
from cutline.graph.review.post_cards import Card


def event_with(database: Database, identifier: str) -> Event:
    if not (found := matching_events(database, identifier)):
        raise NotFound("There is no such event. It may have become part of another.")
    return found[0]


def next_draft(database: Database, event: str | None, place: int) -> Card | None:
    """The draft that has moved up to this place, or else the first that was passed over."""
    return next((card for skip in (place - 1, 0) for card in sheet(database, event, "drafts", skip, 1)), None)
