"""A photo's candidates, each with its probability and whether it may be named."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.captions.gather.candidates import Candidate
from cutline.captions.gather.picture_evidence import SIGNS, PictureEvidence
from cutline.core.records import Entity
from cutline.graph.review.edit_history import Replacement

STATED = 0.99  # What the desk states, or a roster derives from a tag, is not estimated.
# Of the keywords that a caption would leave out, the share taken to be wrong for the photo.
_UNSAID_PERSON, _UNSAID_OTHER = 0.5, 0.2
PLACES = ("venue", "City", "Region", "Country")  # From the narrowest to the widest.
USES = {"Facility": "venue", "Event": "event", "City": "City", "Region": "Region", "Country": "Country"}
USES |= dict.fromkeys(("Town", "Village", "Settlement"), "City")


@dataclass(frozen=True)
class Scored:
    candidate: Candidate
    probability: float
    threshold: float
    barred: str | None = None  # Why it may not be named, however likely it is.
    required: bool = False
    role: str | None = None
    teams: tuple[str, ...] = ()  # Entity ids, or the keys of names that the library has not seen.
    number: str | None = None  # On the roster.
    near: bool = True  # False for a name that only other weeks' captions have.
    field_type: str | None = None  # That of the photo's field which holds it.
    typed: bool = False  # A person has said what its keyword means.
    role_is_ruled: bool = False  # An editor has given it, and no caption's words replace it.
    listed: bool = False  # A roster has this person.
    phrase: str | None = None  # The desk's own words for them, from a code replacement.
    seen: tuple[PictureEvidence, ...] = ()  # Where the picture shows it.
    absent: bool = False  # The picture's faces are other people's. The occasion may still name this one.
    within: str | None = None  # The place that the captions say it lies in.

    @property
    def entity(self) -> Entity:
        return self.candidate.entity

    @property
    def use(self) -> str:
        """One of PLACES, "event" or "thing". A heavenly body is shown, and is seldom where the camera was."""
        fine = self.field_type or self.entity.fine
        placed = self.entity.kind == "Location" and fine not in (None, "HeavenlyBody")
        return USES.get(fine or "", "venue" if placed else "thing")

    @property
    def accepted(self) -> bool:
        return not self.barred and (self.required or self.probability >= self.threshold)

    @property
    def is_stated(self) -> bool:
        """Whether a field, an option or an include has put it there."""
        return self.accepted and (self.required or bool(self.candidate.own & {"field", "path"}))

    @property
    def confidence(self) -> float:
        """The probability, raised to that of a stated name if somebody has asked for this one."""
        return max(self.probability, STATED) if self.required else self.probability

    @property
    def chance_correct(self) -> float:
        """The chance that it belongs to the photo. A keyword often does, though a caption omits it."""
        if self.required:
            return self.confidence
        own = self.candidate.own and not self.is_read
        wrong = (_UNSAID_PERSON if self.is_person else _UNSAID_OTHER) if own else 1.0
        return 1 - wrong * (1 - self.probability)

    @property
    def is_read(self) -> bool:
        """Whether it is the photo's own by a number, a text or a face alone."""
        return bool(self.candidate.own) and self.candidate.own <= SIGNS and not self.required

    @property
    def is_person(self) -> bool:
        return self.entity.kind == "Person"


@dataclass(frozen=True)
class Names:
    """All candidates by entity id, likeliest first."""

    scored: dict[str, Scored]
    shortlist: tuple[str, ...] = ()  # People tagged on a whole batch, or who share a shirt number.
    shown_singly: bool = False  # The most alike photo with those tags names only some of them.
    notes: tuple[str, ...] = ()
    sides: tuple[str, ...] = ()  # The two teams, at a match.
    order: tuple[str, ...] = ()  # In which the picture shows its people, or else their codes were typed.
    rows: tuple[tuple[str, ...], ...] = ()  # From the front and the left, where every main face is placed.

    def admits(self, entity: str) -> bool:
        return entity in self.scored and self.scored[entity].accepted

    def respelled(self, replacements: Sequence[Replacement]) -> "Names":
        new = {one.old: one.new for one in replacements if one.new}
        scored = {
            key: replace(
                one, candidate=replace(one.candidate, entity=replace(one.entity, name=new[one.entity.name]))
            )
            for key, one in self.scored.items()
            if one.entity.name in new
        }
        return replace(self, scored=self.scored | scored)

    def in_order_of(self, listed: Sequence[str]) -> "Names":
        """The names with people in the order in which an editor read them, unless they already have one."""
        ids = {one.entity.name: key for key, one in self.scored.items() if one.is_person}
        return self if self.order else replace(self, order=tuple(ids[one] for one in listed if one in ids))

    @property
    def cast(self) -> list[Scored]:
        """The photo's own people in order, except those on a shortlist whom it may not show."""
        people = [
            one
            for one in self.accepted
            if one.is_person
            and (
                one.required
                or (one.candidate.own and not (self.shown_singly and one.entity.id in self.shortlist))
            )
        ]
        places = {one: at for at, one in enumerate(self.order)}
        return sorted(people, key=lambda one: places.get(one.entity.id, len(places)))

    @property
    def accepted(self) -> list[Scored]:
        return [one for one in self.scored.values() if one.accepted]
