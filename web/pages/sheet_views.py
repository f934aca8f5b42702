"""Read a contact sheet's view from the URL. A photo's page keeps the view, to find the next photo."""

import re
from dataclasses import replace
from typing import Any, get_args

from flask import g, url_for

from cutline.core.records import ReviewLevel
from cutline.graph.review.contact_sheet import Order, SheetPost, Show, View
from cutline.services.shoots.find_shoots import all_records
from cutline.web.admin_state import admin
from cutline.web.pages.query_arguments import choice, text

_CARRIED = ("scope", "shoot", "level", "order", "scenes")


def asked_view(event: str | None) -> View:
    return View(
        event or None,
        collection_of(text("shoot")),
        choice("show", get_args(Show)) or "all",
        choice("level", get_args(ReviewLevel)),
        choice("order", get_args(Order)) or "doubtful",
        text("q"),
    )


def collection_of(shoot: str | None) -> str | None:
    """The collection for a shoot's id or collection. URLs use the id, since a collection may be a path."""
    if not (shoot and re.fullmatch("[0-9a-f]{12}", shoot)):
        return shoot or None
    return next((one.collection for one in all_records(admin.database) if one.id == shoot), shoot)


def view_around(found: SheetPost) -> View:
    """The view that a photo is reviewed in: its event, unless the URL asks for a shoot or all drafts."""
    view = replace(asked_view(None), show="all", text="")
    wider = view.shoot or text("scope") == "all"
    return view if wider or not found.event else replace(view, event=found.event.id)


def view_arguments() -> dict[str, Any]:
    return {name: text(name) for name in _CARRIED if text(name)}


def sheet_address(view: View) -> str:
    whole = not (view.event or view.shoot)
    arguments = {name: value for name, value in view_arguments().items() if name not in ("scope", "scenes")}
    return url_for("review.contact_sheet", event=view.event, show="drafts" if whole else None, **arguments)


def after_deciding(ref: str, view: View) -> str | None:
    """The address of the photo's scene for an editor who goes by scenes, or else of the next draft."""
    if text("scenes"):
        return url_for("scenes.scene", ref=ref, **view_arguments())
    following = admin.orders.next_draft(admin.database, g.user, view, ref)
    return following and url_for("review.photo", ref=following, **view_arguments())
