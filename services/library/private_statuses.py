"""Sets aside the private Mastodon statuses that versions before format 5 may have read.

They stay in the library with their edits, but are no evidence and get no draft. Reading their file again
brings back those that are wanted.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from cutline.core.progress import ignore_message
from cutline.core.records import Post
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.library_record import write_weights
from cutline.graph.migrations import end_screening, unscreened_statuses
from cutline.graph.posts.post_store import all_posts, in_chunks, write_posts
from cutline.graph.review.draft_store import dependents, write_drafts
from cutline.graph.review.stale_drafts import mark_all_stale
from cutline.ingest.formats.choose_reader import read_paths
from cutline.ingest.formats.read_options import Entry, ReadOptions
from cutline.services.review.empty_drafts import emptied

_REASON = "it may have drawn on a private status, so it is being drafted again"


def screen_statuses(database: Database) -> None:
    """Mark as private each unscreened status that its file does not show to be public.

    That includes those whose file is gone. It is safe to run again after a crash.
    """
    if not (keys := unscreened_statuses(database)):
        return
    public = cache(lambda file: set(_public(file)))
    private = [
        one
        for chunk in in_chunks(database, keys)
        for one in chunk
        if (one.post.image if one.post.files else one.post.id) not in public(_file_of(one.post))
    ]
    if private:
        drawing = set(dependents(database, [one.post.key for one in private]))
        mark_all_stale(database)
        for chunk in all_posts(database):
            spoilt = (
                one
                for one in chunk
                if one.pending and one.draft and (one.draft.reply or one.post.key in drawing)
            )
            write_drafts(database, emptied(spoilt, _REASON))
        write_weights(database, None)
        sources = {
            digest(f"{one.digest} private"): replace(
                one.source, post=replace(one.post, private=True), mentions=()
            )
            for one in private
        }
        write_posts(database, sources, {one.post.key: {"sure": None, "draft": None} for one in private})
    end_screening(database)


def _file_of(post: Post) -> Path:
    """The outbox file that a status came from. An archive's pictures lie in a folder beside it."""
    return Path(post.origin or (post.image or "").rpartition("media_attachments")[0] + "outbox.json")


def _public(file: Path) -> Iterator[str]:
    """The ids and the pictures of the statuses that are read by default."""
    found = read_paths([file], None, lambda _: [], ReadOptions(say=ignore_message)) if file.is_file() else ()
    for post in (one.content for one in found if isinstance(one, Entry)):
        yield from (post.id, post.image or post.id) if isinstance(post, Post) else ()
