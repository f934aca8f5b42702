"""The posts around a photo: its window, its burst and the captions that share its tags."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from cutline.core.dates import DAY
from cutline.core.records import AnnotatedPost, Post
from cutline.graph.database import Database
from cutline.graph.posts.post_store import parse_source


@dataclass(frozen=True)
class LinkedPostRow:
    source: AnnotatedPost
    links: tuple[str, ...]  # The entity of each of its mentions.
    lead_key: str
    cast: str | None
    wording: str | None


@dataclass(frozen=True)
class Hashtag:
    posts: int
    entity: str | None


def linked_posts(database: Database, keys: Sequence[str]) -> dict[str, LinkedPostRow]:
    """The posts with these keys that have been linked, by key."""
    return {
        row["key"]: LinkedPostRow(
            parse_source(row["source"]), tuple(row["links"]), row["story"], row["cast"], row["wording"]
        )
        for row in database.read("context/linked_posts", keys=keys)
    }


def read_hashtags(database: Database, keys: Sequence[str]) -> dict[str, Hashtag]:
    rows = database.read("context/hashtags_load", keys=keys)
    return {row["key"]: Hashtag(row["posts"], row["entity"]) for row in rows}


def window_posts(
    database: Database,
    tags: Collection[str],
    at: float,
    since: float,
    until: float,
    limit: int,
    accepted: bool,
) -> dict[str, dict[str, float]]:
    """For each tag, the times of the nearest posts with words on either side of `at`, by key."""
    span = {"since": since, "before": at, "at": at, "until": until}
    rows = database.read("context/window", tags=sorted(tags), spans=[span], limit=limit, accepted=accepted)
    return {row["tag"]: dict(zip(row["posts"], row["times"], strict=True)) for row in rows}


def tag_peers(
    database: Database, tags: Sequence[str], at: float, read: int, limit: int
) -> dict[str, list[tuple[str, str]]]:
    """For each tag, the (lead key, key) of the nearest distinct captions, out of `read` on either side."""
    rows = database.read("context/tag_peers", tags=tags, at=at, read=read, limit=limit)
    return {row["tag"]: [(lead, key) for lead, key in row["peers"]] for row in rows}


def nearest_captions(database: Database, at: float, limit: int) -> list[str]:
    """The keys of up to `limit` usable captions on either side of `at`, whatever their tags."""
    return [row["key"] for row in database.read("context/house_captions", at=at, limit=limit)]


def tag_track_records(
    database: Database, pairs: Collection[tuple[str, str]], at: float, limit: int, hidden: Collection[str]
) -> dict[str, tuple[int, int]]:
    """For each (tag, entity), how many captions with the tag name the entity, and of how many."""
    rows = database.read(
        "context/tag_records", pairs=sorted(pairs), at=at, limit=limit, hidden=sorted(hidden)
    )
    return {row["id"]: (row["named"], row["stories"]) for row in rows}


def camera_shots(database: Database, shooter: str, since: float, until: float, limit: int) -> list[str]:
    """The keys of one camera's photos within a time range, in the order of shooting."""
    rows = database.read("context/burst", shooter=shooter, since=since, until=until, limit=limit)
    return [row["key"] for row in rows]


def count_cast_frames(database: Database, cast: str, since: float, until: float, limit: int) -> int:
    return int(
        database.read("context/cast_frames", cast=cast, since=since, until=until, limit=limit)[0]["frames"]
    )


def count_titled(database: Database, post: Post, limit: int) -> int:
    """How many posts of its collection, within half a day of it, have its title."""
    span = {"since": post.time - DAY / 2, "until": post.time + DAY / 2}
    rows = database.read("context/titled", **span, collection=post.collection, title=post.title, limit=limit)
    return int(rows[0]["posts"])
