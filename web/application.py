"""The Flask application and its error handlers."""

from importlib.metadata import version

from flask import Response, jsonify, make_response, render_template, request
from flask_openapi3 import Info, OpenAPI
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from cutline.core.errors import Conflict, CutlineError, NotFound, os_failure
from cutline.graph.database import Unreachable
from cutline.web import idempotent_forms, security
from cutline.web.admin_state import AdminState, admin
from cutline.web.api import routes, shoot_routes
from cutline.web.api.schemas import Failure
from cutline.web.page_messages import without_folders
from cutline.web.pages import (
    account_pages,
    alt_text_pages,
    console_pages,
    decision_pages,
    entity_pages,
    export_pages,
    job_pages,
    report_pages,
    review_pages,
    roster_pages,
    scene_pages,
    setup_pages,
    shoot_pages,
    template_filters,
    watch_pages,
    writer_pages,
)
from cutline.web.roles import may

_STATUSES: dict[type, int] = {NotFound: 404, Conflict: 409, Unreachable: 503}
_TITLES = {
    403: "Not for your role",
    404: "Not found",
    409: "Changed meanwhile",
    429: "Too many tries",
    503: "Neo4j is not answering",
}


def create_app(state: AdminState, https: bool = False) -> OpenAPI:
    app = OpenAPI(
        __name__,
        info=Info(title="Cutline", version=version("cutline")),
        security_schemes={"token": {"type": "http", "scheme": "bearer"}},
        validation_error_model=Failure,
        validation_error_callback=_error_response,
        doc_ui=False,
    )
    app.extensions["cutline"] = state
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    security.install(app, state, https)
    idempotent_forms.install(app)
    template_filters.install(app)
    for module in (
        account_pages,
        review_pages,
        decision_pages,
        scene_pages,
        alt_text_pages,
        entity_pages,
        export_pages,
        job_pages,
        report_pages,
        console_pages,
    ):
        app.register_blueprint(module.pages)
    for module in (shoot_pages, watch_pages, roster_pages, setup_pages, writer_pages):
        app.register_blueprint(module.pages)
    account_pages.limit_guesses(app)
    app.register_api(routes.routes)
    app.register_api(shoot_routes.routes)
    app.add_url_rule("/health", "health", lambda: {"status": "ok"})
    app.add_url_rule("/api/openapi.json", "openapi", lambda: app.api_doc)
    for kind in (CutlineError, ValidationError, OSError, HTTPException):
        app.register_error_handler(kind, _error_response)
    return app


def _error_response(error: Exception) -> Response:
    status, message = _status_and_message(error)
    if request.path.startswith("/api/"):
        response = make_response(
            jsonify(error=message if may("editor") else without_folders(message)), status
        )
    else:
        title = _TITLES.get(status, "That did not work")
        response = make_response(render_template("layout/error.html", title=title, message=message), status)
    if isinstance(error, HTTPException):
        response.headers.extend(
            (name, value) for name, value in error.get_headers() if name != "Content-Type"
        )
    return response


def _status_and_message(error: Exception) -> tuple[int, str]:
    match error:
        case ValidationError():
            fault = error.errors()[0]
            return 422, f"{'.'.join(map(str, fault['loc'])) or 'The body'}: {fault['msg']}."
        case HTTPException(code=413):
            return 413, security.too_large()
        case HTTPException(code=500):
            return 500, "Cutline has a fault here. Its terminal shows the cause."
        case HTTPException():
            return error.code or 400, error.description or error.name
        case OSError():
            return 500, str(os_failure(error))
        case Unreachable():
            admin.recover()
    return _STATUSES.get(type(error), 400), str(error)
