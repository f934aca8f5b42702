"""Store posts in batches. A post that has not changed is neither tagged nor written again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from itertools import islice
from pathlib import PurePath

from cutline.core.records import Batch, Decision, Post
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.sources import Stored, stored_posts, write_posts
from cutline.ingest.annotate import Annotator
from cutline.ingest.forgotten import Forgotten
from cutline.ingest.formats.shot import clock_doubt
from cutline.ingest.formats.tagset import fingerprint
from cutline.ingest.patterns import with_path

_BATCH = 500


class Loader:
    """`readers` describes the taggers in use, so that a post is read again once its language has a model."""

    def __init__(self, database: Database, annotator: Annotator, readers: str) -> None:
        self._database, self._annotator, self._readers = database, annotator, readers
        self._forgotten = Forgotten.of(database)

    def load(self, posts: Iterable[Post], batch: Batch) -> Iterator[tuple[str, bool]]:
        """Yield each post's key in the library, and whether it was written."""
        stream = iter(posts)
        while chunk := list(islice(stream, _BATCH)):
            stored = stored_posts(
                self._database, [key for post in chunk for key in (post.key, *post.twins, *post.replaces)]
            )
            merged: dict[str, Post] = {}
            superseded = set()
            for post in chunk:
                selves = [stored[key] for key in (post.key, *post.twins) if key in stored]
                others = selves + [stored[key] for key in post.replaces if key in stored]
                key = selves[0].post.key if selves else post.key
                superseded |= {one.post.key for one in others} - {key}
                if post.partial and (earlier := merged.get(key) or next((one.post for one in selves), None)):
                    post = _filled(post, earlier)
                twins = {
                    post.key,
                    *post.twins,
                    *(twin for one in selves for twin in (one.post.key, *one.post.twins)),
                }
                post = replace(post, key=key, twins=tuple(sorted(twins - {key})), replaces=())
                if others:
                    post = _carried(post, next((one for one in others if one.post.decided), others[0]))
                merged[key] = with_path(replace(post, batch=batch.over(post.batch)))
            written = self.write(list(merged.values()), {one.post.key: one.digest for one in stored.values()})
            if superseded:
                self._database.write("posts_delete", keys=sorted(superseded))
            yield from ((key, key in written) for key in merged)

    def write(self, posts: Sequence[Post], known: dict[str, str] | None = None) -> set[str]:
        """Write the posts whose digests are not the `known` ones, and return their keys."""
        kept = {digest(repr((post, self._readers))): post for post in map(self._forgotten.without, posts)}
        changed = {mark: post for mark, post in kept.items() if mark != (known or {}).get(post.key)}
        if changed:
            write_posts(
                self._database, zip(changed, self._annotator.annotate(list(changed.values())), strict=True)
            )
        return {post.key for post in changed.values()}


def _filled(post: Post, earlier: Post) -> Post:
    """A listing says less of a photo than its own record, or its file, has said."""
    empty = [one.name for one in fields(post) if getattr(post, one.name) in (None, ())]
    kept = [*empty, "origin", "collection", *["owner"] * bool(earlier.owner and "@N" in (post.owner or ""))]
    post = replace(post, **{name: getattr(earlier, name) for name in kept})
    return replace(post, tags=tuple(dict.fromkeys((*earlier.tags, *post.tags)))) if earlier.files else post


def _carried(post: Post, stored: Stored) -> Post:
    """The post with what only the library knows of it: its batch, a decision, a doubt about its clock."""
    earlier = stored.post
    post = replace(post, batch=earlier.batch)
    folders = {PurePath(one.image or "").parent for one in (post, earlier)}
    if post.taken and earlier.taken and earlier.taken.doubt == clock_doubt(post.taken) and len(folders) == 1:
        post = replace(post, taken=earlier.taken)
    if post.description and post.description != earlier.description:
        drafted = (stored.draft or {}).get("caption")
        own = [*filter(None, [earlier.decision]), *([Decision(drafted, "draft")] if drafted else [])]
        same = [one for one in own if fingerprint(one.text) == fingerprint(post.description)]
        if not same:
            return post  # A person has written in the file since.
        # Some program has dropped Cutline's record and kept its words.
        post = replace(post, description=None, edited=False, decision=same[0])
    decision = earlier.decided or post.decision
    # What Cutline's caption has replaced in the file stays, as a stamp must.
    return replace(
        post,
        decision=decision,
        description=post.description or (earlier.description if post.decision else None),
    )
