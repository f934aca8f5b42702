"""The form handlers that accept, edit, redraft, restore and undo captions."""

from functools import partial
from typing import get_args

from flask import Blueprint, flash, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter

from cutline.core.caption_request import MethodName
from cutline.graph.review.contact_sheet import locate
from cutline.graph.review.edit_history import BoxLabel
from cutline.services.review import accept, decide, redraft, undo
from cutline.services.review.optimistic_locking import current_version, is_draft_shown, stored_post
from cutline.services.review.propagate_edit import corrections_from
from cutline.web.admin_state import admin
from cutline.web.pages import review_pages
from cutline.web.pages.notices import SHORT, offer_corrections, offer_undo
from cutline.web.pages.query_arguments import catching_form_errors, choice, text
from cutline.web.pages.sheet_views import (
    after_deciding,
    asked_view,
    sheet_address,
    view_arguments,
    view_around,
)
from cutline.web.pages.template_filters import count, listed

_NAMING = TypeAdapter(BoxLabel)

pages = Blueprint("decisions", __name__)


@pages.post("/photos/<ref>/decide")
def decision(ref: str) -> ResponseReturnValue:
    form = request.form
    before = locate(admin.database, ref)
    view = view_around(before)
    frames = form.getlist("frame") if "burst" in form else []
    alt_text = form.get("alt_text") if form.get("alt_text") != form.get("alt_text_shown") else None
    version, words = text("version"), form.get("text")
    typed = None if is_draft_shown(version, " ".join((words or "").split())) else words
    with catching_form_errors():
        if typed and before.pending:
            decide.check_switches(admin.database, ref, typed)
        if made := decide.decide(admin.workspace, before, version, g.user, words, alt_text, frames):
            stored = stored_post(admin.database, before.key)
            others = f" and {count(len(frames), 'more frame')}" * bool(frames)
            offer_undo(
                f"{made.state.capitalize()}: {stored.post.id[:SHORT]}{others}.",
                url_for(".undo_decision", ref=ref, reach="burst", **view_arguments()),
                current_version(stored),
            )
            if made.state == "edited":
                _offer_corrections(ref)
        if not (before.pending or text("scenes")):  # The editor has come to it on purpose.
            return _to_photo(ref)
        if address := after_deciding(ref, view):
            return redirect(address, 303)
        flash("No draft is left to review here.")
        return redirect(sheet_address(view), 303)
    return review_pages.photo(ref, typed, alt_text)


@pages.post("/photos/<ref>/undo")
def undo_decision(ref: str) -> ResponseReturnValue:
    with catching_form_errors():
        take_back = partial(undo.undo, admin.workspace, ref, text("version"), g.user)
        if (reach := text("reach")) not in ("all", "one"):
            undoing = take_back(dry_run=True)
            if undoing.retracted or (undoing.posts[1:] and reach != "burst"):
                return review_pages.photo(ref, undoing=undoing)
        _say_undone(take_back(alone=reach == "one"))
        return _to_photo(ref)
    return review_pages.photo(ref)


@pages.post("/photos/<ref>/restore")
def restore(ref: str) -> ResponseReturnValue:
    with catching_form_errors():
        version, number = text("version"), request.form.get("number", 0, type=int)
        decide.restore(admin.workspace, ref, version, number, g.user)
        flash("The earlier caption is back.")
        return _to_photo(ref)
    return review_pages.photo(ref)


@pages.post("/photos/<ref>/draft")
def draft(ref: str) -> ResponseReturnValue:
    form = request.form
    naming = {"name": form.get("name", ""), "kind": form.get("kind"), "box": form.getlist("box")}
    with catching_form_errors():
        unsaid = redraft.steer(
            admin.workspace,
            ref,
            form.getlist("on"),
            form.getlist("off"),
            "reset" in form,
            choice("method", get_args(MethodName)),
            True if "vision" in form else None,
            form.get("alternative", type=int),
            _NAMING.validate_python(naming) if "box" in form else None,
        )
        for name in unsaid:
            flash(f"The draft has no place for {name[:SHORT]}. Press E to type it in the caption.", "warning")
        return _to_photo(ref)
    return review_pages.photo(ref)


@pages.post("/drafts/accept")
def accept_all() -> ResponseReturnValue:
    view, version = asked_view(text("event")), text("version")
    with catching_form_errors():
        accepted = accept.accept_ready(admin.workspace, view, version, g.user)
        address = url_for(".undo_all", event=view.event, **view_arguments())
        offer_undo(f"Accepted: {count(accepted, 'ready draft')}.", address, version)
        return redirect(sheet_address(view), 303)
    return review_pages.contact_sheet(view.event)


@pages.post("/drafts/undo")
def undo_all() -> ResponseReturnValue:
    _say_undone(undo.undo_group(admin.workspace, text("version"), g.user))
    return redirect(sheet_address(asked_view(text("event"))), 303)


def _offer_corrections(ref: str) -> None:
    if found := corrections_from(admin.workspace, ref):
        drafts = len({other.card.ref for one in found for other in one.drafts})
        change = found[0].change
        words = f"“{(change.added or change.old)[:SHORT]}”" + " and more" * bool(found[1:])
        verb = "added" if change.added else "changed"
        message = f"You {verb} {words}. That may hold for {count(drafts, 'other draft')}."
        offer_corrections(message, url_for("scenes.corrections", ref=ref, **view_arguments()))


def _say_undone(undone: undo.Undone) -> None:
    session.pop("undo", None)
    flash(f"Undone: {listed(undone.posts)}.")
    if undone.retracted:
        flash(f"Accepted on the strength of it, and now to be reviewed again: {listed(undone.retracted)}.")


def _to_photo(ref: str) -> ResponseReturnValue:
    return redirect(url_for("review.photo", ref=ref, **view_arguments()), 303)
