"""The jobs that the admin and its API may submit. None of their options is a path."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from cutline.core.caption_request import Request
from cutline.core.dates import DateOrder
from cutline.core.errors import CutlineError
from cutline.core.folders import LibraryFolder
from cutline.core.progress import ignore_message
from cutline.core.shoot_record import ShootRecord, Upload
from cutline.core.shoot_record import Text as Text
from cutline.core.shoot_record import Texts as Texts
from cutline.graph.analytics.stored_events import event_with, posts_of
from cutline.graph.database import Database
from cutline.graph.posts.selection import EVERYTHING, LACKING, select
from cutline.models.training_runs import Runs
from cutline.services.ingest.read_files import check_slots
from cutline.services.jobs.submit import submit_caption, submit_shoot, submit_training
from cutline.services.library.workspace import Workspace
from cutline.services.run_options import caption_run
from cutline.services.shoots import change_shoots
from cutline.services.shoots.find_shoots import all_records, blank_record
from cutline.services.shoots.pending_uploads import SentFile, received
from cutline.services.shoots.shoot_options import folders_of, options_of

_WORDING = ("include", "exclude", "style")
_KEPT = ("include", "style", "vision", "date_order", "century")  # Saved in an upload's new shoot.


class WordingRequest(Request):
    """A caption request with the size limits that apply to input from the network."""

    include: Texts = Field([])
    exclude: Texts = Field([])
    model: Text | None = Field(None, description="The name of one of the library's training runs.")


class CaptionRequest(WordingRequest):
    event_id: Text | None = Field(None, description="Only this event's photos.")


class UploadRequest(WordingRequest):
    caption: bool = Field(True, description="Draft captions too.")
    collection: Text | None = Field(None, description="The shoot to add to. It is made if there is none.")
    date_order: DateOrder | None = None
    century: int | None = None
    tags: Texts = Field([])
    taken: Text | None = None
    event: Text | None = None
    venue: Text | None = None
    city: Text | None = None
    teams: Text | None = Field(None, description='The two sides of a match, as in "Otters v Rovers".')
    credit: Text | None = None
    template: Text | None = None


class TrainingRequest(BaseModel):
    """It trains on the library's own captions and graph."""

    kind: Literal["embeddings", "template", "masked"]
    epochs: int | None = Field(None, title="Rounds of training")
    name: Text | None = None


def request_upload(workspace: Workspace, files: Sequence[SentFile], request: UploadRequest) -> int:
    """Add files to a shoot and submit a job to read them. The request's facts apply to these files only."""
    given = _options(workspace.folder, request, "caption")
    with (
        received(workspace, files) as arrival,
        arrival.unpacked() as (folder, upload, suggested),
        workspace.folder.lock("upload"),
    ):
        shoot = _shoot_for(workspace.database, request, folder, upload, suggested)
        kept = {"exclude": list(dict.fromkeys((*shoot.details.exclude, *request.exclude)))}
        kept |= {name: given[name] for name in _KEPT if name in given and not shoot.touched}
        waiting, shoot = shoot.changed, change_shoots.with_details(workspace, shoot, kept)
        options: dict[str, Any] = options_of(shoot) | given | {"collection": shoot.collection}
        options = {name: value for name, value in options.items() if name not in kept.keys() & _WORDING}
        if to_ingest := caption_run(workspace.folder.path, [folder], ignore_message, **options).to_ingest:
            check_slots(workspace, to_ingest)
        shoot = change_shoots.keep_upload(workspace, shoot.but(changed=waiting), folder, upload)
        alone = shoot.but(uploads=shoot.uploads[-1:])
        return submit_shoot(workspace, alone, folders_of(workspace, alone), options, False, request.caption)


def _shoot_for(
    database: Database, request: UploadRequest, folder: Path, upload: Upload, suggested: str | None
) -> ShootRecord:
    if name := request.collection:
        found = sorted(all_records(database), key=lambda one: one.collection != name)
        return next((one for one in found if name in (one.collection, one.name)), blank_record(name))
    name = change_shoots.free_name(database, request.event or suggested or "Uploaded photos")
    return change_shoots.earlier_shoot(database, folder, upload) or change_shoots.unsaved_shoot(
        database, name
    )


def request_captions(workspace: Workspace, request: CaptionRequest) -> int:
    options, database = _options(workspace.folder, request, "event_id"), workspace.database
    if request.event_id:
        states = select(database, EVERYTHING, posts_of(database, event_with(database, request.event_id)))
        if not (only := [key for key, state in states.items() if state in LACKING]):
            raise CutlineError("Every photo of this event has a caption.")
        options["only"] = only
    return submit_caption(workspace, (), None, options, ignore_message)


def request_training(database: Database, folder: LibraryFolder, request: TrainingRequest) -> int:
    name = None if request.kind == "embeddings" else request.name
    return submit_training(database, folder, request.kind, None, {"epochs": request.epochs, "name": name})


def methods(folder: LibraryFolder) -> list[str]:
    """The captioning methods on offer: `auto`, and those that the library has trained models for."""
    runs = Runs(folder.path)
    return ["auto", *["paper"] * bool(runs.latest("template")), *["masked"] * bool(runs.latest("masked"))]


def _options(folder: LibraryFolder, request: WordingRequest, own: str) -> dict[str, Any]:
    if request.model and request.model not in {run.name for run in Runs(folder.path).all()}:
        raise CutlineError(f"The library has no run named {request.model!r}.")
    return {name: value for name, value in request if name != own and value not in (None, "", [])}
