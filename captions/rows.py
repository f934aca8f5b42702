"""The public rows that the captioner returns."""

from dataclasses import asdict, dataclass
from typing import Any

from cutline.core.boxes import Sign
from cutline.core.records import ReviewLevel
from cutline.models.descriptions import VisualEntity


@dataclass(frozen=True)
class Evidence:
    """A post that supports a name, with its author and its URL where they are known."""

    id: str
    author: str | None
    url: str | None


@dataclass(frozen=True)
class Seen:
    """Where the picture shows a name. `photos` holds the ids of those that it was learned from.

    `box` is left, top, right and bottom, as shares of the upright picture's width and height.
    """

    kind: Sign
    text: str
    box: tuple[float, float, float, float]
    photos: tuple[str, ...] = ()


@dataclass(frozen=True)
class Name:
    """A name in a caption. `evidence` holds the ids of `sources`; `witnesses` counts their authors."""

    text: str
    type: str
    confidence: float
    evidence: tuple[str, ...]
    sources: tuple[Evidence, ...]
    witnesses: int
    seen: tuple[Seen, ...] = ()


@dataclass(frozen=True)
class Claim:
    """One thing that a caption says. `evidence` holds the ids of the posts that support it."""

    part: str
    text: str
    confidence: float
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class Caption:
    """One photo's draft. With nothing to go on, `caption` is None and `reason` says what would help."""

    id: str
    image: str | None
    caption: str | None
    template: str | None
    method: str
    needs_review: bool
    reason: str | None
    names: tuple[Name, ...] = ()
    shortlist: tuple[str, ...] = ()
    alt_text: str | None = None
    entities: tuple[VisualEntity, ...] = ()  # The masked model's, heaviest first.
    key: str = ""  # Unlike the id, it is unique in the library.
    review: ReviewLevel = "check"
    confidence: float | None = None  # That the whole caption is true.
    claims: tuple[Claim, ...] = ()
    alternatives: tuple[str, ...] = ()
    background: str | None = None
    writer: str | None = None  # The chosen model that wrote it.
    tokens: int = 0  # That the chosen model read and wrote for it in this run.

    def __post_init__(self) -> None:
        if not self.needs_review:  # A row that an earlier release has stored has no level.
            object.__setattr__(self, "review", "ready")

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
