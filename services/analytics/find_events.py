"""Find the library's events, name them and store them. They are derived, and no draft uses them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from sys import intern

from cutline.core.dates import FOREVER, UNDATED, Taken
from cutline.core.errors import CutlineError
from cutline.core.records import Source
from cutline.core.spelling import digest, squash, words
from cutline.graph.analytics.stored_events import (
    Event,
    EventGroup,
    begin_placing,
    events_are_current,
    matching_events,
    replace_events,
)
from cutline.graph.database import Database
from cutline.graph.posts.sources import all_posts
from cutline.ingest.text.keyword_names import is_equipment
from cutline.models.event_clustering import Sighting, find_events, rarities
from cutline.models.text.gazetteer import town_at
from cutline.services.library.workspace import Workspace

_NAME_TAGS = 3
_MENTIONS = 6
_NAME_LENGTH = 80


@dataclass(frozen=True, slots=True)
class _Member:
    key: str
    sighting: Sighting
    date: str | None
    stated: str | None  # The event that a field, an option or its folder gives.
    title: str
    tags: tuple[str, ...]  # To name its event by. With none, the first names in its caption.
    city: str | None

    @property
    def labels(self) -> frozenset[str]:
        return frozenset(map(squash, self.tags))


def refresh_events(workspace: Workspace) -> None:
    """All are found again, since a new post may join two of them."""
    database = workspace.database
    with workspace.folder.lock("events"):
        if events_are_current(database):
            return
        begin_placing(database)
        posts: list[_Member] = []
        for chunk in all_posts(database):
            posts += (_member(one.source) for one in chunk)
            workspace.progress("Finding events", len(posts), None)
        groups = [[posts[at] for at in found] for found in find_events([one.sighting for one in posts])]
        rarity = rarities(frozenset().union(*(one.labels for one in group)) for group in groups)
        replace_events(database, [_described(group, rarity) for group in groups])


def with_current_events(workspace: Workspace) -> Database:
    """The database, with every post linked and placed in its event."""
    database = workspace.linked()
    refresh_events(workspace)
    return database


def event_named(database: Database, text: str) -> Event:
    """The event with this id or this name, or the only one that has the text in its name."""
    best = matching_events(database, text, squash(text))
    if not best:
        raise CutlineError(f"The library has no event {text!r}; the report of events lists them.")
    if len(best) > 1:
        listed = "; ".join(f"{one.id} ({one.name}, {one.first or 'undated'})" for one in best[:5])
        raise CutlineError(f"Several events fit {text!r}; give the id of one, such as {listed}.")
    return best[0]


def _member(source: Source) -> _Member:
    post = source.post.completed()
    tags = tuple(intern(tag) for tag in post.keywords if squash(tag) and not is_equipment(tag))
    terms = frozenset(map(squash, tags)) or frozenset(filter(str.isalpha, words(source.title)))
    place = None if post.lat is None or post.lon is None else (post.lat, post.lon)
    taken = post.taken
    date = None if not taken or taken.doubt else str(taken) if taken.is_vague else str(taken)[:10]
    return _Member(
        post.key,
        Sighting(terms, post.time, _span(taken), place),
        date,
        post.event or post.from_path.event,
        source.title[: 2 * _NAME_LENGTH],
        tags or tuple(intern(one.text) for one in source.mentions[:_MENTIONS] if squash(one.text)),
        post.city,
    )


def _span(taken: Taken | None) -> tuple[float, float] | None:
    if taken is None or taken.doubt:
        return UNDATED, FOREVER
    if taken.is_vague:
        return taken.window
    # A camera that has lost its date counts from 1 January of an earlier year.
    return (taken.time, FOREVER) if (taken.moment.month, taken.moment.day) == (1, 1) else None


def _described(posts: Sequence[_Member], rarity: Mapping[str, float]) -> EventGroup:
    """Its id comes from its first post, so that it outlasts later ingests."""
    dated = sorted(
        [one for one in posts if not one.sighting.span] or posts, key=lambda one: one.sighting.time
    )
    name = _name(posts, rarity)
    name = name if len(name) <= _NAME_LENGTH else name[:_NAME_LENGTH].rsplit(" ", 1)[0].rstrip(",") + "…"
    position = next((one.sighting.place for one in dated if one.sighting.place), None)
    place = _commonest([one.city for one in posts], 1) or (position and town_at(*position))
    event = Event(digest(dated[0].key)[:12], name, len(posts), dated[0].date, dated[-1].date, place)
    return EventGroup(event, dated[0].sighting.time, dated[-1].sighting.time, [one.key for one in posts])


def _name(posts: Sequence[_Member], rarity: Mapping[str, float]) -> str:
    """What most of its posts call it, or else the tags that set it apart."""
    most = len(posts) // 2 + 1
    if name := _commonest([one.stated for one in posts], most) or _commonest(
        [one.title for one in posts], most
    ):
        return name
    spellings = {squash(tag): tag.lstrip("#") for one in reversed(posts) for tag in one.tags}
    counts = Counter(term for one in posts for term in one.labels)
    chosen: list[str] = []
    for term in sorted(counts, key=lambda term: (-(counts[term] ** 2) * rarity[term], -len(term), term)):
        typical = not chosen or 2 * counts[term] > counts[chosen[0]]
        if (
            typical
            and len(chosen) < _NAME_TAGS
            and not any(term in other or other in term for other in chosen)
        ):
            chosen.append(term)
    return ", ".join(spellings[term] for term in chosen) or posts[0].title or "Untagged photos"


def _commonest(texts: Sequence[str | None], least: int) -> str | None:
    return next((text for text, count in Counter(filter(None, texts)).most_common(1) if count >= least), None)
