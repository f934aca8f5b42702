"""Drafts that are to be made again. Each marking gives the post a new token."""

import json
from collections.abc import Iterable

from cutline.graph.database import Database


def mark_stale(database: Database, keys: Iterable[str]) -> None:
    database.write("staleness/stale_mark", keys=sorted(keys))


def mark_stale_near(database: Database, key: str, since: float, until: float, limit: int) -> None:
    """The drafts of that time that share the most tags with this post."""
    database.write("staleness/stale_mark_near", key=key, since=since, until=until, limit=limit)


def mark_stale_naming(database: Database, entities: Iterable[str]) -> None:
    """The drafts that name or offer one of these, found by how their JSON spells that."""
    database.write(
        "staleness/stale_mark_naming", texts=[json.dumps({"entity": one})[1:-1] for one in entities]
    )


def next_stale(database: Database) -> tuple[str, str] | None:
    """The key and the token of the least sure."""
    return next(((row["key"], row["stale"]) for row in database.read("staleness/stale_load", limit=1)), None)


def clear_stale(database: Database, key: str, token: str) -> None:
    """A post that has been marked again meanwhile stays stale."""
    database.write("staleness/stale_clear", key=key, stale=token)
