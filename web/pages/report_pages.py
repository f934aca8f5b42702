"""The pages for the event analytics."""

import json

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from cutline.core.records import KINDS
from cutline.graph.analytics.stored_events import event_with
from cutline.graph.time_span import moment
from cutline.services.analytics.event_reports import REPORTS, ReportResult, most_rows, run_report, takes
from cutline.services.entities.entity_profiles import load_entity
from cutline.services.shoots.find_shoots import all_records
from cutline.web.admin_state import admin
from cutline.web.pages.query_arguments import catching_form_errors, text
from cutline.web.pages.template_filters import csv_file, page

_FILTERS = ("event", "entity", "kind", "shoot")
_BARS = {"events": "photos", "who": "photos", "pairs": "strength", "entity": "photos", "rising": "rise"}
_HEADINGS = {
    "first": "From",
    "last": "To",
    "partner": "With",
    "together": "Photos with both",
    "in_captions": "Of those, in the caption",
    "h": "Share of the commoner name's photos",
    "of": "Photos in the whole event",
    "before": "Photos before",
    "now": "Photos now",
    "rise": "More than expected",
    "human": "Came with a caption",
    "edited": "Edited",
    "accepted": "Accepted",
    "draft": "Drafted",
    "none": "No caption",
    "percent": "Percent captioned",
}
_OWN_HEADINGS = {
    "events": {"photos": "Photos in the whole event", "captioned": "Of those, captioned"},
    "who": {"photos": "Photos with the name", "first": "Event began"},
    "entity": {"photos": "Photos with the name", "first": "Event began"},
}

pages = Blueprint("reports", __name__)


@pages.get("/reports")
@pages.get("/reports/<name>")
def report(name: str = "events") -> ResponseReturnValue:
    if name not in REPORTS:
        abort(404, "There is no such report.")
    settled, found, event, entity = admin.events_settled(), None, None, None
    with catching_form_errors():
        if name != "entity" or text("entity"):
            found = _run(name, request.args.get("limit", type=int))
            if identifier := found.parameters.get("event"):
                event = event_with(admin.database, identifier)
            if identifier := found.parameters.get("entity"):
                entity = load_entity(admin.database, identifier).name
    return page(
        "reports/report.html",
        name=name,
        reports=REPORTS,
        takes=[option for option in _FILTERS if takes(name, option)],
        kinds=KINDS,
        shoots=[(one.id, one.name) for one in all_records(admin.database)],
        result=found,
        parameters=found and json.dumps(found.parameters),
        event=event,
        entity=entity,
        period=_period(found) if found and found.rows and name == "rising" else None,
        bar=_BARS.get(name),
        headings=_HEADINGS | _OWN_HEADINGS.get(name, {}),
        settled=settled,
    )


@pages.get("/reports/<name>.csv")
def download(name: str) -> ResponseReturnValue:
    return csv_file(_run(name, most_rows(admin.settings)), name)


def _period(found: ReportResult) -> list[str]:
    return [
        moment(time).date().isoformat() for time in (found.parameters["since"], found.parameters["until"] - 1)
    ]


def _run(name: str, limit: int | None) -> ReportResult:
    event, entity, kind, shoot = (text(one) if takes(name, one) else None for one in _FILTERS)
    return run_report(
        admin.workspace,
        name,
        event=event,
        entity=entity,
        kind=kind,
        shoot=shoot,
        since=text("since"),
        until=text("until"),
        limit=limit,
    )
