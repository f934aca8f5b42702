"""Start and stop the watch of a folder on the admin's machine."""

from functools import partial
from pathlib import Path
from typing import get_args

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from cutline.core.errors import CutlineError, plain_os_errors
from cutline.core.shoot_record import Details, ShootRecord
from cutline.ingest.formats.read_options import ReadOptions
from cutline.services.export.outgoing import Gps
from cutline.services.ingest.edit_rosters import sent_roster
from cutline.services.ingest.job_requests import methods
from cutline.services.shoots import change_shoots
from cutline.services.shoots.find_shoots import record_of
from cutline.services.watch.watch_options import checked_watch_options
from cutline.services.watch.watch_state import WatchOptions
from cutline.web.admin_state import admin
from cutline.web.pages.form_changes import changed_fields
from cutline.web.pages.job_pages import uploaded
from cutline.web.pages.query_arguments import catching_form_errors, choice, text
from cutline.web.pages.shoot_pages import shoot as shoot_page
from cutline.web.pages.shoot_pages import typed_details
from cutline.web.pages.template_filters import page
from cutline.web.roles import needs

pages = Blueprint("watches", __name__)


@pages.app_template_global()
def is_watched(shoot: str | None = None) -> bool:
    return admin.watches.is_watched(shoot)


@pages.get("/shoots/watch")
@needs("administrator")
def new() -> ResponseReturnValue:
    return page("shoots/watch.html", details=Details(), methods=methods(admin.folder))


@pages.post("/shoots/watch")
@needs("administrator")
def create() -> ResponseReturnValue:
    with catching_form_errors():
        workspace, options = admin.workspace, _options()
        changes = changed_fields(typed_details(), Details().model_dump())
        suggested = changes.get("event") or options.folder.name
        name = text("name") or change_shoots.free_name(workspace.database, suggested)
        read = [
            sent_roster(file, None, ReadOptions(say=partial(flash, category="warning")))
            for file in uploaded("roster")
        ]
        check = partial(admin.watches.check, options)
        shoot = change_shoots.open_shoot(workspace, name, changes, [roster for roster, _ in read], check)
        if problems := [problem for _, left_out in read for problem in left_out]:
            flash(f"Rows of the roster that were left out: {len(problems)}. The first: {problems[0]}.")
        return _start_watch(shoot, options)
    return new()


@pages.post("/shoots/<id>/watch")
@needs("administrator")
def start(id: str) -> ResponseReturnValue:
    with catching_form_errors():
        return _start_watch(record_of(admin.database, id), _options())
    return shoot_page(id)


@pages.post("/shoots/<id>/watch/stop")
@needs("administrator")
def stop(id: str) -> ResponseReturnValue:
    admin.watches.stop(id)
    return redirect(url_for("shoots.shoot", id=id), 303)


def _options() -> WatchOptions:
    folder, copies = (text(name).strip('"') for name in ("folder", "copies"))
    typed = [Path(one) for one in (folder, copies) if one]
    if (
        not folder
        or "\0" in folder + copies
        or not all(one.is_absolute() or one.parts[:1] == ("~",) for one in typed)
    ):
        raise CutlineError("Type each folder's whole path, as it is on the machine that runs Cutline.")
    wire, profile = typed[1] if copies else None, text("profile") or None
    gps: Gps = choice("gps", get_args(Gps)) or "omit"
    with plain_os_errors():
        return checked_watch_options(
            admin.workspace, typed[0], wire, profile, "send_ready" in request.form, gps
        )


def _start_watch(shoot: ShootRecord, options: WatchOptions) -> ResponseReturnValue:
    admin.watches.start(shoot, options)
    return redirect(url_for("shoots.shoot", id=shoot.id), 303)
