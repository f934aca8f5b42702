"""The pages for shoots: make one, look at its files, correct it, draft it again and delete it."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, flash, g, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from cutline.core.errors import CutlineError
from cutline.core.shoot_record import FACTS, Details, FileChoice, ShootRecord
from cutline.core.spelling import squash
from cutline.graph.posts.shoot_records import shoot_posts
from cutline.graph.review.post_cards import cards
from cutline.ingest.formats.tables.columns import find_columns
from cutline.ingest.uploads.file_roles import sort_files
from cutline.services.entities import keyword_meanings
from cutline.services.export.catalogue_fields import FIELDS, ColumnFiller
from cutline.services.ingest.edit_rosters import list_rosters
from cutline.services.ingest.job_requests import methods
from cutline.services.jobs import job_status
from cutline.services.shoots import change_shoots, find_shoots, shoot_files
from cutline.services.shoots.delete_shoot import delete_shoot
from cutline.services.shoots.draft_shoot import check_idle, submit_drafting
from cutline.services.shoots.pending_uploads import ENDINGS, PendingUpload
from cutline.services.shoots.preview import columns_chosen, preview
from cutline.services.shoots.shoot_options import folders_of
from cutline.web.admin_state import admin
from cutline.web.pages.form_changes import changed_fields, shown_values
from cutline.web.pages.job_pages import job_update, uploaded
from cutline.web.pages.query_arguments import Paging, catching_form_errors, text
from cutline.web.pages.setup_pages import changed_meanings
from cutline.web.pages.template_filters import count, page
from cutline.web.roles import may, needs

_CARDS = 8
_FILE = "file "  # Before a file's key, among the values of a form.
_SHORT = 80  # Of a name in a message, which travels in the cookie.

pages = Blueprint("shoots", __name__)


@pages.before_request
def lead_viewers_away() -> ResponseReturnValue | None:
    """Redirect viewers from the pages that have only forms."""
    if request.endpoint in ("shoots.new", "shoots.adding", "shoots.files") and not may("editor"):
        return redirect(
            url_for("shoots.shoot", **request.view_args) if request.view_args else url_for("shoots.listing")
        )
    return None


@pages.app_template_global()
def latest_shoots() -> list[ShootRecord]:
    return find_shoots.latest_records(admin.database, _CARDS)


@pages.app_template_global()
def shoot_of(collection: str) -> ShootRecord:
    return find_shoots.record_for(admin.database, collection)


@pages.get("/shoots")
def listing() -> ResponseReturnValue:
    paging, wanted = Paging(24), text("q")
    records = [
        one for one in find_shoots.all_records(admin.database) if wanted.casefold() in one.name.casefold()
    ]
    skip, limit = paging.window
    return page(
        "shoots/shoots.html", found=paging.of(find_shoots.with_totals(admin.database, records[skip:][:limit]))
    )


@pages.get("/shoots/new")
def new() -> ResponseReturnValue:
    usual = [one for one in list_rosters(admin.database) if not one.shoot]
    return page(
        "shoots/new.html", details=Details(), rosters=usual, methods=methods(admin.folder), **_dropzone()
    )


@pages.post("/shoots/new")
def create() -> ResponseReturnValue:
    with catching_form_errors():
        arrival, name = _receive_upload(), text("name") or None
        changes = changed_fields(typed_details(), Details().model_dump())
        shoot = change_shoots.new_shoot(admin.workspace, arrival, name, changes, _rosters())
        if len(shoot.uploads) > 1 or shoot_posts(admin.database, shoot.collection):
            flash(f"These files belong to {shoot.name[:_SHORT]}, so they update that shoot.")
        return redirect(url_for("shoots.files", id=shoot.id), 303)
    return new()


@pages.post("/arrivals")
def arrive() -> ResponseReturnValue:
    """Receive files that the page's script uploads ahead of their form, a few at a time."""
    PendingUpload(admin.workspace, text("arrival")).add(uploaded())
    return "", 204


@pages.get("/shoots/<id>")
def shoot(id: str) -> ResponseReturnValue:
    record = _record(id)
    job = next(reversed(job_status.all_jobs(admin.workspace, shoot=id)), None)
    busy = bool(job and job.state in job_status.ACTIVE)
    posts = [] if busy else shoot_posts(admin.database, record.collection)
    first = posts[:: -1 if admin.watches.is_watched(id) else 1][:_CARDS]
    return page(
        "shoots/shoot.html",
        shoot=find_shoots.with_totals(admin.database, [record])[0],
        details=record.details,
        busy=busy,
        watch=admin.watches.of(id),
        uploaded=bool(record.uploads),
        cards=cards(admin.database, [one.key for one in first]),
        rosters=[one for one in list_rosters(admin.database) if one.reach.shoot == id],
        spreadsheets={} if busy else shoot_files.spreadsheets(admin.database, admin.folder, record),
        **(job_update(job) if job else {"job": None}),
    )


@pages.get("/shoots/<id>/add")
def adding(id: str) -> ResponseReturnValue:
    return page("shoots/add.html", shoot=find_shoots.record_of(admin.database, id), **_dropzone())


@pages.post("/shoots/<id>/add")
def add(id: str) -> ResponseReturnValue:
    with catching_form_errors():
        change_shoots.add_files(admin.workspace, id, _receive_upload(), _rosters())
        return redirect(url_for("shoots.files", id=id), 303)
    return adding(id)


@pages.get("/shoots/<id>/files")
def files(id: str) -> ResponseReturnValue:
    record = _record(id)
    return page(
        "shoots/preview.html",
        shoot=record,
        details=record.details,
        preview=preview(admin.workspace, record),
        values=_values(record),
        methods=methods(admin.folder),
    )


@pages.post("/shoots/<id>/files")
def correct(id: str) -> ResponseReturnValue:
    record = _record(id)
    with catching_form_errors():
        now = _values(record)
        typed = typed_details() | {"name": text("name")} | _choices(record, shown_values(now))
        changes, meanings = changed_fields(typed, now), changed_meanings()
        keyword_meanings.check_meanings(admin.database, meanings)
        if "draft" in request.form:
            check_idle(admin.database, record)
        keys = [name for name in changes if name.startswith(_FILE)]
        choices = {name.removeprefix(_FILE): FileChoice.model_validate(changes.pop(name)) for name in keys}
        facts = {name: value for name in FACTS if (value := getattr(record.details, name))}
        change_shoots.correct(admin.workspace, id, changes.pop("name", None), facts | changes, choices)
        if meanings:
            keyword_meanings.decide(admin.workspace, meanings)
        if "draft" in request.form:
            return _start_drafting(id)
        flash("Your choices are saved.")
        return redirect(url_for("shoots.files", id=id), 303)
    return files(id)


@pages.post("/shoots/<id>/draft")
def draft(id: str) -> ResponseReturnValue:
    with catching_form_errors():
        return _start_drafting(id)
    return shoot(id)


@pages.get("/shoots/<id>/catalogue")
def catalogue(id: str) -> ResponseReturnValue:
    record = _record(id)
    tables = shoot_files.spreadsheets(admin.database, admin.folder, record)
    headings = [one for key in tables for one in shoot_files.headings_of(admin.folder, record, key)]
    found = find_columns(headings, {})
    usual: dict[str, str] = {
        field: headings[found[field]] for field in ("title", "description") if field in found
    }
    usual |= {
        field: one
        for one in headings
        for field in ("alt_text", "transcription")
        if squash(field) in squash(one)
    }
    return page(
        "shoots/catalogue.html", shoot=record, tables=tables, columns=headings, fields=FIELDS, usual=usual
    )


@pages.post("/shoots/<id>/spreadsheet")
@needs("viewer")
def spreadsheet(id: str) -> ResponseReturnValue:
    with catching_form_errors():
        headings = {field: heading for field in FIELDS if (heading := text(field))}
        if "filling" in request.form and not headings:
            raise CutlineError("Choose a column for at least one field.")
        filling = ColumnFiller(headings, "drafts" in request.form)
        file, name = shoot_files.spreadsheet_with_captions(
            admin.workspace, _record(id), request.form.get("file"), filling, may("editor")
        )
        return send_file(file, as_attachment=True, download_name=name)
    return catalogue(id) if "filling" in request.form else shoot(id)


@pages.post("/shoots/<id>/delete")
@needs("administrator")
def delete(id: str) -> ResponseReturnValue:
    with catching_form_errors():
        deleted = delete_shoot(admin.workspace, id)
        flash(f"{deleted.name[:_SHORT]} is deleted, with {count(deleted.photos, 'photo')}.")
        if deleted.withdrawn:
            flash(f"Drafts of other shoots that drew on it, and are being made again: {deleted.withdrawn:,}.")
        return redirect(url_for("shoots.listing"), 303)
    return shoot(id)


def _record(identifier: str) -> ShootRecord:
    return find_shoots.with_facts(admin.database, find_shoots.record_of(admin.database, identifier))


def _start_drafting(identifier: str) -> ResponseReturnValue:
    submit_drafting(admin.workspace, identifier)
    admin.dispatch_jobs()
    return redirect(url_for("shoots.shoot", id=identifier), 303)


def _receive_upload() -> PendingUpload:
    g.arrival = arrival = PendingUpload(admin.workspace, text("arrival"))
    arrival.add([*uploaded(), *uploaded("roster")])
    return arrival


def _rosters() -> list[str]:
    """The names of the files that were chosen as rosters."""
    return [name for name, _ in uploaded("roster")]


def _dropzone() -> dict[str, Any]:
    arrival = g.get("arrival") or PendingUpload(admin.workspace)
    return {
        "arrival": arrival.token,
        "arrived": len(arrival.files()),
        "endings": ENDINGS,
        "most_mb": admin.settings.upload_mb,
    }


def _values(record: ShootRecord) -> dict[str, Any]:
    choices = {_FILE + key: one.model_dump(exclude_defaults=True) for key, one in record.choices.items()}
    return record.details.model_dump() | {"name": record.name} | choices


def typed_details() -> dict[str, Any]:
    form = request.form
    typed: dict[str, Any] = {
        name: text(name) for name in ("event", "venue", "city", "credit", "taken", "template")
    }
    for name in ("teams", "tags", "include", "exclude"):
        typed[name] = [part.strip() for one in form.getlist(name) for part in one.split(";") if part.strip()]
    typed |= {name: text(name) or None for name in ("style", "date_order")}
    typed |= {"century": form.get("century", type=int), "vision": "vision" in form}
    return typed | ({"method": text("method")} if text("method") else {})


def _choices(record: ShootRecord, shown: Mapping[str, Any]) -> dict[str, Any]:
    """The form's choices for each file, whose fields are named by its key. Other files keep their choices."""
    form, choices = request.form, {}
    earlier = {
        name.removeprefix(_FILE): FileChoice.model_validate(one or {})
        for name, one in shown.items()
        if name.startswith(_FILE)
    }
    for file in sort_files(folders_of(admin.workspace, record), earlier):
        changes: dict[str, Any] = {}
        if (role := form.get(f"role {file.key}", file.role)) != file.role:
            changes["role"] = role if role in ("table", "roster", "unread") else None
            changes["columns"] = {}
        elif headings := form.getlist(f"heading {file.key}"):
            fields = dict(zip(headings, form.getlist(f"field {file.key}"), strict=False))
            changes["columns"] = columns_chosen(file, fields)
            changes |= {"role": "roster"} if file.role == "roster" and changes["columns"] else {}
        if f"team {file.key}" in form:
            changes["team"] = text(f"team {file.key}") or None
        if changes:
            choices[_FILE + file.key] = file.choice.model_copy(update=changes).model_dump(
                exclude_defaults=True
            )
    return choices
