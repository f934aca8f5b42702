"""Reads back the captions that Cutline has added to a user's own table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

from cutline.core.errors import Problem
from cutline.core.progress import Say
from cutline.core.records import Post
from cutline.graph.database import Database
from cutline.graph.posts.post_lookup import keys_by_id
from cutline.graph.posts.post_store import stored_posts
from cutline.ingest.formats.read_options import Entry, Found
from cutline.ingest.formats.tables.row_keys import are_alike


def with_corrections(database: Database, found: Iterable[Found], anywhere: bool, say: Say) -> Iterator[Found]:
    """Yield what was found, with a correction after each row that has a caption column from Cutline.

    A table comes back under another name, and so as another collection. With `anywhere`, its rows are matched
    against all the exported posts. If any match, the table's rows are not read as posts again.
    """
    for file, group in groupby(found, lambda one: one.file):
        for first in group:
            if not (isinstance(first, Entry) and first.returned):
                yield first
                continue
            rows = [first, *group]  # noqa: B031
            earlier = _originals(database, rows) if anywhere else {}
            if earlier:
                say(f"{file} is a table that Cutline gave back, so only its captions are read.")
            for one in rows:
                if not (isinstance(one, Entry) and isinstance(post := one.content, Post)):
                    yield one
                    continue
                yield from [one] * (not earlier)
                keys = earlier.get(post.key, ()) if earlier else [post.key]
                if one.returned and one.returned.text and len(keys) == 1:
                    yield Entry(one.file, one.place, replace(one.returned, key=keys[0]))
                elif one.returned and one.returned.text:
                    yield Problem(
                        one.file, one.place, f"{'several photos fit' if keys else 'no photo fits'} this row"
                    )


def _originals(database: Database, rows: Sequence[Found]) -> dict[str, list[str]]:
    """The exported posts that each row may match, by key. Empty if any row's own post was exported."""
    posts = [one.content for one in rows if isinstance(one, Entry) and isinstance(one.content, Post)]
    keys = keys_by_id(database, {post.id for post in posts})
    issued = {
        key: one.post
        for key, one in stored_posts(database, list(chain(*keys.values()))).items()
        if one.issued
    }
    if any(post.key in issued for post in posts):
        return {}
    found = {
        post.key: [key for key in keys[post.id] if key in issued and are_alike(post, issued[key])]
        for post in posts
    }
    return {key: some for key, some in found.items() if some}
