"""Store posts in chunks. A post that has not changed is neither tagged nor written again.

Tagging, the slow part, needs no lock, so workers can share it. A chunk is written only if the graph still
holds what it was merged with; otherwise it is merged again under the lock.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, fields, replace
from itertools import islice
from pathlib import PurePath

from filelock import BaseFileLock

from cutline.core.records import Batch, Decision, Post, Source
from cutline.core.spelling import digest
from cutline.graph.database import Database
from cutline.graph.posts.sources import Stored, delete_posts, stored_posts, write_posts
from cutline.ingest.annotate import Annotator
from cutline.ingest.forgotten_names import Forgotten
from cutline.ingest.formats.photos.capture_time import clock_doubt
from cutline.ingest.formats.photos.folder_patterns import with_path
from cutline.ingest.formats.photos.places import placed
from cutline.ingest.formats.photos.tagset import fingerprint

CHUNK = 500


@dataclass(frozen=True)
class _Plan:
    posts: Sequence[Post]
    basis: tuple[Mapping[str, Stored], Forgotten]
    keys: Sequence[str]
    sources: Mapping[str, Source]  # By digest.
    superseded: set[str]


class Loader:
    """`readers` describes the taggers in use, so that a post is read again once its language has a model.

    Whoever reads posts in order to `write` them holds `lock` throughout.
    """

    def __init__(self, database: Database, annotator: Annotator, readers: str, lock: BaseFileLock) -> None:
        self._database, self._annotator, self._readers, self.lock = database, annotator, readers, lock

    def load(self, posts: Iterable[Post], batch: Batch) -> Iterator[tuple[str, bool]]:
        """Yield each post's key in the library, and whether it was written."""
        stream = iter(posts)
        pending: tuple[_Plan, Future[bool]] | None = None
        with ThreadPoolExecutor(1) as writer:  # Neo4j writes one chunk while the next is tagged.
            while chunk := list(islice(stream, CHUNK)):
                plan = self._plan(chunk, batch)
                yield from self._finish(*pending, batch) if pending else ()
                pending = plan, writer.submit(self._commit, plan)
            yield from self._finish(*pending, batch) if pending else ()

    def write(self, posts: Sequence[Post]) -> int:
        """Write the posts as they are, and return how many."""
        if sources := self._sources(posts, {}, Forgotten.of(self._database)):
            write_posts(self._database, sources.items())
        return len(sources)

    def _basis(self, posts: Sequence[Post]) -> tuple[dict[str, Stored], Forgotten]:
        keys = [key for post in posts for key in (post.key, *post.twins, *post.replaces)]
        return stored_posts(self._database, keys), Forgotten.of(self._database)

    def _plan(self, posts: Sequence[Post], batch: Batch) -> _Plan:
        stored, forgotten = self._basis(posts)
        merged, superseded = _merged(posts, stored, batch)
        known = {one.post.key: one.digest for one in stored.values()}
        sources = self._sources(list(merged.values()), known, forgotten)
        return _Plan(posts, (stored, forgotten), list(merged), sources, superseded)

    def _sources(
        self, posts: Sequence[Post], known: Mapping[str, str], forgotten: Forgotten
    ) -> dict[str, Source]:
        """Those whose digests are not the `known` ones."""
        kept = {digest(repr((post, self._readers))): post for post in map(forgotten.without, posts)}
        changed = {mark: post for mark, post in kept.items() if mark != known.get(post.key)}
        return dict(zip(changed, self._annotator.annotate(list(changed.values())), strict=True))

    def _commit(self, plan: _Plan) -> bool:
        with self.lock:
            if self._basis(plan.posts) != plan.basis:
                return False
            if plan.sources:
                write_posts(self._database, plan.sources.items())
            if plan.superseded:
                delete_posts(self._database, plan.superseded)
        return True

    def _finish(self, plan: _Plan, committed: Future[bool], batch: Batch) -> list[tuple[str, bool]]:
        if not committed.result():
            with self.lock:
                while not self._commit(plan := self._plan(plan.posts, batch)):
                    pass  # A draft has been stored meanwhile.
        written = {source.post.key for source in plan.sources.values()}
        return [(key, key in written) for key in plan.keys]


def _merged(
    posts: Sequence[Post], stored: Mapping[str, Stored], batch: Batch
) -> tuple[dict[str, Post], set[str]]:
    """The posts as they are to be stored, by key, and the keys of stored ones that they replace."""
    merged: dict[str, Post] = {}
    superseded = set()
    for post in posts:
        selves = [stored[key] for key in (post.key, *post.twins) if key in stored]
        others = selves + [stored[key] for key in post.replaces if key in stored]
        key = selves[0].post.key if selves else post.key
        superseded |= {one.post.key for one in others} - {key}
        earlier = merged.get(key) or next((one.post for one in selves), None)
        own = (post.key, *post.twins)
        if earlier and earlier.files and post.files:
            post = placed(post, earlier)
        elif earlier and post.partial:
            post = _filled(post, earlier)
        twins = {*own, *post.twins, *(twin for one in selves for twin in (one.post.key, *one.post.twins))}
        post = replace(post, key=key, twins=tuple(sorted(twins - {key})), replaces=())
        if others:
            post = _carried(post, next((one for one in others if one.post.decided), others[0]))
        merged[key] = with_path(replace(post, batch=batch.over(post.batch)))
    return merged, superseded


def _filled(post: Post, earlier: Post) -> Post:
    """A listing says less of a photo than its own record, or its file, has said."""
    empty = [one.name for one in fields(post) if getattr(post, one.name) in (None, ())]
    credited = earlier.creator and (earlier.files or not post.creator)
    kept = [*empty, "origin", "collection", *["owner"] * bool(credited)]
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
        drafted = stored.draft.caption if stored.draft else None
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
