"""Find the library's events, name them and store them. They are derived, and no draft uses them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cutline.core.dates import FOREVER, UNDATED, Taken
from cutline.core.errors import CutlineError
from cutline.core.respelling import respelled
from cutline.core.spelling import digest, squash, words
from cutline.graph.analytics.stored_events import (
    Event,
    EventGroup,
    begin_placing,
    event_with,
    events_are_current,
    matching_events,
    posts_of,
    replace_events,
    write_event_name,
)
from cutline.graph.database import Database
from cutline.graph.names.entity_lookup import merged_names
from cutline.graph.names.name_decisions import read_rulings
from cutline.graph.posts.post_store import StoredPost, all_posts
from cutline.graph.review.edit_history import Review, read_reviews, write_reviews
from cutline.ingest.forgotten_names import ForgottenNames
from cutline.models.event_clustering import EventPoint, find_events, inverse_frequencies
from cutline.models.text.gazetteer import town_at
from cutline.services.analytics.event_names import NAME_LENGTH, NamingFeatures, commonest, event_name
from cutline.services.library.graph_store import GraphStore


@dataclass(frozen=True, slots=True)
class _EventPost:
    key: str
    point: EventPoint
    date: str | None
    features: NamingFeatures
    city: str | None


def refresh_events(store: GraphStore) -> None:
    """Cluster all posts into events again if they are out of date, since a new post may join two events."""
    database = store.database
    with store.folder.lock("events"):
        if events_are_current(database):
            return
        begin_placing(database)
        posts: list[_EventPost] = []
        names = merged_names(database, read_rulings(database).values())
        for chunk in all_posts(database, store.progress, "Finding events"):
            posts += (_event_post(one, names) for one in chunk)
        groups = [[posts[at] for at in found] for found in find_events([one.point for one in posts])]
        rarity = inverse_frequencies(
            frozenset().union(*(one.features.topics for one in group)) for group in groups
        )
        replace_events(database, [_event_group(group, rarity) for group in groups])


def with_current_events(store: GraphStore) -> Database:
    """The database, with every post linked and placed in its event."""
    database = store.linked()
    refresh_events(store)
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


def rename_event(store: GraphStore, identifier: str, name: str) -> None:
    """Set an event's name, or clear it if empty. It is stored on the first post, to survive regrouping."""
    database, name = store.database, " ".join(name.split())
    if len(name) > NAME_LENGTH or (name and not squash(name)):
        raise CutlineError(f"An event's name has letters or digits, and up to {NAME_LENGTH} characters.")
    if ForgottenNames.of(database).named_in(name):
        raise CutlineError("This library has been told to forget that person.")
    with store.folder.lock("events"), store.writing():
        keys = posts_of(database, event_with(database, identifier))
        reviews = dict.fromkeys(keys[:1], Review()) | read_reviews(database, keys)
        names = {key: (name or None) if key == keys[0] else None for key in reviews}
        write_reviews(database, {key: replace(one, event_name=names[key]) for key, one in reviews.items()})
        if name:
            write_event_name(database, identifier, name)
        else:
            begin_placing(database)


def _event_post(stored: StoredPost, names: Mapping[str, str]) -> _EventPost:
    """A post's features for clustering and naming. `names` maps merged spellings to their entity's name."""
    source, post = respelled(stored.source, names), stored.post.completed()
    features = NamingFeatures.of(source, stored.review.event_name)
    features = replace(features, tags=tuple(names.get(squash(one), one) for one in features.tags))
    setting = frozenset(
        one.alias
        for one in source.mentions
        if one.field == "description" and one.end <= len(source.lead) and one.kind != "Person"
    )
    terms = frozenset(map(squash, features.tags)) or frozenset(filter(str.isalpha, words(source.title)))
    place = None if post.lat is None or post.lon is None else (post.lat, post.lon)
    taken = post.taken
    date = None if not taken or taken.doubt else str(taken) if taken.is_vague else str(taken)[:10]
    point = EventPoint(terms, post.time, _span(taken), place, squash(post.event or ""), setting)
    return _EventPost(post.key, point, date, features, post.city)


def _span(taken: Taken | None) -> tuple[float, float] | None:
    if taken is None or taken.doubt:
        return UNDATED, FOREVER
    if taken.is_vague:
        return taken.window
    # A camera that has lost its date counts from 1 January of an earlier year.
    return (taken.time, FOREVER) if (taken.moment.month, taken.moment.day) == (1, 1) else None


def _event_group(posts: Sequence[_EventPost], rarity: Mapping[str, float]) -> EventGroup:
    """Build the event of these posts. Its id comes from the first post, so it survives later ingests."""
    dated = sorted([one for one in posts if not one.point.span] or posts, key=lambda one: one.point.time)
    name = event_name([one.features for one in posts], rarity)
    position = next((one.point.place for one in dated if one.point.place), None)
    place = commonest([one.city for one in posts], 1) or (position and town_at(*position))
    event = Event(digest(dated[0].key)[:12], name, len(posts), dated[0].date, dated[-1].date, place)
    return EventGroup(event, dated[0].point.time, dated[-1].point.time, [one.key for one in posts])
