"""Captioned photos to train a model on, or to score one against."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cutline.core.spelling import digest

Split = Literal["train", "val", "test"]

_HELD_OUT = 10  # One photo in this many,
_MOST_HELD_OUT = 5_000  # up to the size of Karpathy's validation split.


@dataclass(frozen=True, slots=True)
class Example:
    """A photo and its captions. `image` may be None. `id` is the data set's own, which region files use."""

    id: str
    image: str | None
    captions: tuple[str, ...]
    split: Split | None = None


def with_splits(examples: Sequence[Example]) -> list[Example]:
    """Assign rows with no split to training. If none is for validation, hold out a fixed tenth.

    Photos that share a caption stay in one split, or validation would reward memorising it.
    """
    held: set[str] = set()
    if not any(example.split == "val" for example in examples):
        stories = sorted({one.captions[0] for one in examples if one.split != "test"}, key=digest)
        held = set(stories[: min(len(stories) // _HELD_OUT, _MOST_HELD_OUT)])
    return [
        replace(one, split="val" if one.split != "test" and one.captions[0] in held else one.split or "train")
        for one in examples
    ]
