"""What the library keeps of a shoot beside its photos. A shoot is one collection."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from cutline.core.caption_request import MethodName
from cutline.core.dates import DateOrder
from cutline.core.errors import Problem
from cutline.core.settings import Style

MAX_NAME = 1_000
Text = Annotated[str, Field(max_length=MAX_NAME)]
Texts = Annotated[list[Text], Field(max_length=100)]
# What an uploaded file is taken for. `corrections` is Cutline's own table, and `records` a service's export.
Role = Literal["photo", "sidecar", "table", "corrections", "roster", "records", "unread"]
# The details that are stored with each photo, as its batch.
FACTS = ("event", "venue", "city", "teams", "credit", "tags", "taken", "template")


class Details(BaseModel):
    """The details that people have given for a shoot. An empty fact removes that fact from its photos."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    event: Text | None = None
    venue: Text | None = None
    city: Text | None = None
    teams: Texts | None = Field(
        default=None, description='The two sides of a match, or one "Otters v Rovers".'
    )
    credit: Text | None = None
    tags: Texts | None = Field(default=None, description="Keywords for the photos that have none.")
    taken: Text | None = Field(default=None, description="The date of the photos that have none.")
    template: Text | None = None
    include: Texts = Field(default=[], description="What every draft of the shoot says.")
    exclude: Texts = Field(default=[], description="What no draft of the shoot says.")
    style: Style | None = None
    method: MethodName = "auto"
    vision: bool = True
    date_order: DateOrder | None = None
    century: int | None = None


class FileChoice(BaseModel):
    """A user's choice of how one uploaded file is read."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    role: Literal["table", "roster", "unread"] | None = Field(
        default=None, description="By default it is guessed."
    )
    columns: dict[Text, Text] = Field(
        default={}, description="The heading of each field. An empty one reads none."
    )
    team: Text | None = Field(default=None, description="The team of a roster's rows that name none.")


class Upload(BaseModel):
    """Files that were uploaded together. They have a folder of their own, and are never replaced."""

    model_config = ConfigDict(frozen=True)

    folder: str
    left_out: tuple[Problem, ...] = ()  # What was not kept.
    sketches: dict[str, tuple[str, ...]] = {}  # Hashes of some rows of each table, to know its next version.
    is_new: bool = True  # It has not been read into the library yet.


class ShootRecord(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    collection: str
    name: str
    details: Details = Details()
    uploads: tuple[Upload, ...] = ()  # The oldest first.
    choices: dict[str, FileChoice] = {}  # By the file's path below the library's uploads.
    changed: bool = False  # Its details or choices, since it was last drafted.
    touched: float = 0

    def but(self, **fields: object) -> "ShootRecord":
        return self.model_copy(update=fields)
