"""Finds the drafts that are out of date.

A draft is stale when something that it draws on has changed. Each writer marks those in its own transaction.
It is unverified when anything at all has changed in the library, since that might give other words.
"""

from collections.abc import Iterable
from dataclasses import replace

from cutline.graph.database import Database
from cutline.graph.library_record import LibraryRecord, read_library

# Statements to run with a write. They take the parameters `keys` and `collection`.
CORRECTION = "staleness/correction_note"
STALE_SPELLINGS = "staleness/stale_mark_spellings", CORRECTION
STALE_COLLECTION = "staleness/stale_mark_collection", CORRECTION
_CHUNK = 10_000


def mark_stale(database: Database, keys: Iterable[str]) -> None:
    database.write("staleness/stale_mark", CORRECTION, keys=sorted(keys))


def mark_all_stale(database: Database) -> None:
    database.write(*STALE_COLLECTION, collection=None)


def next_stale(database: Database, limit: int) -> list[str]:
    """The keys of up to `limit` stale drafts, the least sure first."""
    return [row["key"] for row in database.read("staleness/stale_load", limit=limit)]


def stale_among(database: Database, keys: Iterable[str], unverified: bool) -> list[str]:
    rows = database.read("staleness/stale_among", keys=list(keys), unverified=unverified)
    return [row["key"] for row in rows]


def expire_verified(database: Database, settings: str) -> LibraryRecord:
    """Label as unverified the drafts of an earlier revision, or of other settings than this digest's.

    The caller holds the write lock. Returns the record that new drafts are to be stored with.
    """
    library = read_library(database)
    if (now := f"{library.revision} {settings}") != library.verified:
        while database.write("staleness/verified_expire", limit=_CHUNK)[0]["done"] == _CHUNK:
            pass
        database.write("schema/library_update", properties={"verified": now})
    return replace(library, verified=now)
