"""The API's routes for shoots."""

from flask import Response, send_file
from flask_openapi3 import APIBlueprint
from pydantic import BaseModel, ConfigDict, Field

from cutline.core.shoot_record import Details, FileChoice, ShootRecord, Text
from cutline.services.export.catalogue_fields import ColumnFiller
from cutline.services.shoots import change_shoots, find_shoots, shoot_files
from cutline.services.shoots.delete_shoot import Deleted, delete_shoot
from cutline.services.shoots.draft_shoot import submit_drafting
from cutline.services.shoots.pending_uploads import received
from cutline.services.shoots.preview import Preview, preview
from cutline.web.admin_state import admin
from cutline.web.api import schemas
from cutline.web.api.routes import BLUEPRINT, _json, _sent
from cutline.web.pages.job_pages import uploaded
from cutline.web.roles import may, needs

routes = APIBlueprint("api_shoots", __name__, **BLUEPRINT)


class NamedDetails(Details):
    name: Text | None = None


class NewShoot(NamedDetails, schemas.WithFiles):
    model_config = ConfigDict(extra="forbid")


class CorrectionRequest(NamedDetails):
    files: dict[Text, FileChoice] = Field({}, description="By each file's `key` in the preview.")


class TableQuery(BaseModel):
    file: Text | None = Field(None, description="Its `key` in the preview. By default it is the newest.")
    fill: list[Text] = Field([], description="Each is FIELD=COLUMN, as for `cutline export --fill`.")
    drafts: bool = Field(False, description="Whether `fill` takes drafts too.")


class Shoots(BaseModel):
    shoots: list[find_shoots.Shoot]


class OneShoot(BaseModel):
    shoot: find_shoots.Shoot
    details: Details


class PreviewResponse(BaseModel):
    preview: Preview


class DeleteResponse(BaseModel):
    deleted: Deleted


@routes.get("/shoots", responses={200: Shoots})
def shoots(query: schemas.PageQuery) -> Response:
    """List the shoots, those that were touched last first."""
    records = find_shoots.all_records(admin.database)[query.skip :][: query.limit]
    return _json(Shoots(shoots=find_shoots.with_totals(admin.database, records)))


@routes.post("/shoots", responses={201: OneShoot})
def create_shoot(form: NewShoot) -> Response:
    """Make a shoot of some files. They are read when it is drafted."""
    with received(admin.workspace, uploaded()) as arrival:
        return _shoot(change_shoots.new_shoot(admin.workspace, arrival, form.name, _given(form)), 201)


@routes.get("/shoots/<id>", responses={200: OneShoot})
def shoot(path: schemas.ById) -> Response:
    """One shoot with its details."""
    return _shoot(_record(path))


@routes.patch("/shoots/<id>", responses={200: OneShoot})
def correct_shoot(path: schemas.ById, body: CorrectionRequest) -> Response:
    """Change its name, its details or how a file is read. Its photos follow when it is drafted."""
    return _shoot(change_shoots.correct(admin.workspace, path.id, body.name, _given(body), body.files))


@routes.delete("/shoots/<id>", responses={200: DeleteResponse})
@needs("administrator")
def remove_shoot(path: schemas.ById) -> Response:
    """Delete it for good, with its photos, captions, rosters and uploads."""
    return _json(DeleteResponse(deleted=delete_shoot(admin.workspace, path.id)))


@routes.post("/shoots/<id>/files", responses={200: OneShoot})
def add_to_shoot(path: schemas.ById, form: schemas.WithFiles) -> Response:
    """Add files. A row or a photo that the shoot has already is updated."""
    with received(admin.workspace, uploaded()) as arrival:
        return _shoot(change_shoots.add_files(admin.workspace, path.id, arrival))


@routes.get("/shoots/<id>/preview", responses={200: PreviewResponse})
def preview_shoot(path: schemas.ById) -> Response:
    """What each file is taken for, how the columns are matched, and what the keywords are taken to mean."""
    record = find_shoots.with_facts(admin.database, _record(path))
    return _json(PreviewResponse(preview=preview(admin.workspace, record)))


@routes.post("/shoots/<id>/draft", responses={202: schemas.OneJob})
def draft_shoot(path: schemas.ById) -> Response:
    """Read its files, apply its corrections and draft its photos that have no caption."""
    return _sent(submit_drafting(admin.workspace, path.id))


@routes.post(
    "/shoots/<id>/spreadsheet", responses={200: {"description": "The file.", "content": {"*/*": {}}}}
)
@needs("viewer")
def shoot_spreadsheet(path: schemas.ById, query: TableQuery) -> Response:
    """An uploaded spreadsheet, with captions added or with its own columns filled."""
    filling = ColumnFiller(dict(one.partition("=")[::2] for one in query.fill), query.drafts)
    file, name = shoot_files.spreadsheet_with_captions(
        admin.workspace, _record(path), query.file, filling, may("editor")
    )
    return send_file(file, as_attachment=True, download_name=name)


def _record(path: schemas.ById) -> ShootRecord:
    return find_shoots.record_of(admin.database, path.id)


def _given(details: Details) -> dict[str, object]:
    return details.model_dump(include=details.model_fields_set & Details.model_fields.keys())


def _shoot(record: ShootRecord, status: int = 200) -> Response:
    details = find_shoots.with_facts(admin.database, record).details
    return _json(
        OneShoot(shoot=find_shoots.with_totals(admin.database, [record])[0], details=details), status
    )
