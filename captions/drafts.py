"""The draft that a writer returns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cutline.captions.facts import Fact
from cutline.captions.text.replacements import replaced, replaced_in_phrase
from cutline.captions.text.sentence import Sentence
from cutline.graph.review.edit_history import Replacement

Origin = Literal["batch", "neighbour", "model", "scene", "plain", "writer"]

NO_SETTING = "it says neither where nor on what occasion"
NO_ACTION, WHOLE_SENTENCE = "none", "whole"  # The wordings that have no action's key.
_JOINT = ("where", "occasion", "subject")


@dataclass(frozen=True)
class Draft:
    """A drafted caption with its claims. Its names and date are marked only once it passes the checker."""

    origin: Origin
    sentence: Sentence
    alt_text: str
    claims: tuple[Fact, ...]
    wording: str = WHOLE_SENTENCE
    template: str | None = None  # The sentence with slots, where it was made from one.
    doubts: tuple[str, ...] = ()  # What needs an editor, however true the claims are.

    @property
    def chance(self) -> float:
        """The probability that all claims hold. Places, occasions and subjects count by their weakest."""
        joint = [[one.probability for one in self.claims if one.part == part] for part in _JOINT]
        single = (one.probability for one in self.claims if one.part not in _JOINT)
        return math.prod(single) * math.prod(min(found, default=1.0) for found in joint)

    def with_replacements(self, replacements: Sequence[Replacement]) -> "Draft":
        """Apply an editor's replacements. A reworded setting is certain, and a deleted claim is dropped."""
        claims = []
        for one in self.claims:
            text = replaced_in_phrase(Sentence(one.text), replacements).text
            is_worded = text != one.text and one.part in ("where", "occasion")
            claims += [Fact(one.part, text, 1.0, "own") if is_worded else replace(one, text=text)] * bool(
                text
            )
        alt_text = replaced(Sentence(self.alt_text), replacements).text
        return replace(
            self, sentence=replaced(self.sentence, replacements), alt_text=alt_text, claims=tuple(claims)
        )

    @property
    def source(self) -> str | None:
        """The key of the post whose caption gave its action or its sentence."""
        borrowed = (one.evidence for one in self.claims if one.part in ("action", "wording"))
        return next((found[0] for found in borrowed if found), None)
