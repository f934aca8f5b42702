"""A post's last draft, and what editors have done with it. Neither is ever evidence."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from cutline.core.records import Decision
from cutline.graph.database import Database

CONFIDENT = 2  # A draft that needs no review is at least this sure.
_FLOORS = {"doubtful": -1, "check": 0, "ready": CONFIDENT}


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
    return {row["key"]: parse_review(row["review"]) for row in database.read("posts_steered", keys=keys)}


def write_reviews(database: Database, reviews: Mapping[str, Review]) -> None:
    stored = {
        key: _REVIEW.dump_json(one).decode() if one != Review() else None for key, one in reviews.items()
    }
    database.write(
        "posts_amend", posts=[{"key": key, "properties": {"review": stored[key]}} for key in sorted(stored)]
    )


def write_drafts(database: Database, drafts: Mapping[str, Mapping[str, Any] | None]) -> None:
    """None drops a post's draft."""
    rows = [
        (key, draft and json.dumps(draft), draft and _sureness(draft), (draft or {}).get("leans") or None)
        for key, draft in sorted(drafts.items())
    ]
    database.write("drafts_write", rows=rows)


def mark_stale(database: Database, keys: Iterable[str]) -> None:
    database.write("stale_mark", keys=sorted(keys))


def level_of(draft: Mapping[str, Any]) -> str:
    """The review level, also of a draft from before there were three."""
    earlier = "ready" if not draft["needs_review"] else "check" if draft["caption"] else "doubtful"
    return str(draft.get("review", earlier))


def _sureness(draft: Mapping[str, Any]) -> float:
    """The order of review: by level, and within one by confidence."""
    return round(_FLOORS[level_of(draft)] + 0.99 * float(draft.get("confidence") or 0), 2)
