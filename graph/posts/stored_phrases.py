"""The phrases of captions. They are derived, and a post that is written again loses them."""

from collections.abc import Mapping, Sequence

from cutline.graph.database import Database


def read_phrases(database: Database, keys: Sequence[str]) -> dict[str, str]:
    return {row["key"]: row["phrases"] for row in database.read("posts/phrases_load", keys=keys)}


def write_phrases(database: Database, phrases: Mapping[str, tuple[str, str]]) -> None:
    """Takes each post's lead key and phrases by its key."""
    database.write("posts/phrases_write", rows=[(key, *pair) for key, pair in sorted(phrases.items())])
