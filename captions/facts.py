"""A fact that a caption may state, with its probability and its evidence."""

from dataclasses import dataclass
from typing import Literal

Part = Literal["who", "subject", "action", "occasion", "where", "when", "wording"]
# What a fact rests on. "own" is the photo's record, "keyword" a caption's way of writing a keyword, "picture"
# the built-in vision models, "model" a trained model, and "writer" the model that the user has chosen.
Ground = Literal["own", "burst", "stamp", "keyword", "captions", "picture", "model", "writer"]


@dataclass(frozen=True)
class Fact:
    """Words that a caption may print as they are. `evidence` holds the keys of the supporting posts."""

    part: Part
    text: str
    probability: float
    ground: Ground
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True)
class Subject:
    fact: Fact
    plural: bool = False
    framing: str | None = None  # The sort of picture, by a keyword: "an aerial view".
