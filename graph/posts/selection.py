"""Choose posts by path, batch, rating or colour label, and tell which of them still need a caption."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.posts.post_store import UNFILLED

STAMP_FRAMES = 10
LACKING = (None, "stamped")  # The states of posts with no caption of their own.


@dataclass(frozen=True)
class Selection:
    """A filter for posts. A post must match one value of each field that is given."""

    paths: Sequence[Path] = ()
    batches: Sequence[str] = ()
    rating: int | None = None  # At least this many stars.
    labels: Sequence[str] = ()


EVERYTHING = Selection()


def select(
    database: Database, selection: Selection, keys: Sequence[str] | None = None, selects_first: bool = False
) -> dict[str, str | None]:
    """Each selected post's state by its key: human, stamped, edited, accepted, or None with no caption."""
    rows = database.read(
        "posts/posts_select",
        keys=keys,
        selects_first=selects_first,
        paths=[
            form.as_posix().rstrip("/") + "/"
            for path in selection.paths
            for form in (path.resolve(), path.absolute())
        ],
        batches=list(map(squash, selection.batches)),
        rating=selection.rating,
        labels=[label.lower() for label in selection.labels],
    )
    stamped = boilerplate_wordings(database, (row["wording"] for row in rows if row["state"] == "human"))
    return {
        row["key"]: "stamped" if row["state"] == "human" and row["wording"] in stamped else row["state"]
        for row in rows
    }


def boilerplate_wordings(database: Database, wordings: Iterable[str | None]) -> set[str]:
    """The boilerplate among these wordings: those on many frames, and that of texts with a placeholder."""
    asked = sorted(set(filter(None, wordings)))
    found = database.read("posts/stamps", wordings=asked, least=STAMP_FRAMES) if asked else []
    return {UNFILLED, *(row["wording"] for row in found)}
