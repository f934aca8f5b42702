"""The read-only Cypher console. A query runs only on a POST, so no link can start one."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from cutline.graph.analytics.drawing import MAX_NODES, Drawing
from cutline.graph.analytics.saved_cypher import SavedQuery, delete_query, saved_queries
from cutline.graph.analytics.user_cypher import QueryResult, run_query
from cutline.services.analytics.saved_queries import parse_parameters, save_query
from cutline.web.admin_state import admin
from cutline.web.pages.query_arguments import catching_form_errors, text
from cutline.web.pages.template_filters import csv_file, page
from cutline.web.roles import needs

_ROWS = 500
_EXAMPLE = SavedQuery(
    "",
    "MATCH (p:Post)-[:MENTIONS]->(e:Entity {kind: 'Person'})\n"
    "RETURN e.name AS name, count(p) AS photos\nORDER BY photos DESC LIMIT 10",
    "",
)

pages = Blueprint("console", __name__)


@pages.route("/console", methods=["GET", "POST"])
@needs("administrator")
def console() -> ResponseReturnValue:
    result, drawing = None, Drawing()
    saved, opened = saved_queries(admin.database), text("saved")
    query = next((one for one in saved if one.name == opened), _EXAMPLE)
    if request.method == "POST":
        query = SavedQuery(text("name"), text("cypher"), text("parameters"))
        with catching_form_errors():
            match text("action"):
                case "save":
                    save_query(admin.database, query, query.name == opened)
                    flash("The query is saved.")
                    return redirect(url_for("console.console", saved=query.name), 303)
                case "delete":
                    delete_query(admin.database, opened)
                    flash("The query is deleted.")
                    return redirect(url_for("console.console"), 303)
                case "csv":
                    return csv_file(_run(query, admin.settings.query_rows, None), "query")
            result = _run(query, min(_ROWS, admin.settings.query_rows), drawing)
    return page(
        "reports/console.html",
        query=query,
        saved=saved,
        opened=opened,
        result=result,
        drawing=drawing,
        most=MAX_NODES,
    )


def _run(query: SavedQuery, rows: int, drawing: Drawing | None) -> QueryResult:
    parameters = parse_parameters(query.parameters)
    return run_query(admin.database, query.cypher, parameters, admin.settings.query_seconds, rows, drawing)
