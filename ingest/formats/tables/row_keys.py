"""Keys for the rows of a table whose ids are mere numbers, so that no row takes another photo's place.

A row's number does not say which photo it is: two tables both have a row 1, and a new row moves the others.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePath

from cutline.core.records import Post
from cutline.core.spelling import digest, words
from cutline.ingest.formats.read_options import Entry, Found

_DIGITS = 4  # A longer id is taken for a catalogue's own number.


@dataclass(frozen=True)
class _Row:
    key: str
    id: str
    words: frozenset[str]
    table: str
    decided: bool

    @classmethod
    def of(cls, post: Post) -> "_Row":
        return cls(post.key, post.id, _words(post), post.origin or "", bool(post.decided))


def are_alike(one: Post, other: Post) -> bool:
    """Whether two records may be versions of one."""
    return _alike(_words(one), _words(other))


class RowKeys:
    """Assigns keys to numbered rows. `stored` gives a collection's posts.

    Tables whose own ids count from 1 are kept apart only in a shoot.
    """

    def __init__(self, stored: Callable[[str], Iterable[Post]], is_shoot: bool) -> None:
        self._stored, self._is_shoot = stored, is_shoot
        self._series: dict[
            str, dict[str, list[_Row]]
        ] = {}  # By collection, and by what their keys start with.

    def keyed(self, found: Iterable[Found]) -> Iterator[Found]:
        for _, group in groupby(found, lambda one: one.file):
            for one in group:
                if self._is_counted(one):
                    yield from self._table([one, *group])  # noqa: B031
                else:
                    yield one

    def _is_counted(self, one: Found) -> bool:
        if not (isinstance(one, Entry) and isinstance(post := one.content, Post) and post.origin):
            return False
        if one.numbered:
            return not post.image
        own = self._is_shoot and post.key == f"{post.collection}#{post.id}"
        return own and post.id.isdecimal() and len(post.id) <= _DIGITS

    def _table(self, found: Sequence[Found]) -> Iterator[Found]:
        entries = {at: one for at, one in enumerate(found) if isinstance(one, Entry)}
        posts = {at: one.content for at, one in entries.items() if isinstance(one.content, Post)}
        rows, numbered = list(map(_Row.of, posts.values())), entries[0].numbered
        series = self._series_of(collection := posts[0].collection)
        start = next(
            (name for name, known in series.items() if any(one.table == rows[0].table for one in known)), None
        )
        start = start or next((name for name in series if _is_version(rows, series[name], numbered)), None)
        if not start:
            clashes = {one.key for one in series[collection]} & {one.key for one in rows}
            apart = clashes and (numbered or rows[0].id.lstrip("0") == "1")
            start = (
                f"{collection}#{digest(repr([sorted(one.words) for one in rows]))[:8]}"
                if apart
                else collection
            )
        keys = _by_content(rows, series[start], start) if numbered else [f"{start}#{one.id}" for one in rows]
        series[start] += [replace(row, key=key) for row, key in zip(rows, keys, strict=True)]
        keyed = {at: replace(post, key=key) for (at, post), key in zip(posts.items(), keys, strict=True)}
        return (
            entries[at]._replace(content=keyed[at]) if at in keyed else one for at, one in enumerate(found)
        )

    def _series_of(self, collection: str) -> dict[str, list[_Row]]:
        if collection not in self._series:
            self._series[collection] = defaultdict(list)
            for post in self._stored(collection):
                if post.origin and post.key.startswith(f"{collection}#"):
                    self._series[collection][
                        post.key.removesuffix(f"#{post.id}")
                        if "#" in post.id
                        else post.key.rpartition("#")[0]
                    ].append(_Row.of(post))
        return self._series[collection]


def _words(post: Post) -> frozenset[str]:
    texts = (post.title, post.description, post.city, *post.keywords)
    picture = PurePath(post.image).stem if post.image and PurePath(post.image).stem != post.id else None
    return frozenset(
        (
            *(word for text in texts for word in words(text or "")),
            *map(str, filter(None, (post.taken, picture))),
        )
    )


def _alike(one: frozenset[str], other: frozenset[str]) -> bool:
    return 2 * len(one & other) >= max(len(one), len(other))


def _is_version(rows: Sequence[_Row], known: Sequence[_Row], numbered: bool) -> bool:
    """Whether the rows are a version of a known table: most match, or one does and the file name too."""
    if numbered:
        same, among = (
            len({one.words for one in rows} & {one.words for one in known}),
            min(len(rows), len(known)),
        )
    else:
        by_id: Mapping[str, _Row] = {one.id: one for one in known}
        pairs = [_alike(one.words, by_id[one.id].words) for one in rows if one.id in by_id]
        same, among = sum(pairs), len(pairs)
    named = PurePath(rows[0].table).name in {PurePath(one.table).name for one in known}
    return same > (0 if named else among / 2)


def _by_content(rows: Sequence[_Row], known: Sequence[_Row], start: str) -> list[str]:
    """The rows' keys. An unchanged row keeps its key anywhere, and an edited one that of its position."""
    keys: dict[int, str] = {}
    taken: set[str] = set()
    equal: dict[frozenset[str], list[_Row]] = defaultdict(list)
    placed: dict[str, list[_Row]] = defaultdict(list)
    for one in reversed(known):
        equal[one.words].append(one)
        placed[one.id].append(one)

    def match(candidates: Callable[[_Row], Iterable[_Row]]) -> None:
        for at, row in enumerate(rows):
            if at not in keys and (
                key := next((one.key for one in candidates(row) if one.key not in taken), None)
            ):
                taken.add(keys.setdefault(at, key))

    def popped(row: _Row) -> Iterator[_Row]:
        while equal[row.words]:
            yield equal[row.words].pop()

    match(lambda row: (one for one in placed[row.id] if one.words == row.words))
    match(popped)
    match(
        lambda row: (
            one
            for one in placed[row.id]
            if _alike(one.words, row.words) or (one.table == row.table and not one.decided)
        )
    )
    used = {one.key for one in known}
    fresh = (
        key + f"-{digest(repr(sorted(row.words)))[:8]}" * (key in used)
        for row in rows
        if (key := f"{start}#{row.id}")
    )
    return [keys.get(at, key) for at, key in enumerate(fresh)]
