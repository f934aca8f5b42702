"""A photo's candidates, each with its probability and whether it may be named."""

from dataclasses import dataclass, field

from cutline.captions.candidates import Candidate
from cutline.core.records import Entity

STATED = 0.99  # What the desk states, or a roster derives from a tag, is not estimated.


@dataclass(frozen=True)
class Scored:
    candidate: Candidate
    probability: float
    threshold: float
    barred: str | None = None  # Why it may not be named, however likely it is.
    required: bool = False
    role: str | None = None
    teams: tuple[str, ...] = ()  # Entity ids, or the keys of names that the library has not seen.

    @property
    def entity(self) -> Entity:
        return self.candidate.entity

    @property
    def accepted(self) -> bool:
        return not self.barred and (self.required or self.probability >= self.threshold)

    @property
    def is_person(self) -> bool:
        return self.entity.kind == "Person"


@dataclass(frozen=True)
class Names:
    """All candidates by entity id, likeliest first."""

    scored: dict[str, Scored]
    shortlist: tuple[str, ...] = ()  # People tagged on a whole batch, or who share a shirt number.
    shown_singly: bool = False  # The most alike photo with those tags names only some of them.
    notes: tuple[str, ...] = field(default=())

    @property
    def accepted(self) -> list[Scored]:
        return [one for one in self.scored.values() if one.accepted]
