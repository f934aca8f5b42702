"""The brief: all that a writer may know of a photo, as plain values."""

from dataclasses import dataclass
from typing import Literal

from cutline.captions.facts import Fact, Part, Subject
from cutline.captions.gather.style import HouseStyle
from cutline.captions.styles.style import CaptionStyle
from cutline.core.dates import Taken
from cutline.core.records import Entity

# A "group" is keyworded on a whole batch, so it may be named whole and never in part. A "candidate" is a
# person who has not been accepted. What is "possible" is no person, and may be named by a writer who sees it.
Status = Literal["accepted", "group", "candidate", "possible", "barred"]


@dataclass(frozen=True)
class Action:
    """A subject with what it does. `key` keeps an editor's choice of it valid when the names change."""

    subject: Subject
    fact: Fact
    key: str
    is_likely: bool


@dataclass(frozen=True)
class BriefName:
    """A name and its status. `introduction` is a person as the desk writes them. `teams` has entity ids."""

    entity: Entity
    status: Status
    part: Part
    probability: float
    own: bool  # The photo's own record has it.
    evidence: tuple[str, ...] = ()
    required: bool = False
    introduction: str | None = None
    number: str | None = None
    teams: tuple[str, ...] = ()


@dataclass(frozen=True)
class CloseCaption:
    """A neighbour's caption, with how far `apart` in time it is and the pictures' `similarity` (0 to 1)."""

    text: str
    apart: str
    similarity: float | None


@dataclass(frozen=True)
class Template:
    """A whole sentence with this photo's names and date in its slots. `slots` shows it without them."""

    fact: Fact
    slots: str
    is_users: bool  # The desk gave it, so it binds every writer. Otherwise it is a burst's or a stamp's.
    doubts: tuple[str, ...] = ()
    action: tuple[int, int] | None = None  # Where the words of its action are, or are still to go.
    action_key: str | None = None  # That of the action which fills it.
    action_fact: Fact | None = None


@dataclass(frozen=True)
class Brief:
    names: tuple[BriefName, ...]
    style: HouseStyle
    preset: CaptionStyle
    taken: Taken | None = None  # None where the date is unknown or probably wrong.
    date: Fact | None = None
    keywords: tuple[str, ...] = ()
    title: str | None = None
    rows: tuple[tuple[str, ...], ...] = ()  # The people from the front and the left, where all are placed.
    excluded: tuple[str, ...] = ()
    close_captions: tuple[CloseCaption, ...] = ()
    templates: tuple[Template, ...] = ()  # The best first. They differ only in the action.
    has_picture: bool = False
    subject: Subject | None = None
    actions: tuple[Action, ...] = ()  # The likeliest first.
    setting: tuple[Fact, ...] = ()  # The occasion, and the places from the narrowest.
    opponent: Fact | None = None
    circumstance: Fact | None = None
    label: Fact | None = None  # Keyworded names that nothing gives a preposition.

    @property
    def template(self) -> Template | None:
        return next(iter(self.templates), None)
