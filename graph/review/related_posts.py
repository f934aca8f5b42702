"""Finds the frames of scenes, and the drafts that say the same as another."""

import json
from collections.abc import Sequence

from cutline.core.records import Post
from cutline.graph.database import Database, Row


def frame_rows(database: Database, keys: Sequence[str]) -> list[Row]:
    return database.read("scenes/frames", keys=keys)


def drafts_saying(
    database: Database, post: Post, texts: Sequence[str], entities: Sequence[str], limit: int
) -> list[str]:
    """The keys of the drafts that have one of `texts` in any field, the nearest in time first."""
    since, until = post.taken.window if post.taken else (post.time, post.time)
    stored = [json.dumps(text[1:])[1:-1] for text in texts]  # The first letter may be in either case.
    rows = database.read(
        "scenes/drafts_saying",
        since=since,
        until=until,
        at=post.time,
        texts=stored,
        entities=entities,
        limit=limit,
    )
    return [row["key"] for row in rows]
