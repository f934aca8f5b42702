"""A sighting is the evidence of a face, a number or a text in a picture for one name."""

from dataclasses import dataclass

from cutline.captions.graph_reader import LinkedPost
from cutline.core.boxes import Box, Sign
from cutline.core.records import Entity, Member
from cutline.models.detection.detections import DetectedPerson, Face, TextLine

COMPANY = "company"  # For somebody who is not seen, but always with those who are.
SIGNS: frozenset[str] = frozenset({"number", "text", "face", COMPANY})  # What Cutline finds by itself.


@dataclass(frozen=True)
class PictureEvidence:
    """A sighting of one name. `chance` rests on the picture alone, and `doubt` says why it is no higher."""

    entity: Entity
    sign: Sign
    box: Box
    chance: float
    words: str  # For the editor: "number 9 read here".
    doubt: str | None = None
    figure: DetectedPerson | None = None
    member: Member | None = None
    like: tuple[LinkedPost, ...] = ()  # The photos that it was learned from.

    @property
    def reason(self) -> str:
        """Why an editor should look."""
        if self.sign == "face":
            return f"a face is only somewhat like that of {self.entity.name}"
        read = self.words.partition(" read here")[0]
        return f"{read} was read in the picture" + (f", but {self.doubt}" if self.doubt else "")


@dataclass(frozen=True)
class PictureReading:
    """All that was detected in one picture. `strangers` are known people whom no main face resembles."""

    sightings: tuple[PictureEvidence, ...] = ()
    lines: tuple[TextLine, ...] = ()
    figures: tuple[DetectedPerson, ...] = ()
    faces: tuple[Face, ...] = ()
    strangers: frozenset[str] = frozenset()


UNREAD = PictureReading()
