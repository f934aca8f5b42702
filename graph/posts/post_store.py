"""Writes and reads posts, each with its cleaned words and its raw mentions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePath
from typing import TypeVar

from pydantic import TypeAdapter

from cutline.core.progress import Progress, silent
from cutline.core.records import FIRM_WEIGHT, AnnotatedPost, Mention, Post
from cutline.core.spelling import digest, squash
from cutline.graph.database import Database, Row
from cutline.graph.review.edit_history import Review, parse_review
from cutline.graph.review.stale_drafts import CORRECTION
from cutline.graph.review.stored_draft import StoredDraft

T = TypeVar("T")

UNFILLED = "unfilled"  # The wording of every text with a placeholder.
_CHUNK = 500
_EDGES = 20_000  # Neo4j holds all that one transaction changes in memory.
_SOURCE = TypeAdapter(AnnotatedPost)
# A first sentence shorter than this is a label, and teaches nothing about captions.
_USABLE_WORDS = 5


def parse_source(stored: str) -> AnnotatedPost:
    return _SOURCE.validate_json(stored)


@dataclass(frozen=True)
class StoredPost:
    """A post with its draft and its history. `pending` says that the draft awaits review.

    `issued` holds the fingerprints of the captions that have gone out in the user's own spreadsheet.
    """

    digest: str
    source: AnnotatedPost
    draft: StoredDraft | None
    wording: str | None
    review: Review
    pending: bool
    issued: Sequence[str]

    @classmethod
    def of(cls, row: Row) -> "StoredPost":
        source, draft = parse_source(row["source"]), StoredDraft.parse(row["draft"]) if row["draft"] else None
        review = parse_review(row["review"])
        return cls(row["digest"], source, draft, row["wording"], review, row["pending"], row["issued"] or ())

    @property
    def post(self) -> Post:
        return self.source.post


def stored_posts(database: Database, keys: Sequence[str]) -> dict[str, StoredPost]:
    """The stored posts by the key asked for, which may be a twin's key or a ref. Unknown keys are absent."""
    return {row["asked"]: StoredPost.of(row) for row in database.read("posts/posts_stored", keys=keys)}


def untagged_keys(database: Database, limit: int) -> list[str]:
    return [row["key"] for row in database.read("linking/posts_untagged", limit=limit)]


def in_chunks(database: Database, keys: Sequence[str]) -> Iterator[list[StoredPost]]:
    for start in range(0, len(keys), _CHUNK):
        yield list(stored_posts(database, keys[start : start + _CHUNK]).values())


def all_posts(database: Database, progress: Progress = silent, stage: str = "") -> Iterator[list[StoredPost]]:
    after, done, [counts] = "", 0, database.read("review/review_totals")
    while rows := database.read("posts/posts_page", after=after, limit=_CHUNK):
        yield list(map(StoredPost.of, rows))
        after, done = rows[-1]["key"], done + len(rows)
        progress(stage, done, counts["posts"])


def ref_of(key: str) -> str:
    """The hash of a post's key, which identifies the post in URLs."""
    return digest(key)


def shooter(post: Post) -> str | None:
    """A key for the camera, where the post could be a frame of a burst."""
    timed = post.taken is not None and post.taken.precision == "second" and not post.taken.doubt
    return (
        digest(repr((post.camera, post.owner)))
        if timed and post.image and (post.camera or post.owner)
        else None
    )


def indexed_properties(source: AnnotatedPost) -> Row:
    """The properties by which posts are selected, and stamps and bursts are found."""
    post = source.post.completed()
    human = source.replaced if post.decided else source.text
    files = [PurePath(file) for file in (*post.files, post.image, *chain(*post.copies)) if file]
    folders = [PurePath(post.collection), *(file.parent for file in files)]
    batches = (
        post.collection,
        post.event,
        post.from_path.event,
        *post.albums,
        *(one.name for one in folders),
    )
    return {
        "ref": ref_of(post.key),
        "wording": UNFILLED
        if source.unfilled
        else digest(f"{post.collection} {squash(human)}")
        if human
        else None,
        "shooter": shooter(post),
        "basis": digest(
            repr(
                (
                    sorted(post.keywords),
                    str(post.taken),
                    post.city,
                    post.lat,
                    post.lon,
                    source.title,
                    *post.regions,
                )
            )
        ),
        "rating": post.rating,
        "picked": post.picked or None,
        "labels": list(post.labels) or None,
        "batches": sorted({squash(name) for name in batches if name}),
        "paths": sorted({one.as_posix() for one in (*files, *map(PurePath, filter(None, [post.origin])))}),
        "folder": str(PurePath(post.image).parent) if post.image else None,
    }


def source_json(source: AnnotatedPost) -> str:
    return _SOURCE.dump_json(source, exclude_defaults=True).decode()


def write_posts(database: Database, sources: Mapping[str, AnnotatedPost], changes: Mapping[str, Row]) -> None:
    """Insert or replace posts, given by their digests, and mark them for the linker.

    `changes` has other properties to set in the same transaction, by key.
    """
    rows: list[Row] = [
        _post_row(mark, one) | {"changes": changes.get(one.post.key, {})}
        for mark, one in sorted(sources.items())
    ]
    old = _edge_counts(database, [row["key"] for row in rows])
    for batch in _edge_batches((row, len(row["tags"]) + len(row["uses"]) + old[row["key"]]) for row in rows):
        apart = {name: [row.pop(name) for row in batch] for name in ("tags", "uses", "written")}
        edits = [edit for row in batch if (edit := row.pop("edit"))]
        database.write(
            "posts/posts_write",
            *["staleness/stale_mark_near"] * bool(edits),
            posts=batch,
            keys=[row["key"] for row in batch],
            edits=edits,
            **apart,
        )


def warm_up_writing(database: Database) -> None:
    """Have Neo4j plan the statements of `write_posts`, so that an editor's first decision need not wait."""
    row = _post_row("", AnnotatedPost(Post("", "", "", tags=("tag",))))
    apart = {name: [row.pop(name)] for name in ("tags", "uses", "written")}
    database.plan("posts/posts_write", posts=[row], keys=[""], **apart)


def amend_posts(database: Database, changes: Mapping[str, Row]) -> None:
    """Set properties that the linker does not read, by key."""
    database.write(
        "posts/posts_amend", posts=[{"key": key, "properties": changes[key]} for key in sorted(changes)]
    )


def delete_posts(database: Database, keys: Iterable[str]) -> None:
    edges = _edge_counts(database, ordered := sorted(keys))
    for batch in _edge_batches((key, edges[key]) for key in ordered):
        database.write("posts/posts_delete", CORRECTION, keys=batch)


def _edge_counts(database: Database, keys: Sequence[str]) -> Counter[str]:
    rows = database.read("posts/posts_degrees", keys=keys) if keys[1:] else []
    return Counter({row["key"]: row["edges"] for row in rows})


def _edge_batches(weighed: Iterable[tuple[T, int]]) -> Iterator[list[T]]:
    """Split (item, edge count) pairs into batches of items that are small enough for one transaction."""
    batch: list[T] = []
    total = 0
    for item, edges in weighed:
        if batch and total + edges > _EDGES:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += edges
    yield from [batch] if batch else []


def _post_row(fingerprint: str, source: AnnotatedPost) -> Row:
    post = source.post.completed()
    tags = {key: tag for tag in reversed(post.keywords) if (key := squash(tag)) and not post.private}
    accepted = post.decided if source.state == "accepted" else None
    teaches = source.language == "en" and not (accepted or source.has_gaps or post.private)
    since, until = post.taken.window if post.taken else (post.time, post.time)
    return {
        "key": post.key,
        "twins": post.twins,
        "captioned": bool(source.text),
        "edit": {"key": post.key, "since": since, "until": until} if source.state == "edited" else None,
        "written": post.time if source.text or source.title else None,
        "tags": [{"key": key, "text": tag} for key, tag in sorted(tags.items())],
        "uses": alias_uses(source.mentions),
        "properties": {
            "id": post.id,
            "collection": post.collection,
            "title": post.title,
            "caption": source.text or None,
            "caption_state": source.state,
            "tags": sorted(tags),
            "taken": str(post.taken) if post.taken else None,
            "precision": post.taken.precision if post.taken else None,
            "date_doubt": post.taken.doubt if post.taken else None,
            "time": post.time,
            "owner": post.owner,
            "url": post.url,
            "image": post.image,
            "lat": post.lat,
            "lon": post.lon,
            "language": source.language,
            "story": (accepted and accepted.group) or digest(squash(source.lead or source.title)),
            "usable": teaches and len(source.lead.split()) >= _USABLE_WORDS,
            "private": post.private or None,
            "digest": fingerprint,
            "source": source_json(source),
            **indexed_properties(source),
        },
    }


def alias_uses(mentions: Iterable[Mention]) -> list[Row]:
    """One vote for each distinct way in which a post uses an alias."""
    votes = {
        (mention.alias, mention.text, mention.surname_only, mention.weight >= FIRM_WEIGHT and mention.kind): {
            "alias": mention.alias,
            "vote": {
                "text": mention.text,
                "field": mention.field,
                "kind": mention.kind,
                "fine": mention.fine,
                "weight": mention.weight,
                "frame": mention.frame,
                "stands_for": mention.stands_for,
                "born": mention.born,
                "surname": mention.alias if mention.surname_only else None,
            },
        }
        for mention in sorted(mentions, key=lambda mention: (mention.field != "tag", mention.weight))
    }
    return list(votes.values())
