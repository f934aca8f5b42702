"""The pages for reviewing: the events, a contact sheet, and one photo."""

from dataclasses import replace

from flask import Blueprint, Response, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from cutline.graph.analytics.stored_events import event_with
from cutline.graph.review.contact_sheet import event_progress, levels, locate, sheet, totals
from cutline.services.analytics.find_events import rename_event
from cutline.services.ingest.job_requests import methods
from cutline.services.review.accept import ready_drafts
from cutline.services.review.thumbnails import picture_of
from cutline.services.review.undo import Undone
from cutline.web.admin_state import admin
from cutline.web.pages.form_changes import changed_fields
from cutline.web.pages.query_arguments import Paging, catching_form_errors, text
from cutline.web.pages.sheet_views import asked_view, sheet_address, view_arguments, view_around
from cutline.web.pages.template_filters import page
from cutline.web.viewer_redaction import fresh_photo

pages = Blueprint("review", __name__)


@pages.get("/")
def events() -> ResponseReturnValue:
    settled, paging = admin.events_settled(), Paging(24)
    posts, pending = totals(admin.database)
    waiting = bool(pending) and text("show") != "all"
    found = paging.of(event_progress(admin.database, text("q"), waiting, *paging.window))
    return page(
        "review/events.html", found=found, posts=posts, pending=pending, waiting=waiting, settled=settled
    )


@pages.get("/photos")
@pages.get("/events/<event>")
def contact_sheet(event: str | None = None) -> ResponseReturnValue:
    paging, view = Paging(48), asked_view(event)
    if (
        request.headers.get("Sec-Fetch-Dest", "document") == "document"
    ):  # And not a page that keeps itself fresh.
        admin.orders.restart(g.user)
    return page(
        "review/sheet.html",
        event=event and event_with(admin.database, event),
        view=view,
        within=view_arguments() | ({} if event or view.shoot else {"scope": "all"}),
        found=paging.of(sheet(admin.database, view, *paging.window)),
        first=next(iter(sheet(admin.database, replace(view, show="drafts", text=""), 0, 1)), None),
        levels=levels(admin.database, view),
        ready=ready_drafts(admin.database, view) if view.level == "ready" else None,
    )


@pages.post("/events/<event>/name")
def rename(event: str) -> ResponseReturnValue:
    with catching_form_errors():
        now = {"name": event_with(admin.database, event).name}
        for name in changed_fields({"name": text("name")}, now).values():
            rename_event(admin.workspace, event, name)
        admin.events_settled()
        return redirect(url_for("review.contact_sheet", event=event), 303)
    return contact_sheet(event)


@pages.get("/photos/<ref>")
def photo(
    ref: str, typed: str | None = None, typed_alt: str | None = None, undoing: Undone | None = None
) -> ResponseReturnValue:
    found, view = fresh_photo(located := locate(admin.database, ref)), view_around(located)
    return page(
        "review/photo.html",
        photo=found,
        view=view,
        within=view_arguments(),
        sheet=sheet_address(view),
        around=admin.orders.around(admin.database, g.user, view, ref),
        methods=methods(admin.folder) if found.card.has_picture else [],
        typed=typed,
        typed_alt=typed_alt,
        undoing=undoing,
    )


@pages.get("/photos/<ref>/<size>.jpg")
def picture(ref: str, size: str) -> Response:
    response = Response(picture_of(admin.workspace, ref, size), mimetype="image/jpeg")
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response
