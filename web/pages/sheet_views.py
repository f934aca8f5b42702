"""Which contact sheet an address asks for. A photo's page carries it along, to know the next photo."""

from dataclasses import replace
from typing import Any, get_args

from flask import url_for

from cutline.core.records import ReviewLevel
from cutline.graph.review.contact_sheet import Located, Order, Show, View
from cutline.web.pages.query_arguments import choice, text

_CARRIED = ("scope", "shoot", "level", "order")


def asked_view(event: str | None) -> View:
    return View(
        event or None,
        text("shoot") or None,
        choice("show", get_args(Show)) or "all",
        choice("level", get_args(ReviewLevel)),
        choice("order", get_args(Order)) or "doubtful",
        text("q"),
    )


def view_around(found: Located) -> View:
    """A photo is seen within its event, unless the editor is going through a shoot or all the drafts."""
    view = replace(asked_view(None), show="all", text="")
    wider = view.shoot or (text("scope") == "all" and found.pending)
    return view if wider or not found.event else replace(view, event=found.event.id)


def carried() -> dict[str, Any]:
    return {name: text(name) for name in _CARRIED if text(name)}


def sheet_address(view: View) -> str:
    whole = not (view.event or view.shoot)
    arguments = {name: value for name, value in carried().items() if name != "scope"}
    return url_for("review.contact_sheet", event=view.event, show="drafts" if whole else None, **arguments)
