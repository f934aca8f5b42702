"""What the API takes and gives. The OpenAPI document is made from these."""

import re
from dataclasses import dataclass
from typing import Any, get_args, get_origin

from flask import request
from flask_openapi3 import FileStorage
from pydantic import BaseModel, ConfigDict, Field, model_validator

from cutline.captions.completion.people import PersonOffer
from cutline.captions.rows import Caption
from cutline.captions.text.finishing import ALT_TEXT_LENGTH
from cutline.core.errors import Problem
from cutline.core.records import Kind, ReviewLevel
from cutline.core.spelling import squash
from cutline.graph.names.entity_lookup import ListedEntity
from cutline.graph.review.contact_sheet import EventProgress, Order, Show
from cutline.graph.review.post_cards import Card
from cutline.ingest.formats.choose_reader import MAX_TEXT
from cutline.services.entities.entity_profiles import EntityProfile
from cutline.services.forget.report import ForgetReport
from cutline.services.ingest.job_requests import Text, Texts, UploadRequest
from cutline.services.jobs.job_status import Job
from cutline.services.review.photo_details import Photo
from cutline.services.review.undo import Undone

_WORDS = re.compile(r"caption|cutline|description|text|word|^alt$")


class Failure(BaseModel):
    error: str


class ByRef(BaseModel):
    ref: str


class ById(BaseModel):
    id: str


class ByNumber(BaseModel):
    number: int


class PageQuery(BaseModel):
    skip: int = Field(default=0, ge=0, le=10**9)
    limit: int = Field(default=50, ge=1, le=500)


class CaptionQuery(PageQuery):
    event: Text | None = Field(None, description="An event's id.")
    q: Text = Field("", description="A part of a photo's id, title or caption.")
    show: Show = "all"
    shoot: Text | None = Field(None, description="A shoot's id or collection.")
    level: ReviewLevel | None = Field(None, description="Only the drafts of this review level.")
    order: Order = Field(
        "doubtful", description="Which come first: doubtful drafts, ready ones, or the earliest."
    )


class EventQuery(PageQuery):
    q: Text = ""
    pending: bool = Field(False, description="Only events with drafts to review.")


class EntityQuery(PageQuery):
    q: Text = ""
    kind: Kind | None = None


class VersionedRequest(BaseModel):
    version: Text = Field(description="As it was read. If the caption has changed since, the answer is 409.")


class UndoRequest(VersionedRequest):
    alone: bool = Field(
        False, description="Leave its burst, and the acceptances that rest on it, as they are."
    )
    dry_run: bool = Field(False, description="Say what would be undone, and change nothing.")


class RestoreRequest(VersionedRequest):
    number: int = Field(description="The `number` of a line of the photo's `history`.")


class DecisionRequest(VersionedRequest):
    model_config = ConfigDict(extra="allow")

    text: str | None = Field(None, max_length=MAX_TEXT, description="Leave it out to accept the draft.")
    alt_text: str | None = Field(None, max_length=ALT_TEXT_LENGTH)
    frames: Texts = Field([], description="The refs of frames of its burst that get the same caption.")

    def losing(self, photo: Photo) -> str | None:
        """An unknown field that holds new words for the caption. A photo sent back as it came has none."""
        known = (self.text, self.alt_text, photo.caption, photo.alt_text)
        return next(
            (
                name
                for name, value in (self.model_extra or {}).items()
                if _WORDS.search(squash(name)) and value and value not in known
            ),
            None,
        )


class CompletionRequest(BaseModel):
    typed: str = Field(max_length=MAX_TEXT, description="The caption up to the caret.")
    following: str = Field("", max_length=MAX_TEXT, description="The caption after the caret.")
    fresh: bool = Field(True, description="If false, what was gathered up to 30 seconds ago may serve.")


class Completions(BaseModel):
    completions: list[str]
    people: list[PersonOffer]


class Neighbour(BaseModel):
    text: str
    people: list[str]
    doubts: list[list[int]] = Field(description="Where the words that may not hold start and end.")
    source: str = Field(description="The id of the photo whose caption it was.")


class SceneQuery(PageQuery):
    event: Text | None = Field(None, description="An event's id.")
    shoot: Text | None = Field(None, description="A shoot's id or collection.")


class Scenes(BaseModel):
    scenes: list[list[str]] = Field(
        description="The refs of each scene's photos, the one to caption first ahead."
    )


class RedraftRequest(BaseModel):
    include: Texts = []
    exclude: Texts = []
    reset: bool = Field(False, description="First drop what was included and excluded before.")
    alternative: int | None = Field(None, ge=1, description="Take this one of its `alternatives`, from 1.")


class WaitOption(BaseModel):
    wait: bool = Field(True, description="With false, the work becomes a job, and the answer is that job.")


class MergeRequest(BaseModel):
    into: Text = Field(description="The id of the entity that keeps its name and type.")


class SplitRequest(BaseModel):
    aliases: Texts = Field(description="The keys of the spellings that become an entity of their own.")


class NamesakeRequest(BaseModel):
    photos: Texts = Field(description="The `ref` of each photo that shows the other person.")
    into: str | None = Field(None, description="The id of a namesake. By default a new one is made.")


class RetypeRequest(BaseModel):
    kind: Kind
    fine: Text = ""


class ForgetOptions(BaseModel):
    dry_run: bool = Field(False, description="Report what would go and what is doubtful, and change nothing.")
    doubtful: bool = Field(False, description="Also remove every doubtful mention.")


class ForgetRequest(ForgetOptions):
    name: Text = Field(description="The person's full name, or their entity's id.")
    mentions: list[Text] = Field([], description="The ids of the doubtful mentions to remove too.")
    also: Texts = Field([], description="Other names of the same person.")


def _is_list(annotation: object) -> bool:
    return get_origin(annotation) is list or any(map(_is_list, get_args(annotation)))


class WithFiles(BaseModel):
    files: list[FileStorage]

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """flask-openapi3 has read each value as JSON, which makes a number of the keyword 7."""
        return fields | {
            name: values if _is_list(cls.model_fields[name].annotation) else values[0]
            for name, values in request.form.lists()
            if name in cls.model_fields
        }


class UploadForm(UploadRequest, WithFiles):
    pass


class Cards(BaseModel):
    captions: list[Card]


class OnePhoto(BaseModel):
    photo: Photo


class UndoResponse(OnePhoto):
    undone: Undone


class Events(BaseModel):
    events: list[EventProgress]


class Entities(BaseModel):
    entities: list[ListedEntity]


class OneEntity(BaseModel):
    entity: EntityProfile


class ForgetResponse(BaseModel):
    forgotten: ForgetReport


class Jobs(BaseModel):
    jobs: list[Job]


class OneJob(BaseModel):
    job: Job
    messages: list[str]
    failures: list[Problem]


@dataclass(frozen=True, kw_only=True)
class Row(Caption):
    ref: str


class Rows(BaseModel):
    captions: list[Row]
