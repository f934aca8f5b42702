"""The jobs that the admin and its API may submit. None of their options is a path."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from cutline.core.caption_request import Request
from cutline.core.dates import DateOrder
from cutline.core.errors import CutlineError
from cutline.core.progress import unsaid
from cutline.graph.analytics.stored_events import posts_of
from cutline.graph.posts.selection import EVERYTHING, LACKING, select
from cutline.ingest.formats.choose_reader import MAX_NAME
from cutline.models.training_runs import Runs
from cutline.services.ingest.uploads import Upload, submit_upload
from cutline.services.jobs.submit import submit_caption, submit_training
from cutline.services.library.workspace import Workspace
from cutline.services.review.sheet_navigation import event_with

Text = Annotated[str, Field(max_length=MAX_NAME)]
Texts = Annotated[list[Text], Field(max_length=100)]
_READING = {"collection", "date_order", "century"}


class Wording(Request):
    """With the limits that hold for what comes over the network."""

    include: Texts = Field([])
    exclude: Texts = Field([])
    model: Text | None = Field(None, description="The name of one of the library's training runs.")


class CaptionOrder(Wording):
    event_id: Text | None = Field(None, description="Only this event's photos.")


class UploadOrder(Wording):
    caption: bool = Field(True, description="Draft captions too. The batch's facts apply only then.")
    collection: Text | None = None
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


class TrainingOrder(BaseModel):
    """It trains on the library's own captions and graph."""

    kind: Literal["embeddings", "template", "masked"]
    epochs: int | None = None
    name: Text | None = None


def order_upload(workspace: Workspace, files: Sequence[Upload], order: UploadOrder) -> int:
    options = _options(workspace, order, "caption")
    wanted = {name: value for name, value in options.items() if order.caption or name in _READING}
    return submit_upload(workspace, files, order.caption, wanted)


def order_captions(workspace: Workspace, order: CaptionOrder) -> int:
    options, database = _options(workspace, order, "event_id"), workspace.database
    if order.event_id:
        states = select(database, EVERYTHING, posts_of(database, event_with(database, order.event_id)))
        if not (only := [key for key, state in states.items() if state in LACKING]):
            raise CutlineError("Every photo of this event has a caption.")
        options["only"] = only
    return submit_caption(workspace, (), None, options, unsaid)


def order_training(workspace: Workspace, order: TrainingOrder) -> int:
    name = None if order.kind == "embeddings" else order.name
    return submit_training(workspace, order.kind, None, {"epochs": order.epochs, "name": name})


def methods(workspace: Workspace) -> list[str]:
    """Those that the library has the models for."""
    runs = Runs(workspace.folder.path)
    return ["auto", *["paper"] * bool(runs.latest("template")), *["masked"] * bool(runs.latest("masked"))]


def _options(workspace: Workspace, order: Wording, own: str) -> dict[str, Any]:
    if order.model and order.model not in {run.name for run in Runs(workspace.folder.path).all()}:
        raise CutlineError(f"The library has no run named {order.model!r}.")
    return {name: value for name, value in order if name != own and value not in (None, "", [])}
