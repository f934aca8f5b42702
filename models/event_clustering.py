"""Group posts into events by their tags, time and place. Who took them plays no part."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from cutline.core.dates import DAY
from cutline.models.text.gazetteer import kilometres

_MIN_COSINE = 0.3  # The cosine of two posts' TF-IDF vectors.
_MAX_GAP = DAY
_LONGEST = 16 * DAY  # Or a subject that is photographed daily would be one endless event.
_FAR_KM = 50
_SPOT_KM, _SPOT_SECONDS = 0.3, 3 * 3_600
_RECENT = 6  # Earlier posts that are compared, for each of a post's rarest terms.
_RAREST = 8
_HOUR = 3_600


@dataclass(frozen=True, slots=True)
class EventPoint:
    """A post to cluster. `terms` are its tags. `span` bounds its time, where `time` cannot be trusted.

    `event` is the key of the event that people gave it. `setting` has its caption's names, except people's.
    """

    terms: frozenset[str]
    time: float
    span: tuple[float, float] | None
    place: tuple[float, float] | None
    event: str = ""
    setting: frozenset[str] = frozenset()


def find_events(posts: Sequence[EventPoint]) -> list[list[int]]:
    """Cluster posts into events, each a list of indices into `posts`. The closest links merge first."""
    from scipy.cluster.hierarchy import DisjointSet  # Slow to import.

    alike: dict[EventPoint, list[int]] = defaultdict(list)
    for at, post in enumerate(posts):
        place = post.place and (round(post.place[0], 3), round(post.place[1], 3))
        alike[replace(post, time=post.time // _HOUR * _HOUR, place=place)].append(at)
    units = sorted(
        alike,
        key=lambda one: (
            one.time,
            sorted(one.terms),
            one.span or (),
            one.place or (),
            one.event,
            sorted(one.setting),
        ),
    )
    events = DisjointSet(range(len(units)))
    spans = [(one.time, one.time) for one in units]
    for _, first, second in sorted(_links(units), reverse=True):
        times = (*spans[events[first]], *spans[events[second]])
        if max(times) - min(times) <= _LONGEST and events.merge(first, second):
            spans[events[first]] = min(times), max(times)
    for stray, home in list(_undated_matches(units, events.subsets())):
        events.merge(stray, home)
    return [sorted(at for unit in event for at in alike[units[unit]]) for event in events.subsets()]


def _undated_matches(units: Sequence[EventPoint], events: Sequence[set[int]]) -> Iterator[tuple[int, int]]:
    """Pair each group that has no sure date with the one dated event, if any, that has the same tags."""
    dated: dict[frozenset[str], dict[int, float]] = defaultdict(dict)
    for first, event in ((min(event), event) for event in events):
        for unit in (units[at] for at in event if units[at].terms and not units[at].span):
            dated[unit.terms][first] = unit.time
    for event in (event for event in events if all(units[at].span for at in event)):
        found = (
            home
            for unit in (units[at] for at in event)
            for home, time in dated[unit.terms].items()
            if unit.span and unit.span[0] <= time <= unit.span[1]
        )
        if (home := next(found, None)) is not None and all(other == home for other in found):
            yield min(event), home


def inverse_frequencies(term_sets: Iterable[frozenset[str]]) -> dict[str, float]:
    """Each term's IDF over distinct sets, so that a large event does not make its own tags look common."""
    distinct = set(term_sets)
    counts = Counter(term for terms in distinct for term in terms)
    return {term: math.log((len(distinct) + 10) / count) for term, count in counts.items()}


def _links(units: Sequence[EventPoint]) -> Iterator[tuple[float, int, int]]:
    rarity = inverse_frequencies(one.terms for one in units)
    norms = [math.sqrt(math.fsum(rarity[term] ** 2 for term in one.terms)) for one in units]
    recent: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_RECENT))
    latest: dict[str, int] = {}
    for at, unit in enumerate(units):
        if unit.event in latest and unit.time - units[latest[unit.event]].time <= _MAX_GAP:
            yield 1.0, latest[unit.event], at
        latest |= {unit.event: at} if unit.event else {}
        rarest = sorted(unit.terms, key=lambda term: (-rarity[term], term))[:_RAREST]
        for earlier in {*range(max(at - _RECENT, 0), at), *(one for term in rarest for one in recent[term])}:
            other = units[earlier]
            gap = unit.time - other.time
            if gap > _MAX_GAP:
                continue
            apart = kilometres(unit.place, other.place) if unit.place and other.place else None
            shared = math.fsum(rarity[term] ** 2 for term in unit.terms & other.terms)
            cosine = shared / (norms[at] * norms[earlier] or 1)
            on_the_spot = not unit.span and apart is not None and apart <= _SPOT_KM and gap <= _SPOT_SECONDS
            untagged = not (unit.terms or other.terms) and gap <= _HOUR
            both = len(unit.setting & other.setting)
            same_setting = both > 1 and 2 * both > len(unit.setting | other.setting) and gap <= _SPOT_SECONDS
            if (cosine >= _MIN_COSINE or on_the_spot or untagged or (same_setting and not unit.span)) and (
                apart or 0
            ) <= _FAR_KM:
                yield round(cosine - gap / _MAX_GAP / 2, 6), earlier, at
        for term in unit.terms:
            recent[term].append(at)
