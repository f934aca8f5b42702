"""What a trained model says of a photo."""

from dataclasses import dataclass
from typing import Literal

Target = Literal["raw", "compressed", "coarse", "fine"]  # What a template model learns to write.


@dataclass(frozen=True)
class VisualEntity:
    """A thing that the classifier sees: how likely it is to be mentioned, and its weight in the mask."""

    text: str
    probability: float
    weight: float


@dataclass(frozen=True)
class Description:
    """`attention` has a row for each of `words`, and a column for each of `entities`, or each region.

    `likelihood` is the words' mean probability. `constrained` says that the mask alone did not obey.
    """

    text: str
    words: tuple[str, ...]
    entities: tuple[VisualEntity, ...]
    attention: tuple[tuple[float, ...], ...]
    likelihood: float
    constrained: bool
