"""The JSON API. Each route is one service, and its docstring is its summary in the OpenAPI document."""

import json
from itertools import islice
from typing import Any

from flask import Response, g
from flask_openapi3 import APIBlueprint
from pydantic import BaseModel
from werkzeug.exceptions import UnprocessableEntity

from cutline.graph.names.entity_lookup import search_entities
from cutline.graph.posts.post_store import ref_of
from cutline.graph.review import contact_sheet
from cutline.services.entities import merge_and_split
from cutline.services.entities.entity_profiles import load_entity, profile_of
from cutline.services.entities.namesakes import separate_namesake
from cutline.services.forget.forget_person import ForgetChoices, forget, preview
from cutline.services.ingest import job_requests
from cutline.services.jobs import job_status, tasks
from cutline.services.review import decide, redraft
from cutline.services.review import undo as undoing
from cutline.services.review.photo_details import Photo
from cutline.services.review.scenes import sheet_scenes
from cutline.web.admin_state import admin
from cutline.web.api import schemas
from cutline.web.pages.job_pages import uploaded
from cutline.web.pages.sheet_views import collection_of
from cutline.web.roles import may, needs
from cutline.web.viewer_redaction import fresh_photo, without_paths

BLUEPRINT: dict[str, Any] = {
    "url_prefix": "/api/v1",
    "abp_security": [{"token": []}],
    "abp_responses": dict.fromkeys((400, 401, 403, 404, 409, 413, 422, 503), schemas.Failure),
    "operation_id_callback": lambda *, name, **_: name,
}
_KEPT_SECONDS = 30
routes = APIBlueprint("api", __name__, **BLUEPRINT)


@routes.get("/captions", responses={200: schemas.Cards})
def captions(query: schemas.CaptionQuery) -> Response:
    """List photos with their captions, the least sure drafts first."""
    view = contact_sheet.View(
        query.event, collection_of(query.shoot), query.show, query.level, query.order, query.q
    )
    found = contact_sheet.sheet(admin.database, view, query.skip, query.limit)
    return _json(schemas.Cards(captions=found))


@routes.get("/captions/<ref>", responses={200: schemas.OnePhoto})
def caption(path: schemas.ByRef) -> Response:
    """One caption with its names, their evidence and their rivals."""
    return _json(schemas.OnePhoto(photo=_photo(path)))


@routes.put("/captions/<ref>", responses={200: schemas.OnePhoto})
def decide_caption(path: schemas.ByRef, body: schemas.DecisionRequest) -> Response:
    """Accept the draft, or write the caption."""
    if body.model_extra and (name := body.losing(_photo(path))):
        raise UnprocessableEntity(f"{name}: its words would be lost; send them as text or alt_text.")
    found = contact_sheet.locate(admin.database, path.ref)
    decide.decide(admin.workspace, found, body.version, g.user, body.text, body.alt_text, body.frames)
    return _json(schemas.OnePhoto(photo=_photo(path)))


@routes.post("/captions/<ref>/undo", responses={200: schemas.UndoResponse})
def undo(path: schemas.ByRef, body: schemas.UndoRequest) -> Response:
    """Take back the last decision, and what rested on it."""
    undone = undoing.undo(admin.workspace, path.ref, body.version, g.user, body.alone, body.dry_run)
    return _json(schemas.UndoResponse(photo=_photo(path), undone=undone))


@routes.post("/captions/<ref>/restore", responses={200: schemas.OnePhoto})
def restore(path: schemas.ByRef, body: schemas.RestoreRequest) -> Response:
    """Bring back a caption of the photo's history."""
    decide.restore(admin.workspace, path.ref, body.version, body.number, g.user)
    return _json(schemas.OnePhoto(photo=_photo(path)))


@routes.post("/captions/<ref>/draft", responses={200: schemas.OnePhoto})
def draft(path: schemas.ByRef, body: schemas.RedraftRequest) -> Response:
    """Draft it now, with names switched on or off for this photo."""
    redraft.steer(
        admin.workspace, path.ref, body.include, body.exclude, body.reset, alternative=body.alternative
    )
    return _json(schemas.OnePhoto(photo=_photo(path)))


@routes.post("/captions/<ref>/complete", responses={200: schemas.Completions})
def complete(path: schemas.ByRef, body: schemas.CompletionRequest) -> Response:
    """Up to three ways in which a caption may go on, and the people whom its last word may mean."""
    found = admin.typing.offers(path.ref, body.typed, body.following, 0 if body.fresh else _KEPT_SECONDS)
    return _json(schemas.Completions(completions=found.completions, people=found.people))


@routes.get("/captions/<ref>/neighbour", responses={200: schemas.Neighbour})
def neighbour(path: schemas.ByRef) -> Response:
    """The closest frame's caption, with this photo's people and date."""
    start = admin.typing.start(path.ref)
    return _json(schemas.Neighbour(**vars(start.caption), source=start.source))


@routes.get("/scenes", responses={200: schemas.Scenes})
def scenes(query: schemas.SceneQuery) -> Response:
    """List the photos that lack a caption, scene by scene, in the best order to caption them."""
    found = sheet_scenes(admin.workspace, contact_sheet.View(query.event, collection_of(query.shoot)))
    listed = found[query.skip : query.skip + query.limit]
    return _json(schemas.Scenes(scenes=[list(map(ref_of, one.open)) for one in listed]))


@routes.get("/events", responses={200: schemas.Events})
def events(query: schemas.EventQuery) -> Response:
    """List events, the latest first."""
    admin.events_settled()
    found = contact_sheet.event_progress(admin.database, query.q, query.pending, query.skip, query.limit)
    return _json(schemas.Events(events=found))


@routes.get("/entities", responses={200: schemas.Entities})
def entities(query: schemas.EntityQuery) -> Response:
    """Search entities by any part of a spelling."""
    found = search_entities(admin.database, query.q, query.kind, query.skip, query.limit)
    return _json(schemas.Entities(entities=found))


@routes.get("/entities/<id>", responses={200: schemas.OneEntity})
def entity(path: schemas.ById, query: schemas.PageQuery) -> Response:
    """One entity with its aliases, relations, timeline, similar entities and a page of its photos."""
    return _entity(path.id, query)


@routes.post("/entities/<id>/merge", responses={200: schemas.OneEntity, 202: schemas.OneJob})
def merge(path: schemas.ById, query: schemas.WaitOption, body: schemas.MergeRequest) -> Response:
    """Merge it into another."""
    return _run_correction(merge_and_split.merge(admin.workspace, path.id, body.into), query)


@routes.post("/entities/<id>/split", responses={200: schemas.OneEntity, 202: schemas.OneJob})
def split(path: schemas.ById, query: schemas.WaitOption, body: schemas.SplitRequest) -> Response:
    """Split spellings off, and give the new entity."""
    return _run_correction(merge_and_split.split(admin.workspace, path.id, body.aliases), query)


@routes.post("/entities/<id>/part", responses={200: schemas.OneEntity, 202: schemas.OneJob})
def part_namesakes(path: schemas.ById, query: schemas.WaitOption, body: schemas.NamesakeRequest) -> Response:
    """Move some of a person's photos to a namesake, and give that person."""
    return _run_correction(separate_namesake(admin.workspace, path.id, body.photos, body.into), query)


@routes.post("/entities/<id>/retype", responses={200: schemas.OneEntity, 202: schemas.OneJob})
def retype(path: schemas.ById, query: schemas.WaitOption, body: schemas.RetypeRequest) -> Response:
    """Change its type."""
    return _run_correction(merge_and_split.retype(admin.workspace, path.id, body.kind, body.fine), query)


@routes.post("/entities/<id>/forget", responses={200: schemas.ForgetResponse})
@needs("administrator")
def forget_person(path: schemas.ById, query: schemas.ForgetOptions) -> Response:
    """Remove a person for good. The answer lists the doubtful mentions that are left."""
    load_entity(admin.database, path.id)
    return _run_forget(schemas.ForgetRequest.model_construct(name=path.id, **dict(query)))


@routes.post("/forget", responses={200: schemas.ForgetResponse, 202: schemas.OneJob})
@needs("administrator")
def forget_name(query: schemas.WaitOption, body: schemas.ForgetRequest) -> Response:
    """Remove a person by name, with the doubtful mentions that you pick. It can finish an earlier removal."""
    if query.wait or body.dry_run:
        return _run_forget(body)
    choices = ForgetChoices(body.doubtful, body.mentions, body.also)
    task = tasks.ForgetTask(kind="forget", name=body.name, choices=choices)
    return _sent(tasks.submit_task(admin.database, task, "One person"))


@routes.get("/jobs", responses={200: schemas.Jobs})
def jobs() -> Response:
    """List the jobs, the oldest first."""
    return _json(schemas.Jobs(jobs=job_status.all_jobs(admin.workspace)))


@routes.post("/jobs/upload", responses={202: schemas.OneJob})
def upload(form: schemas.UploadForm) -> Response:
    """Upload photos or a table of them, to ingest and caption."""
    order = job_requests.UploadRequest(**{name: value for name, value in form if name != "files"})
    return _sent(job_requests.request_upload(admin.workspace, uploaded(), order))


@routes.post("/jobs/caption", responses={202: schemas.OneJob})
def submit_captioning(body: job_requests.CaptionRequest) -> Response:
    """Draft the photos that have no caption."""
    return _sent(job_requests.request_captions(admin.workspace, body))


@routes.post("/jobs/train", responses={202: schemas.OneJob})
def submit_training(body: job_requests.TrainingRequest) -> Response:
    """Train entity vectors or a captioning model on the library."""
    return _sent(job_requests.request_training(admin.database, admin.folder, body))


@routes.get("/jobs/<int:number>", responses={200: schemas.OneJob})
def job(path: schemas.ByNumber) -> Response:
    """One job with its messages and the items that it left out."""
    return _job(path.number)


@routes.get("/jobs/<int:number>/captions", responses={200: schemas.Rows})
def job_captions(path: schemas.ByNumber, query: schemas.PageQuery) -> Response:
    """The rows that a job has finished so far."""
    rows = islice(job_status.captions_of(admin.workspace, path.number), query.skip, query.skip + query.limit)
    return _json(schemas.Rows(captions=[schemas.Row(**vars(row), ref=ref_of(row.key)) for row in rows]))


@routes.post("/jobs/<int:number>/cancel", responses={200: schemas.OneJob})
def cancel(path: schemas.ByNumber) -> Response:
    """Stop a job. What is done stays done."""
    job_status.cancel(admin.workspace, path.number)
    return _job(path.number)


@routes.post("/jobs/<int:number>/retry", responses={202: schemas.OneJob})
def retry(path: schemas.ByNumber) -> Response:
    """Go on with a cancelled or failed job."""
    return _sent(job_status.retry(admin.workspace, path.number))


def _json(body: BaseModel, status: int = 200) -> Response:
    text = (
        body.model_dump_json() if may("editor") else json.dumps(without_paths(body.model_dump(mode="json")))
    )
    return Response(text, status, mimetype="application/json")


def _photo(path: schemas.ByRef) -> Photo:
    return fresh_photo(contact_sheet.locate(admin.database, path.ref))


def _run_forget(order: schemas.ForgetRequest) -> Response:
    choices = ForgetChoices(order.doubtful, order.mentions, order.also)
    report = (preview if order.dry_run else forget)(admin.workspace, order.name, choices)
    return _json(schemas.ForgetResponse(forgotten=report))


def _run_correction(correction: merge_and_split.EntityCorrection, query: schemas.WaitOption) -> Response:
    if query.wait:
        return _entity(merge_and_split.finish(admin.workspace, correction) or "")
    return _sent(tasks.submit_task(admin.database, tasks.CorrectTask(correction=correction), "A name"))


def _entity(identifier: str, window: schemas.PageQuery | None = None) -> Response:
    window = window or schemas.PageQuery()
    return _json(schemas.OneEntity(entity=profile_of(admin.database, identifier, window.skip, window.limit)))


def _sent(number: int) -> Response:
    admin.dispatch_jobs()
    return _job(number, 202)


def _job(number: int, status: int = 200) -> Response:
    found = schemas.OneJob(
        job=job_status.one_job(admin.workspace, number),
        messages=job_status.messages_of(admin.workspace, number),
        failures=job_status.failures_of(admin.workspace, number),
    )
    return _json(found, status)
