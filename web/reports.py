"""The pages for the event analytics."""

import json

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from cutline.graph.span import moment
from cutline.services.desk.sheet import event_with
from cutline.services.entities import load_entity
from cutline.services.reports import REPORTS, ReportResult, run_report, takes
from cutline.web import asked
from cutline.web.office import office
from cutline.web.shown import csv_file, page

_BARS = {"events": "photos", "who": "photos", "pairs": "strength", "entity": "photos", "rising": "rise"}

pages = Blueprint("reports", __name__)


@pages.get("/reports")
@pages.get("/reports/<name>")
def report(name: str = "events") -> ResponseReturnValue:
    if name not in REPORTS:
        abort(404, "There is no such report.")
    settled, found, event, entity = office().events_settled(), None, None, None
    with asked.noting_problems():
        if name != "entity" or asked.text("entity"):
            found = _run(name)
            if identifier := found.parameters.get("event"):
                event = event_with(office().database, identifier)
            if identifier := found.parameters.get("entity"):
                entity = load_entity(office().database, identifier).name
    return page(
        "report.html",
        name=name,
        reports=REPORTS,
        takes=[option for option in ("event", "entity") if takes(name, option)],
        result=found,
        parameters=found and json.dumps(found.parameters),
        event=event,
        entity=entity,
        period=_period(found) if found and found.rows and name == "rising" else None,
        bar=_BARS.get(name),
        settled=settled,
    )


@pages.get("/reports/<name>.csv")
def download(name: str) -> ResponseReturnValue:
    return csv_file(_run(name), name)


def _period(found: ReportResult) -> list[str]:
    return [
        moment(time).date().isoformat() for time in (found.parameters["since"], found.parameters["until"] - 1)
    ]


def _run(name: str) -> ReportResult:
    event, entity = (asked.text(option) if takes(name, option) else None for option in ("event", "entity"))
    return run_report(
        office().workspace,
        name,
        event=event,
        entity=entity,
        since=asked.text("since"),
        until=asked.text("until"),
        limit=request.args.get("limit", type=int),
    )
