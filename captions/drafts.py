"""A draft, and the claims that it makes."""

import math
from dataclasses import dataclass
from typing import Literal

from cutline.captions.archive import Record
from cutline.captions.text.sentence import Sentence

ClaimPart = Literal["who", "subject", "action", "occasion", "where", "viewpoint", "when", "wording"]
# What a claim rests on. "own" is the photo's record, and "keyword" a caption's way of writing a keyword.
Ground = Literal["own", "burst", "stamp", "keyword", "shoot", "picture", "captions", "scene", "model"]
Origin = Literal["batch", "neighbour", "model", "scene", "plain"]

_JOINT = ("where", "occasion")


@dataclass(frozen=True)
class DraftClaim:
    part: ClaimPart
    sentence: Sentence
    chance: float
    ground: Ground
    evidence: tuple[Record, ...] = ()  # None is needed for what the photo's own record says.


@dataclass(frozen=True)
class Draft:
    """The sentence holds a stand-in for the date. `source` is the caption that gave its action or subject."""

    origin: Origin
    sentence: Sentence
    claims: tuple[DraftClaim, ...]
    template: Sentence
    source: Record | None = None
    seen: Sentence | None = None  # What the picture shows, where that is less than the sentence.
    doubts: tuple[str, ...] = ()  # What needs an editor, however true the claims are.

    @property
    def chance(self) -> float:
        """Places lie in one another, and stand or fall together. So do the parts of an occasion."""
        joint = [[one.chance for one in self.claims if one.part == part] for part in _JOINT]
        single = (one.chance for one in self.claims if one.part not in _JOINT)
        return math.prod(single) * math.prod(min(found, default=1.0) for found in joint)

    @property
    def is_dated(self) -> bool:
        return any(claim.part == "when" for claim in self.claims)
