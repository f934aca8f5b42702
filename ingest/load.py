"""Store posts in chunks. A post that has not changed is neither tagged nor written again.

Tagging, the slow part, needs no lock, so workers and editors can share it. A chunk is written only if the
graph still holds what it was made from; otherwise it is made again.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field, fields, replace
from itertools import islice
from pathlib import PurePath

from cutline.core.folders import SharedLock
from cutline.core.records import AnnotatedPost, Batch, Decision, Post
from cutline.core.spelling import digest
from cutline.graph.database import Database, Row
from cutline.graph.posts.post_store import StoredPost, delete_posts, stored_posts, untagged_keys, write_posts
from cutline.graph.review.edit_history import HistoryEntry, review_properties
from cutline.graph.review.history import entries_of, with_entries
from cutline.ingest.annotate import Annotator, untagged
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.ingest.formats.photos.capture_time import clock_doubt
from cutline.ingest.formats.photos.folder_patterns import with_path
from cutline.ingest.formats.photos.photo_copies import merge_copy
from cutline.ingest.formats.photos.tagset import fingerprint

CHUNK = 500


@dataclass(frozen=True)
class Update:
    """A stored post, what it is to become, and other properties to set with it."""

    stored: StoredPost
    post: Post
    properties: Row = field(default_factory=dict)


@dataclass(frozen=True)
class _Plan:
    """A pending write. `stored` is what the graph held for the keys `asked`, and `keys` are the results'."""

    asked: Sequence[str]
    stored: Mapping[str, StoredPost]
    forgotten: ForgottenNames
    keys: Sequence[str]
    sources: Mapping[str, AnnotatedPost]  # By digest.
    properties: Mapping[str, Row]
    superseded: Sequence[str] = ()


class Loader:
    """Stores posts. `readers` names the taggers, so a post is tagged again once its language has a model."""

    def __init__(
        self, database: Database, annotator: Annotator, readers: str, writing: SharedLock, linking: SharedLock
    ) -> None:
        self._database, self._annotator, self._readers = database, annotator, readers
        self._writing, self._linking = writing, linking

    def load(
        self, posts: Iterable[Post], options: Batch, only: Collection[str] | None = None
    ) -> Iterator[tuple[str, bool]]:
        """Yield each post's key in the library, and whether it was written.

        With `only`, the options are for the posts with those ids or keys. A pattern is for all.
        """
        stream, wanted = iter(posts), set(only or ())

        def batch(post: Post) -> Batch:
            return options if only is None or wanted & {post.id, post.key} else Batch(pattern=options.pattern)

        pending: tuple[list[Post], _Plan, Future[bool]] | None = None
        with ThreadPoolExecutor(1) as writer:  # Neo4j writes one chunk while the next is tagged.
            while chunk := list(islice(stream, CHUNK)):
                plan = self._plan_merge(chunk, batch)
                yield from self._finish(*pending, batch) if pending else ()
                pending = chunk, plan, writer.submit(self._commit, plan)
            yield from self._finish(*pending, batch) if pending else ()

    def update(self, updates: Callable[[], Sequence[Update]], tags: bool = True) -> None:
        """Change stored posts. `updates` reads them, and is called again if one changes meanwhile.

        Without `tags`, only their captions may change, and the names in those are left for `tag_waiting`.
        """

        def planned() -> _Plan:
            wanted, forgotten = updates(), ForgottenNames.of(self._database)
            stored = {one.post.key: one.stored for one in wanted}
            if tags:
                sources = self._sources([one.post for one in wanted], {}, forgotten)
            else:
                sources = {
                    digest(repr(one.post)): untagged(forgotten.without(one.post), one.stored.source)
                    for one in wanted
                }
            properties = {
                one.post.key: one.properties | ({} if tags else {"untagged": True}) for one in wanted
            }
            return _Plan(list(stored), stored, forgotten, list(stored), sources, properties)

        self._until_committed(planned)

    def tag_waiting(self) -> None:
        def updates() -> list[Update]:
            return [Update(one, one.post) for one in stored_posts(self._database, keys).values()]

        while keys := untagged_keys(self._database, CHUNK):
            self.update(updates)

    def _plan_merge(self, posts: Sequence[Post], batch: Callable[[Post], Batch]) -> _Plan:
        asked = [key for post in posts for key in (post.key, *post.twins, *post.replaces)]
        stored, forgotten = stored_posts(self._database, asked), ForgottenNames.of(self._database)
        merged, superseded = _merged(posts, stored, batch)
        known = {one.post.key: one for one in stored.values()}
        sources = self._sources(list(merged.values()), known, forgotten)
        properties = {
            one.post.key: _history_properties(earlier, one, forgotten)
            for one in sources.values()
            if (earlier := known.get(one.post.key))
        }
        return _Plan(asked, stored, forgotten, list(merged), sources, properties, sorted(superseded))

    def _sources(
        self, posts: Sequence[Post], known: Mapping[str, StoredPost], forgotten: ForgottenNames
    ) -> dict[str, AnnotatedPost]:
        """Redact and annotate the posts that are new or differ from those `known`, keyed by digest."""
        kept = {
            digest(repr((post, self._readers)) + _fields_outside_repr(post)): post
            for post in map(forgotten.without, posts)
        }
        marks = {one.digest for one in known.values()}
        changed = {mark: post for mark, post in kept.items() if mark not in marks}
        return dict(zip(changed, self._annotator.annotate(list(changed.values())), strict=True))

    def _commit(self, plan: _Plan) -> bool:
        if not (plan.sources or plan.superseded):
            return True
        with self._linking if plan.superseded else nullcontext(), self._writing:
            now = stored_posts(self._database, plan.asked), ForgottenNames.of(self._database)
            if now != (plan.stored, plan.forgotten):
                return False
            write_posts(self._database, plan.sources, plan.properties)
            delete_posts(self._database, plan.superseded)
        return True

    def _until_committed(self, planned: Callable[[], _Plan]) -> _Plan:
        """Plan and commit, with retries. The third try holds the locks, so that editors cannot starve it."""
        for _ in range(2):
            if self._commit(plan := planned()):
                return plan
        with self._linking, self._writing:
            self._commit(plan := planned())
        return plan

    def _finish(
        self, posts: Sequence[Post], plan: _Plan, committed: Future[bool], batch: Callable[[Post], Batch]
    ) -> list[tuple[str, bool]]:
        if not committed.result():
            plan = self._until_committed(lambda: self._plan_merge(posts, batch))
        written = {source.post.key for source in plan.sources.values()}
        return [(key, key in written) for key in plan.keys]


def _fields_outside_repr(post: Post) -> str:
    """The fields that a post's repr leaves out, for its digest. Empty ones leave the digest unchanged."""
    return " private" * post.private + "".join(f" {one}" for one in (post.state, post.country) if one)


def _history_properties(stored: StoredPost, source: AnnotatedPost, forgotten: ForgottenNames) -> Row:
    """The properties that add a file's changed caption to the post's history, if it has a history."""
    same = forgotten.without(stored.post).description == source.post.description
    if same or not entries_of(stored):
        return {}
    text = source.replaced if source.post.decided else source.text
    return review_properties(
        with_entries(stored, HistoryEntry("original", Decision(text, "edited") if text else None))
    )


def _merged(
    posts: Sequence[Post], stored: Mapping[str, StoredPost], batch: Callable[[Post], Batch]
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
            post = merge_copy(post, earlier)
        elif earlier and post.partial:
            post = _filled(post, earlier)
        twins = {*own, *post.twins, *(twin for one in selves for twin in (one.post.key, *one.post.twins))}
        post = replace(post, key=key, twins=tuple(sorted(twins - {key})), replaces=())
        if others:
            post = _with_stored_state(post, next((one for one in others if one.post.decided), others[0]))
        merged[key] = with_path(replace(post, batch=batch(post).over(post.batch)))
    return merged, superseded


def _filled(post: Post, earlier: Post) -> Post:
    """A partial post, such as one from a listing, with its gaps filled from the earlier post."""
    empty = [one.name for one in fields(post) if getattr(post, one.name) in (None, ())]
    credited = earlier.creator and (earlier.files or not post.creator)
    kept = [*empty, "origin", "collection", *["owner"] * bool(credited)]
    post = replace(post, **{name: getattr(earlier, name) for name in kept})
    return replace(post, tags=tuple(dict.fromkeys((*earlier.tags, *post.tags)))) if earlier.files else post


def _with_stored_state(post: Post, stored: StoredPost) -> Post:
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
            # A person has written in the file since.
            return replace(post, edited=post.edited or bool(earlier.decision and post.files))
        # Some program has dropped Cutline's record and kept its words.
        post = replace(post, description=None, edited=False, decision=same[0])
    decision = earlier.decided or post.decision
    # What Cutline's caption has replaced in the file stays, as a stamp must.
    return replace(
        post,
        decision=decision,
        edited=post.edited or (earlier.edited and post.description == earlier.description),
        description=post.description or (earlier.description if post.decision else None),
    )
