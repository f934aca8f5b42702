"""What editors have done with a post: their choices, its steps for undoing, and its history."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from pydantic import TypeAdapter

from cutline.core.boxes import Sign
from cutline.core.records import Decision, State
from cutline.graph.database import Database, Row
from cutline.graph.review.stale_drafts import CORRECTION

FieldName = Literal["alt_text", "transcription"]
Change = Literal["original", "drafted", "accepted", "edited", "restored", "undone", "retracted"]


@dataclass(frozen=True)
class UndoStep:
    """One decision. `frames` are the keys of all the posts that it was made for."""

    editor: str
    before: Decision | None
    after: Decision
    frames: tuple[str, ...]


@dataclass(frozen=True)
class HistoryEntry:
    """One line of a post's history, with the caption that it left. `when` is in UTC."""

    change: Change
    caption: Decision | None
    editor: str | None = None
    when: str | None = None
    in_bulk: bool | None = None  # Accepted with others, and perhaps unread. None if that is not recorded.


@dataclass(frozen=True)
class FieldEntry:
    """One version of a post's alt text or transcription. `by` is a draft's writer, or else the editor."""

    field: FieldName
    state: State
    text: str
    by: str | None = None
    when: str | None = None
    in_bulk: bool | None = None


@dataclass(frozen=True)
class BoxLabel:
    """The name that an editor has given to a face or a number in a picture."""

    name: str
    kind: Sign
    box: tuple[float, float, float, float]


@dataclass(frozen=True)
class Replacement:
    """Words to change in a draft, as an editor changed them in the photo with the ref `source`."""

    old: str
    new: str
    source: str


@dataclass(frozen=True)
class Review:
    """A post's review state. Later drafts obey `include`, `exclude`, `wording` and `replacements`.

    `listed` is the order in which the names stood when one was first switched. `event_name` is what an
    editor calls the post's event. `followers` are the refs of the drafts that took over its edit.
    """

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    steps: tuple[UndoStep, ...] = ()
    history: tuple[HistoryEntry, ...] = ()
    wording: str | None = None
    listed: tuple[str, ...] = ()
    namings: tuple[BoxLabel, ...] = ()
    event_name: str | None = None
    replacements: tuple[Replacement, ...] = ()
    followers: tuple[str, ...] = ()
    fields: tuple[FieldEntry, ...] = ()

    def entries(self, field: FieldName) -> list[FieldEntry]:
        return [one for one in self.fields if one.field == field]

    def latest(self, field: FieldName) -> FieldEntry | None:
        return next(reversed(self.entries(field)), None)

    @property
    def transcription(self) -> str:
        """What an editor has confirmed to be written on the print."""
        return one.text if (one := self.latest("transcription")) and one.state != "draft" else ""

    @property
    def steers(self) -> bool:
        return bool(self.include or self.exclude or self.wording or self.replacements or self.transcription)


_REVIEW = TypeAdapter(Review)


def parse_review(stored: str | None) -> Review:
    return _REVIEW.validate_json(stored) if stored else Review()


def read_reviews(database: Database, keys: Sequence[str]) -> dict[str, Review]:
    return {
        row["key"]: parse_review(row["review"]) for row in database.read("review/posts_steered", keys=keys)
    }


def decisions_are_unlinked(database: Database) -> bool:
    return bool(database.read("review/posts_decided_unlinked"))


def review_properties(review: Review) -> Row:
    """The node properties that store a review. `alt_state` lets queries find alt texts by state."""
    alt_text = review.latest("alt_text")
    return {
        "review": _REVIEW.dump_json(review, exclude_defaults=True).decode() if review != Review() else None,
        "alt_state": alt_text.state if alt_text and alt_text.text else None,
    }


def now() -> str:
    """The current time in UTC, in the format of history entries."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def write_reviews(database: Database, reviews: Mapping[str, Review], stale: Sequence[str] = ()) -> None:
    """Store reviews by post key, and mark the drafts of the posts in `stale` to be made again."""
    rows = [{"key": key, "properties": review_properties(reviews[key])} for key in sorted(reviews)]
    database.write(
        "posts/posts_amend", *("staleness/stale_mark", CORRECTION) * bool(stale), posts=rows, keys=stale
    )
