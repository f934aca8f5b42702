"""Find posts' keys by id or by caption, and say where their pictures are."""

from collections.abc import Iterable, Sequence

from cutline.graph.database import Database


def keys_by_id(database: Database, ids: Iterable[str]) -> dict[str, list[str]]:
    """For each id, the keys of the posts that have it. A key may stand for an id."""
    found: dict[str, list[str]] = {identifier: [] for identifier in ids}
    for row in database.read("posts/posts_by_id", ids=list(found)):
        found[row["id"]].append(row["key"])
    return found


def usable_keys(database: Database) -> list[str]:
    """The keys of the posts whose captions can be learned from."""
    return [row["key"] for row in database.read("posts/posts_captioned")]


def sample_by_lead(database: Database, limit: int) -> dict[str, str]:
    """The key of one tagged post for each distinct first sentence, by its lead key, in a fixed shuffle."""
    return {row["story"]: row["key"] for row in database.read("posts/posts_sample", limit=limit)}


def sample_picture(database: Database) -> list[str]:
    """The key of one post with a picture, if there is any."""
    return [row["key"] for row in database.read("posts/posts_sample_picture")]


def count_pictured(database: Database, keys: Sequence[str]) -> int:
    return int(database.read("posts/posts_pictured", keys=keys)[0]["count"])


def photos_by_folder(database: Database) -> dict[str, int]:
    return {row["folder"]: row["photos"] for row in database.read("posts/folders")}
