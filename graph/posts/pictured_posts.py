"""Find the pictures that people have captioned or tagged, which recognition can learn from."""

from cutline.graph.database import Database


def with_people(database: Database) -> list[str]:
    """The keys of the pictures whose words or keywords name a person, the newest first."""
    return [row["key"] for row in database.read("context/pictures_with_people")]


def described_near(database: Database, time: float, seconds: float, limit: int) -> list[str]:
    """The keys of the captioned or tagged pictures around a time. Those that say most come first."""
    rows = database.read("context/pictures_described", time=time, seconds=seconds, limit=limit)
    return [row["key"] for row in rows]
