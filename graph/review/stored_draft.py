"""A draft as the graph keeps it: the public row, and the evidence that lets an editor question it.

Only the fields that are read again are declared. The rest of the row is carried along as it is.
"""

import json
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from cutline.core.boxes import Sign
from cutline.core.caption_request import Request
from cutline.core.records import ReviewLevel

CONFIDENT = 2  # A draft that needs no review is at least this sure.
_FLOORS: dict[ReviewLevel, int] = {"doubtful": -1, "check": 0, "ready": CONFIDENT}
# The `sureness` of each level is from the first number up to the second.
SURENESS: dict[ReviewLevel, tuple[float, float]] = {
    "doubtful": (-2, -0.1),
    "check": (-0.1, 1.5),
    "ready": (1.5, 4),
}
_COUNTED_REASONS = 9  # Each is a thousandth, so that together they never outweigh a step of confidence.


class _StoredPart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


class StoredSource(_StoredPart):
    author: str | None


class StoredName(_StoredPart):
    text: str
    type: str
    confidence: float
    sources: tuple[StoredSource, ...]


class StoredClaim(_StoredPart):
    part: str
    text: str


class StoredThing(_StoredPart):
    text: str
    weight: float


class StoredSighting(_StoredPart):
    kind: Sign
    text: str
    box: tuple[float, float, float, float]
    photos: tuple[str, ...] = ()


class WeighedName(_StoredPart):
    """An entity that a draft names or has passed over. `evidence` holds posts' keys."""

    name: str
    type: str
    confidence: float
    entity: str | None = None
    kind: str | None = None
    note: str | None = None
    evidence: tuple[str, ...] = ()
    seen: tuple[StoredSighting, ...] = ()


class StoredReply(_StoredPart):
    """A chosen model's reply that has passed the checker. `basis` is a hash of the photo's own facts."""

    writer: str
    basis: str
    text: str


class StoredDraft(_StoredPart):
    caption: str | None
    method: str
    needs_review: bool
    reason: str | None = None  # As the row gives it. A single reason may hold a semicolon, so never split it.
    reasons: tuple[str, ...] = ()
    review: ReviewLevel = "check"
    confidence: float | None = None
    template: str | None = None
    alt_text: str | None = None
    background: str | None = None
    alternatives: tuple[str, ...] = ()
    wordings: tuple[str, ...] = ()  # A key for the caption's action, and for each alternative's.
    names: tuple[StoredName, ...] = ()
    claims: tuple[StoredClaim, ...] = ()
    shortlist: tuple[str, ...] = ()
    entities: tuple[StoredThing, ...] = ()
    people: tuple[str, ...] = ()
    cast: tuple[WeighedName, ...] = ()  # In the order of `names`.
    rivals: tuple[WeighedName, ...] = ()
    borrowed: str | None = None  # The post that gave its action or subject.
    leans: tuple[str, ...] = ()  # The posts behind its claims, and the decided captions in its context.
    rests: tuple[tuple[str, ...], ...] = ()  # Each holds those that are the only ground for a name or claim.
    reply: StoredReply | None = None
    writer: str | None = None
    tokens: int = 0
    made: str | None = None  # When, in UTC.
    request: Request = Request(vision=False)

    @classmethod
    def parse(cls, stored: str) -> Self:
        return cls.model_validate(json.loads(stored))

    def to_json(self) -> str:
        return json.dumps(self.model_dump(exclude_unset=True))

    @property
    def sureness(self) -> float:
        """The sort key for review: by level, then by confidence, and then with more reasons first."""
        sure = round(_FLOORS[self.review] + 0.99 * (self.confidence or 0), 2)
        return round(sure - min(len(self.reasons), _COUNTED_REASONS) / 1000, 3)
