"""The graph's format: its stamp, its indexes, and the migrations between versions."""

import json
from collections.abc import Callable, Mapping

from cutline.core.errors import CutlineError
from cutline.graph.database import Database
from cutline.graph.drafts import level_of, write_drafts
from cutline.graph.sources import all_posts, finding_aids

FORMAT = 3


def _add_finding_aids(database: Database) -> None:
    database.write("schema")
    database.read("schema_await")
    for chunk in all_posts(database):
        database.write(
            "posts_amend",
            posts=[{"key": one.post.key, "properties": finding_aids(one.source)} for one in chunk],
        )
        write_drafts(database, {one.post.key: one.draft for one in chunk if one.draft})


def _add_review_levels(database: Database) -> None:
    """A draft keeps its words and its mark. No chance was worked out for it, so it has no confidence."""
    database.write("schema")
    database.read("schema_await")
    for chunk in all_posts(database):
        drafts = {one.post.key: one.draft for one in chunk if one.draft and "review" not in one.draft}
        added: dict[str, object] = {"confidence": None, "claims": [], "alternatives": [], "background": None}
        database.write(
            "posts_amend",
            posts=[
                {"key": key, "properties": {"draft": json.dumps(draft | added | {"review": level_of(draft)})}}
                for key, draft in drafts.items()
            ],
        )


Migration = Callable[[Database], None]
# MIGRATIONS[n] takes a graph from format n to n + 1. It must be safe to run again after a crash.
MIGRATIONS: Mapping[int, Migration] = {1: _add_finding_aids, 2: _add_review_levels}


def prepare(
    database: Database, library: str, current: int = FORMAT, migrations: Mapping[int, Migration] = MIGRATIONS
) -> None:
    """Claim an empty database for this library, or check its stamp and bring it up to date."""
    [found] = database.read("stamp_read")
    if found["library"] is None:
        if found["nodes"]:
            raise CutlineError(
                f"The database at {database.uri} holds other data; Cutline needs an empty one."
            )
        database.write("schema")
        database.read("schema_await")
        [found] = database.write("stamp_claim", library=library, format=current)
    if found["library"] != library:
        raise CutlineError(
            f"The database at {database.uri} belongs to another library, "
            f"whose library.id is {found['library']}."
        )
    if found["format"] > current:
        raise CutlineError(
            f"The library has format {found['format']} and this Cutline reads up to {current}; "
            "upgrade Cutline."
        )
    for version in range(found["format"], current):
        migrations[version](database)
        database.write("stamp_set", properties={"format": version + 1})
