"""The one `Library` node, which says whose graph this is and in what format, and the graph's totals."""

from dataclasses import dataclass

from cutline.core.errors import CutlineError
from cutline.graph.database import Database


@dataclass(frozen=True)
class LibraryRecord:
    id: str
    format: int
    weights: str | None  # The rankers that it has learned, as JSON.
    revision: str | None  # It changes with anything that could change a draft.
    correction: str | None  # It changes whenever drafts are marked stale.
    verified: (
        str | None
    )  # Names the revision and the settings that the drafts labelled Verified were made under.
    jobs: int | None  # The number of the last one.
    home: str | None  # The folder in which it last had its own photos.


@dataclass(frozen=True)
class Counts:
    posts: int
    captioned: int
    hashtags: int
    entities: int
    co_occurrences: int
    resources: int
    rosters: int


def find_library(database: Database) -> LibraryRecord | None:
    """The library's record, or None if no library has claimed the database."""
    return next((LibraryRecord(**row["library"]) for row in database.read("schema/library_read")), None)


def read_library(database: Database) -> LibraryRecord:
    if not (record := find_library(database)):
        raise CutlineError(f"The database at {database.uri} has been emptied; run the command again.")
    return record


def claim_database(database: Database, library: str, format: int) -> LibraryRecord:
    """Claim the database for a library. Returns the owner's record, which is another's if it came first."""
    return LibraryRecord(
        **database.write("schema/library_claim", library=library, format=format)[0]["library"]
    )


def write_format(database: Database, format: int) -> None:
    database.write("schema/library_update", properties={"format": format})


def write_home(database: Database, home: str) -> None:
    database.write("schema/library_update", properties={"home": home})


def write_weights(database: Database, weights: str | None) -> None:
    database.write("schema/library_update", properties={"weights": weights})


def restore_record(database: Database, format: int, weights: str | None, jobs: int | None) -> None:
    database.write("schema/library_update", properties={"format": format, "weights": weights, "jobs": jobs})


def revise(database: Database) -> None:
    database.write("schema/library_revise")


def count_nodes(database: Database) -> int:
    """The number of nodes, without the Worker nodes."""
    return int(database.read("schema/node_count")[0]["nodes"])


def read_counts(database: Database) -> Counts:
    return Counts(**database.read("schema/library_counts")[0])
