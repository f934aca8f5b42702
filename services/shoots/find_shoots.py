"""The library's shoots. Every collection is one, even if it has no stored record."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath

from cutline.core.errors import CutlineError, NotFound
from cutline.core.shoot_record import FACTS, ShootRecord
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.posts.shoot_records import (
    ShootTotals,
    collections,
    read_records,
    sample_posts,
    shoot_totals,
)

_SAMPLE = 200  # Photos that are asked for the facts that they share.


@dataclass(frozen=True)
class Shoot(ShootTotals):
    """A shoot with its totals. `changed` means that new files or corrections are not yet drafted."""

    id: str
    name: str
    collection: str
    changed: bool


def blank_record(collection: str) -> ShootRecord:
    """A collection's default record. If the collection is a path, the shoot's name is its last part."""
    is_path = collection.startswith("/") or PureWindowsPath(collection).is_absolute()
    name = PurePosixPath(collection).name if is_path else collection
    return ShootRecord(id=digest(collection)[:12], collection=collection, name=name or collection)


def all_records(database: Database) -> list[ShootRecord]:
    """Every shoot's record, the most recently saved first."""
    found = {one: blank_record(one) for one in collections(database)}
    found |= {one.collection: one for one in read_records(database)}
    return sorted(found.values(), key=lambda one: (-one.touched, one.name.casefold(), one.collection))


def latest_records(database: Database, limit: int) -> list[ShootRecord]:
    return sorted(read_records(database), key=lambda one: -one.touched)[:limit]


def with_totals(database: Database, records: Sequence[ShootRecord]) -> list[Shoot]:
    totals = shoot_totals(database, [one.collection for one in records])
    return [
        Shoot(
            **vars(totals[one.collection]),
            id=one.id,
            name=one.name,
            collection=one.collection,
            changed=one.changed or any(upload.is_new for upload in one.uploads),
        )
        for one in records
    ]


def record_of(database: Database, identifier: str) -> ShootRecord:
    if not (found := next((one for one in all_records(database) if one.id == identifier), None)):
        raise NotFound("The library has no such shoot. It may have been deleted.")
    return found


def record_for(database: Database, collection: str) -> ShootRecord:
    return next(
        (one for one in read_records(database) if one.collection == collection), blank_record(collection)
    )


def record_named(database: Database, name: str) -> ShootRecord | None:
    """Find a shoot by its id, its name in any letter case, or its collection."""
    records = all_records(database)
    found = (
        [one for one in records if one.id == name]
        or [one for one in records if one.name.casefold() == name.strip().casefold()]
        or [one for one in records if one.collection == name]
    )
    if len(found) > 1:
        listed = "; ".join(f"{one.id} ({one.collection})" for one in found[:5])
        raise CutlineError(f"Several shoots are named {name!r}; give the id of one: {listed}.")
    return next(iter(found), None)


def with_facts(database: Database, shoot: ShootRecord) -> ShootRecord:
    """The shoot, with each unset fact filled in if a sample of its photos were all read with one value."""
    batches = [post.batch for post in sample_posts(database, shoot.collection, _SAMPLE)]
    shared: dict[str, object] = {}
    for name in FACTS:
        values = {getattr(batch, name) for batch in batches}
        if getattr(shoot.details, name) is None and len(values) == 1 and (value := values.pop()):
            shared[name] = list(value) if isinstance(value, tuple) else str(value)
    return shoot.but(details=shoot.details.model_copy(update=shared))
