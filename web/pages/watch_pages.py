"""Start and stop the watch of a folder on the admin's machine."""

from pathlib import Path

from flask import Blueprint, flash, redirect, url_for
from flask.typing import ResponseReturnValue

from cutline.core.errors import CutlineError, plain_os_errors
from cutline.core.shoot_record import Details, ShootRecord
from cutline.services.ingest.edit_rosters import Reach, add_roster
from cutline.services.ingest.upload_orders import methods
from cutline.services.shoots import change_shoots
from cutline.services.shoots.find_shoots import record_of
from cutline.services.watch.watch_files import WatchOrder
from cutline.services.watch.watch_folder import checked_order
from cutline.web.admin_state import admin_state
from cutline.web.pages import query_arguments
from cutline.web.pages.job_pages import uploaded
from cutline.web.pages.shoot_pages import shoot as shoot_page
from cutline.web.pages.shoot_pages import typed_details
from cutline.web.pages.template_filters import page
from cutline.web.roles import needs

pages = Blueprint("watches", __name__)


@pages.app_template_global()
def is_watched(shoot: str | None = None) -> bool:
    return admin_state().watches.is_watched(shoot)


@pages.get("/shoots/watch")
@needs("administrator")
def new() -> ResponseReturnValue:
    return page("shoots/watch.html", details=Details(), methods=methods(admin_state().workspace))


@pages.post("/shoots/watch")
@needs("administrator")
def create() -> ResponseReturnValue:
    with query_arguments.noting_problems():
        workspace, order, changes = admin_state().workspace, _order(), typed_details(Details())
        suggested = changes.get("event") or order.folder.name
        name = query_arguments.text("name") or change_shoots.free_name(workspace.database, suggested)
        shoot = change_shoots.open_shoot(workspace, name, changes)
        for roster in uploaded("roster"):
            if problems := add_roster(workspace, roster, None, Reach(shoot.id, None, None))[1]:
                flash(f"Rows of the roster that were left out: {len(problems)}. The first: {problems[0]}.")
        return _started(shoot, order)
    return new()


@pages.post("/shoots/<id>/watch")
@needs("administrator")
def start(id: str) -> ResponseReturnValue:
    with query_arguments.noting_problems():
        return _started(record_of(admin_state().database, id), _order())
    return shoot_page(id)


@pages.post("/shoots/<id>/watch/stop")
@needs("administrator")
def stop(id: str) -> ResponseReturnValue:
    admin_state().watches.stop(id)
    return redirect(url_for("shoots.shoot", id=id), 303)


def _order() -> WatchOrder:
    folder, copies = (query_arguments.text(name).strip('"') for name in ("folder", "copies"))
    typed = [Path(one) for one in (folder, copies) if one]
    if (
        not folder
        or "\0" in folder + copies
        or not all(one.is_absolute() or one.parts[:1] == ("~",) for one in typed)
    ):
        raise CutlineError("Type each folder's whole path, as it is on the machine that runs Cutline.")
    order = WatchOrder(
        folder=typed[0], copies=typed[1] if copies else None, profile=query_arguments.text("profile") or None
    )
    with plain_os_errors():
        return checked_order(admin_state().workspace, order)


def _started(shoot: ShootRecord, order: WatchOrder) -> ResponseReturnValue:
    admin_state().watches.start(shoot, order)
    return redirect(url_for("shoots.shoot", id=shoot.id), 303)
