"""What a writer gives back."""

import math
from dataclasses import dataclass
from typing import Literal

from cutline.captions.brief.record import Fact
from cutline.captions.text.sentence import Sentence

Origin = Literal["batch", "neighbour", "model", "scene", "plain", "writer"]

NO_SETTING = "it says neither where nor on what occasion"
NO_ACTION, WHOLE_SENTENCE = "none", "whole"  # The wordings that have no action's key.
_JOINT = ("where", "occasion", "subject")


@dataclass(frozen=True)
class Draft:
    """The sentence has marks on its names and its date only once it has passed the checker."""

    origin: Origin
    sentence: Sentence
    alt_text: str
    claims: tuple[Fact, ...]
    wording: str = WHOLE_SENTENCE
    template: str | None = None  # The sentence with slots, where it was made from one.
    doubts: tuple[str, ...] = ()  # What needs an editor, however true the claims are.

    @property
    def chance(self) -> float:
        """Places lie in one another, and stand or fall together. So do the parts of an occasion."""
        joint = [[one.probability for one in self.claims if one.part == part] for part in _JOINT]
        single = (one.probability for one in self.claims if one.part not in _JOINT)
        return math.prod(single) * math.prod(min(found, default=1.0) for found in joint)

    @property
    def source(self) -> str | None:
        """The key of the post whose caption gave its action or its sentence."""
        borrowed = (one.evidence for one in self.claims if one.part in ("action", "wording"))
        return next((found[0] for found in borrowed if found), None)
