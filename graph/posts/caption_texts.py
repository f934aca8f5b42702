"""The library's captions as plain text, for completion."""

from collections.abc import Iterator, Sequence

from cutline.graph.database import Database, Row

_CHUNK = 2_000
_LENGTH = 1_500


def caption_digests(database: Database, at: float, limit: int) -> dict[str, str]:
    """The digests of the captioned posts nearest in time to `at`, by key."""
    return {row["key"]: row["digest"] for row in database.read("context/captions_near", at=at, limit=limit)}


def caption_rows(database: Database, keys: Sequence[str]) -> Iterator[Row]:
    for start in range(0, len(keys), _CHUNK):
        yield from database.read("context/captions_load", keys=keys[start : start + _CHUNK], length=_LENGTH)


def people_names(database: Database) -> list[str]:
    return [row["name"] for row in database.read("context/people_names")]
