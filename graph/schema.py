"""The graph's format: its indexes, and the migrations between versions."""

from collections.abc import Callable, Mapping

from cutline.core.errors import CutlineError
from cutline.graph.database import Database
from cutline.graph.library_record import claim_database, count_nodes, find_library, write_format
from cutline.graph.names.alias_merging import mark_all_aliases
from cutline.graph.posts.sources import all_posts, finding_aids
from cutline.graph.review.draft_store import write_drafts

FORMAT = 4


def _create_indexes(database: Database) -> None:
    database.write("schema/indexes_create")
    database.read("schema/indexes_await")


def _add_finding_aids(database: Database) -> None:
    _create_indexes(database)
    for chunk in all_posts(database):
        database.write(
            "posts/posts_amend",
            posts=[{"key": one.post.key, "properties": finding_aids(one.source)} for one in chunk],
        )
        write_drafts(database, {one.post.key: one.draft for one in chunk if one.draft})


def _add_review_levels(database: Database) -> None:
    """A draft keeps its words and its mark. No chance was worked out for it, so it has no confidence."""
    _create_indexes(database)
    for chunk in all_posts(database):
        drafts = {one.post.key: one.draft for one in chunk if one.draft and not one.draft.review}
        added: dict[str, object] = {"confidence": None, "claims": (), "alternatives": (), "background": None}
        database.write(
            "posts/posts_amend",
            posts=[
                {"key": key, "properties": {"draft": draft.changed(review=draft.level, **added).to_json()}}
                for key, draft in drafts.items()
            ],
        )


def _add_relations(database: Database) -> None:
    """The next command that links derives all entities again, and with them the relations."""
    _create_indexes(database)
    mark_all_aliases(database)


Migration = Callable[[Database], None]
# MIGRATIONS[n] takes a graph from format n to n + 1. It must be safe to run again after a crash.
MIGRATIONS: Mapping[int, Migration] = {1: _add_finding_aids, 2: _add_review_levels, 3: _add_relations}


def prepare(
    database: Database, library: str, current: int = FORMAT, migrations: Mapping[int, Migration] = MIGRATIONS
) -> None:
    """Claim an empty database for this library, or check its record and bring it up to date."""
    if not (found := find_library(database)):
        if count_nodes(database):
            raise CutlineError(
                f"The database at {database.uri} holds other data; Cutline needs an empty one."
            )
        _create_indexes(database)
        found = claim_database(database, library, current)
    if found.id != library:
        raise CutlineError(
            f"The database at {database.uri} belongs to another library, whose library.id is {found.id}."
        )
    if found.format > current:
        raise CutlineError(
            f"The library has format {found.format} and this Cutline reads up to {current}; upgrade Cutline."
        )
    for version in range(found.format, current):
        migrations[version](database)
        write_format(database, version + 1)
