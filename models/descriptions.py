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
    """A generated sentence. `attention` has a row for each word, and a column for each entity or region.

    `likelihood` is the words' mean probability. `constrained` says that the mask alone was not enough.
    """

    text: str
    words: tuple[str, ...]
    entities: tuple[VisualEntity, ...]
    attention: tuple[tuple[float, ...], ...]
    likelihood: float
    constrained: bool
