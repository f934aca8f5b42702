"""Store posts in batches. A post that has not changed is neither tagged nor written again."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from cutline.core.records import Batch, Post
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.sources import stored_posts, write_posts
from cutline.ingest.annotate import Annotator

_BATCH = 500


def load_posts(
    database: Database, posts: Iterable[Post], batch: Batch, annotator: Annotator, readers: str
) -> Iterator[tuple[str, bool]]:
    """Yield each post's key and whether it was written.

    `readers` describes the taggers in use, so that a post is read again once its language has a model.
    """
    stream = iter(posts)
    while chunk := list(islice(stream, _BATCH)):
        stored = stored_posts(database, [post.key for post in chunk])
        changed: dict[str, Post] = {}
        for post in chunk:
            known, earlier = stored.get(post.key, (None, None))
            post = replace(post, batch=batch.over(earlier.post.batch) if earlier else batch)
            if (fingerprint := digest(repr((post, readers)))) != known:
                changed[fingerprint] = post
        if changed:
            write_posts(database, zip(changed, annotator.annotate(list(changed.values())), strict=True))
        written = {post.key for post in changed.values()}
        yield from ((post.key, post.key in written) for post in chunk)
