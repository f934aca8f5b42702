"""Run the pages' queries once to cache their plans. Neo4j takes longer to plan them than to run them."""

from cutline.graph.names.entity_lookup import search_entities
from cutline.graph.posts.post_store import warm_up_writing
from cutline.graph.review import contact_sheet
from cutline.graph.review.contact_sheet import View, locate
from cutline.graph.time_span import TimeSpan
from cutline.services.analytics.event_reports import REPORTS, run_report
from cutline.services.analytics.name_network import network
from cutline.services.entities.entity_profiles import profile_of
from cutline.services.library.workspace import Workspace
from cutline.services.review.photo_details import photo_of

_LARGE = 100_000  # Posts. Beyond this, the reports would cost more than their plans.


def warm_up_queries(workspace: Workspace) -> None:
    database = workspace.database
    if contact_sheet.totals(database)[0] > _LARGE:
        return
    warm_up_writing(database)
    for event in (None, *(one.event.id for one in contact_sheet.event_progress(database, "", False, 0, 1))):
        view = View(event)
        contact_sheet.levels(database, view)
        for card in contact_sheet.sheet(database, view, 0, 1):
            photo_of(workspace, locate(database, card.ref))
            contact_sheet.count_pending(database, view)
            contact_sheet.first_pending(database, [card.ref])
    for hub in search_entities(database, "", None, 0, 1):
        profile_of(database, hub.id, 0, 1)
        for centre in ("", hub.id):
            network(database, centre, "", "", TimeSpan(), 1)
        for name in REPORTS:
            run_report(workspace, name, entity=hub.id if name == "entity" else None)
