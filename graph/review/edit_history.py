"""What editors have done with a post: its own mask, and its steps for undoing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from cutline.core.records import Decision
from cutline.graph.database import Database


@dataclass(frozen=True)
class Step:
    """One decision in the admin. `frames` are the keys of all the posts that it was made for."""

    editor: str
    before: Decision | None
    after: Decision
    frames: tuple[str, ...]


@dataclass(frozen=True)
class Review:
    """The post's own mask, which every later draft obeys, and its steps for undoing."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()


_REVIEW = TypeAdapter(Review)


def parse_review(stored: str | None) -> Review:
    return _REVIEW.validate_json(stored) if stored else Review()


def read_reviews(database: Database, keys: Sequence[str]) -> dict[str, Review]:
    return {
        row["key"]: parse_review(row["review"]) for row in database.read("review/posts_steered", keys=keys)
    }


def write_reviews(database: Database, reviews: Mapping[str, Review]) -> None:
    stored = {
        key: _REVIEW.dump_json(one).decode() if one != Review() else None for key, one in reviews.items()
    }
    database.write(
        "posts/posts_amend",
        posts=[{"key": key, "properties": {"review": stored[key]}} for key in sorted(stored)],
    )
