"""The pages for reviewing: the events, a contact sheet, and one photo."""

from typing import get_args

from flask import Blueprint, Response, flash, g, redirect, request, send_file, session, url_for
from flask.typing import ResponseReturnValue

from cutline.core.caption_request import MethodName
from cutline.core.errors import CutlineError
from cutline.graph.review.contact_sheet import Located, Show, around, locate, sheet, standings, totals
from cutline.services.export import download_files
from cutline.services.export.outgoing import Gps
from cutline.services.ingest.upload_orders import methods
from cutline.services.review import decide, redraft
from cutline.services.review.photo_details import photo_of
from cutline.services.review.sheet_navigation import event_with, next_draft
from cutline.services.review.thumbnails import picture_of
from cutline.web.admin_state import admin_state
from cutline.web.pages import query_arguments
from cutline.web.pages.template_filters import count, page

_SHORT = 80  # Of users' text in a message, which travels in the cookie.

pages = Blueprint("review", __name__)


@pages.get("/")
def events() -> ResponseReturnValue:
    settled, database, paging = (
        admin_state().events_settled(),
        admin_state().database,
        query_arguments.Paging(24),
    )
    posts, pending = totals(database)
    waiting = bool(pending) and query_arguments.text("show") != "all"
    found = paging.of(standings(database, query_arguments.text("q"), waiting, *paging.window))
    return page(
        "review/events.html", found=found, posts=posts, pending=pending, waiting=waiting, settled=settled
    )


@pages.get("/photos")
@pages.get("/events/<event>")
def contact_sheet(event: str | None = None) -> ResponseReturnValue:
    database, paging = admin_state().database, query_arguments.Paging(48)
    show: Show = query_arguments.choice("show", get_args(Show)) or "all"
    return page(
        "review/sheet.html",
        event=event and event_with(database, event),
        show=show,
        found=paging.of(sheet(database, event, show, *paging.window, query_arguments.text("q"))),
        first=next_draft(database, event, 1),
    )


@pages.get("/photos/<ref>")
def photo(ref: str, typed: str | None = None) -> ResponseReturnValue:
    found, database = redraft.fresh_photo(admin_state().workspace, ref), admin_state().database
    return page(
        "review/photo.html",
        photo=found,
        around=around(database, _scope(locate(database, ref)), ref),
        scope=_whole() if found.card.state == "draft" else None,
        methods=methods(admin_state().workspace) if found.card.has_picture else [],
        typed=typed,
    )


@pages.get("/photos/<ref>/<size>.jpg")
def picture(ref: str, size: str) -> Response:
    response = Response(picture_of(admin_state().workspace, ref, size), mimetype="image/jpeg")
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response


@pages.post("/photos/<ref>/decide")
def decision(ref: str) -> ResponseReturnValue:
    database, form = admin_state().database, request.form
    before = locate(database, ref)
    event = _scope(before)
    place = around(database, event, ref).place
    frames = form.getlist("frame") if "burst" in form else []
    with query_arguments.noting_problems():
        made = decide.decide(
            admin_state().workspace,
            ref,
            query_arguments.text("version"),
            g.user,
            form.get("text"),
            form.get("alt_text"),
            frames,
        )
        done = photo_of(database, locate(database, ref))
        if made:
            others = f" and {count(len(frames), 'more frame')}" * bool(frames)
            flash(f"{made.state.capitalize()}: {done.card.id[:_SHORT]}{others}.", "undo")
            session["undo"] = {"ref": ref, "version": done.version}
        if not before.pending:  # It was no draft, so the editor has come to it on purpose.
            return _to_photo(ref)
        if following := next_draft(database, event, place):
            return _to_photo(following.ref)
        flash("No draft is left to review here.")
        return redirect(url_for("review.contact_sheet", event=event), 303)
    return photo(ref, form.get("text"))


@pages.post("/photos/<ref>/undo")
def undo(ref: str) -> ResponseReturnValue:
    with query_arguments.noting_problems():
        undone = decide.undo(admin_state().workspace, ref, query_arguments.text("version"))
        session.pop("undo", None)
        flash(f"Undone: {_listed(undone.posts)}.")
        if undone.retracted:
            flash(
                f"Accepted on the strength of it, and now to be reviewed again: {_listed(undone.retracted)}."
            )
        return _to_photo(ref)
    return photo(ref)


@pages.post("/photos/<ref>/draft")
def draft(ref: str) -> ResponseReturnValue:
    form = request.form
    with query_arguments.noting_problems():
        redraft.steer(
            admin_state().workspace,
            ref,
            form.getlist("on"),
            form.getlist("off"),
            "reset" in form,
            query_arguments.choice("method", get_args(MethodName)),
            True if "vision" in form else None,
        )
        return _to_photo(ref)
    return photo(ref)


@pages.post("/export")
def export() -> ResponseReturnValue:
    workspace, event, drafts = (
        admin_state().workspace,
        query_arguments.text("event") or None,
        "drafts" in request.form,
    )
    if format := query_arguments.choice("format", list(download_files.FORMATS)):
        file = download_files.export_file(
            workspace, event, format, drafts, query_arguments.choice("gps", get_args(Gps)) or "keep"
        )
        return send_file(file, as_attachment=True, download_name=download_files.FORMATS[format])
    if query_arguments.text("format") != "sidecars":
        raise CutlineError("Choose a format to export.")
    report = download_files.export_sidecars(workspace, event, drafts)
    flash(f"Captions written to sidecars: {report.written}.")
    if report.problems:
        flash(f"Left out: {len(report.problems)}, the first since {report.problems[0].cause[: 3 * _SHORT]}.")
    return redirect(url_for("review.contact_sheet", event=event), 303)


def _whole() -> str | None:
    """Set where the editor is going through all the library's drafts, and not one event."""
    return query_arguments.choice("scope", ["all"])


def _scope(found: Located) -> str | None:
    """The event to go through. A photo that is no draft is always seen within its own."""
    return found.event.id if found.event and not (_whole() and found.pending) else None


def _to_photo(ref: str) -> ResponseReturnValue:
    return redirect(url_for("review.photo", ref=ref, scope=_whole()), 303)


def _listed(ids: list[str]) -> str:
    return ", ".join(one[:_SHORT] for one in ids[:5]) + f" and {len(ids) - 5} more" * (len(ids) > 5)
