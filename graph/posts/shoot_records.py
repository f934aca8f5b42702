"""Shoots: the collections that posts belong to, and the records that some of them have."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cutline.core.caption_request import Request
from cutline.core.records import Post
from cutline.core.shoot_record import ShootRecord
from cutline.core.spelling import squash
from cutline.graph.database import Database
from cutline.graph.posts.post_store import parse_source
from cutline.graph.review.stale_drafts import STALE_COLLECTION
from cutline.graph.review.stored_draft import CONFIDENT


@dataclass(frozen=True)
class ShootPost:
    """A post of a shoot. `paths` are those of its files and of the table that it was read from."""

    key: str
    id: str
    image: str | None
    paths: list[str]
    state: str | None


@dataclass(frozen=True)
class ShootTotals:
    """A shoot's counts. `drafts` wait for review, and `ready` counts those at the level "ready".

    `captioned` counts the other photos that have a caption, and `decided` those of them that are accepted or
    edited. `covers` holds the refs of a few pictures.
    """

    photos: int
    drafts: int
    ready: int
    captioned: int
    decided: int
    covers: list[str]


def collections(database: Database) -> list[str]:
    return [row["collection"] for row in database.read("shoots/collections")]


def read_records(database: Database) -> list[ShootRecord]:
    return [ShootRecord.model_validate_json(row["source"]) for row in database.read("shoots/shoots_load")]


def write_record(database: Database, shoot: ShootRecord, outdates: bool = False) -> None:
    """Store a shoot's record. With `outdates`, its drafts become stale."""
    wording = shoot.details.model_dump_json(include={"include", "exclude", "style"}, exclude_defaults=True)
    database.write(
        "shoots/shoot_write",
        *STALE_COLLECTION * outdates,
        collection=shoot.collection,
        key=shoot.collection,
        name=shoot.name,
        label=squash(shoot.name),
        source=shoot.model_dump_json(exclude_defaults=True),
        wording=None if wording == "{}" else wording,
    )


def delete_record(database: Database, collection: str) -> None:
    database.write("shoots/shoot_delete", key=collection)


def shoot_posts(database: Database, collection: str) -> list[ShootPost]:
    return [ShootPost(**row) for row in database.read("shoots/shoot_posts", collection=collection)]


def in_shoot(database: Database, collection: str, keys: Sequence[str]) -> list[str]:
    return [row["key"] for row in database.read("shoots/shoot_among", collection=collection, keys=keys)]


def finished_posts(database: Database, collection: str, folder: Path, ready: bool) -> dict[str, str]:
    """The digests of the folder's decided captions by key, and with `ready` of its ready drafts."""
    within = str(folder).rstrip(os.sep) + os.sep
    rows = database.read(
        "shoots/shoot_finished", collection=collection, folder=within, ready=CONFIDENT if ready else None
    )
    return {row["key"]: row["digest"] for row in rows}


def sample_posts(database: Database, collection: str, limit: int) -> list[Post]:
    rows = database.read("shoots/shoot_sample", collection=collection, limit=limit)
    return [parse_source(row["source"]).post for row in rows]


def shoot_totals(database: Database, collections: Sequence[str]) -> dict[str, ShootTotals]:
    rows = database.read("shoots/shoot_totals", collections=collections, ready=CONFIDENT)
    return {row.pop("collection"): ShootTotals(**row) for row in rows}


def shoot_wordings(database: Database, keys: Sequence[str]) -> dict[str, Request]:
    """By post key, the includes, excludes and style of the post's shoot, where it has any."""
    rows = database.read("shoots/shoot_wordings", keys=keys)
    return {row["key"]: Request.model_validate_json(row["wording"]) for row in rows}
