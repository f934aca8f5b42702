"""Finds a photo's neighbours: the posts that may say something about it, each with its closeness."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from cutline.captions.gather.bursts import ALIKE, is_burst
from cutline.captions.gather.neighbour_features import first_guess, pair_features, with_relative_features
from cutline.captions.gather.scenes import is_same_scene
from cutline.captions.graph_reader import GraphReader, LinkedPost
from cutline.core.dates import DAY
from cutline.core.records import Post
from cutline.core.spelling import spaced, squash
from cutline.graph.posts.photo_context import Hashtag
from cutline.ingest.text.keyword_names import is_equipment
from cutline.models.logistic import Features, Weights, probability
from cutline.models.text import lexicon

_TAGS = 40  # The rarest of a photo's tags are looked up.
FEW_TAGS = 12  # A longer list is a whole shoot's, or is there to be found by.
_CLOSEST, _CLOSEST_PEERS, _PER_KEYWORD = 10, 4, 3
_PEER_TAGS = 14
_SHOOT_SECONDS = 6 * 3_600
_LOADED = 120
_NEIGHBOURS = 30
_STAMP = 0.9  # The closeness of a photo's own stamped description.


@dataclass(frozen=True)
class Neighbour:
    photo: LinkedPost
    features: Features
    closeness: float  # How alike its caption and the photo's are expected to be, from 0 to 1.
    shared: frozenset[str]
    similarity: float | None
    burst: bool

    def seconds_from(self, photo: LinkedPost) -> float:
        """The seconds between the two photos, or infinity unless both times are reliable to the second."""
        posts = photo.post, self.photo.post
        timed = all(one.taken and one.taken.precision == "second" and not one.taken.doubt for one in posts)
        return abs(posts[0].time - posts[1].time) if timed else math.inf


@dataclass(frozen=True)
class Context:
    """A photo with its neighbours, closest first and one for each distinct first sentence.

    `peers` holds, for each of the photo's tags, captions of any date that carry it.
    """

    photo: LinkedPost
    neighbours: tuple[Neighbour, ...]
    hashtags: Mapping[str, Hashtag]
    hidden: frozenset[str]
    stamped: bool = False  # The photo is among its own neighbours, for the description of its batch.
    peers: Mapping[str, tuple[Neighbour, ...]] = field(default_factory=dict)

    @cached_property
    def sources(self) -> tuple[Neighbour, ...]:
        """The neighbours, and then the peers that are none of them, those with most tags in common first."""
        others = {one.photo.lead_key: one for found in self.peers.values() for one in found}
        for one in self.neighbours:
            others.pop(one.photo.lead_key, None)
        ordered = sorted(
            others.values(), key=lambda one: (-overlap(self.photo, one.photo), one.photo.lead_key)
        )
        return *self.neighbours, *ordered

    @cached_property
    def closest(self) -> tuple[Neighbour, ...]:
        """The first neighbours and peers, and for each keyword a few captions that spell it out."""
        others = self.sources[len(self.neighbours) :]
        wanted = {one.photo for one in (*self.neighbours[:_CLOSEST], *others[:_CLOSEST_PEERS])}
        for tag in self.photo.post.keywords:
            parts, key = set(lexicon.stems(tag.partition("(")[0])), squash(tag)
            carrying = [one.photo for one in self.sources if key in one.photo.tags]
            spelling = [one for one in carrying if parts <= one.lead_stems or not carrying[_PER_KEYWORD:]]
            wanted.update(spelling[:_PER_KEYWORD])
        return tuple(one for one in self.sources if one.photo in wanted)

    def is_passed_over(self, tag: str) -> bool:
        """Whether several captions have a keyword and none uses its words, as with a workflow keyword."""
        carrying = [one.photo for one in self.sources if squash(tag) in one.photo.tags]
        parts = set(lexicon.stems(tag.partition("(")[0]))
        return len(carrying) >= _PER_KEYWORD and not any(parts <= one.text_stems for one in carrying)

    @cached_property
    def shoot(self) -> tuple[Neighbour, ...]:
        """The neighbours that were shot with the photo."""
        return tuple(one for one in self.neighbours if _same_shoot(self.photo.post, one.photo.post))

    @cached_property
    def scene_edits(self) -> tuple[Neighbour, ...]:
        """The frames of its scene whose captions an editor has written here."""
        return tuple(
            one
            for one in self.neighbours
            if one.photo.post.decided
            and one.photo.source.state == "edited"
            and (one.burst or is_same_scene(one.seconds_from(self.photo), one.similarity))
        )

    @property
    def pictures(self) -> list[str]:
        """The paths of the pictures to compare for reranking the neighbours, the photo's own first."""
        others = [one.photo.post.image for one in self.neighbours[:_CLOSEST] if one.photo.post.image]
        return [self.photo.post.image, *others] if self.photo.post.image and others else []


def overlap(photo: LinkedPost, other: LinkedPost) -> float:
    return len(photo.tags & other.tags) / (len(photo.tags | other.tags) or 1)


def with_batch_description(context: Context) -> Context:
    stamp = Neighbour(context.photo, {}, _STAMP, context.photo.tags, None, False)
    neighbours = sorted((stamp, *context.neighbours), key=lambda one: not one.burst)
    return replace(context, neighbours=tuple(neighbours), stamped=True)


def find_context(
    graph: GraphReader, photo: LinkedPost, weights: Weights, frames: Sequence[LinkedPost] = ()
) -> Context:
    """Find and rank a photo's neighbours and peers, ignoring its own caption and every copy of it.

    `frames` are the captioned frames of its burst, which are context whatever their tags.
    """
    hidden = graph.hidden | {photo.lead_key} if photo.source.text else graph.hidden
    shot = {frame.post.key: frame for frame in frames if frame.lead_key not in hidden}
    near = [*shot.values(), *(one for one in _nearest(graph, photo, hidden) if one.post.key not in shot)]
    hashtags = graph.hashtags(photo.tags.union(*(other.tags for other in near)))
    rarity = {key: math.log((graph.posts + 1) / tag.posts) + 0.1 for key, tag in hashtags.items()}
    found = [
        (other, pair_features(photo, other, rarity))
        for other in near
        if other.post.key in shot or _is_context(photo, other, hashtags)
    ]
    distinct: dict[str, tuple[LinkedPost, dict[str, float]]] = {}
    for other, features in sorted(
        found, key=lambda pair: (pair[0].post.key not in shot, -first_guess(pair[1]), pair[0].post.key)
    ):
        distinct.setdefault(other.lead_key, (other, features))
    found = list(distinct.values())[:_NEIGHBOURS]
    with_relative_features(photo, found)
    neighbours = (
        Neighbour(
            other,
            features,
            probability(weights, features),
            photo.tags & other.tags,
            None,
            other.post.key in shot or (other.tags == photo.tags and is_burst(photo.post, other.post)),
        )
        for other, features in found
    )
    ordered = _ordered(neighbours)
    if sum(one.burst and one.photo.post.key not in shot for one in ordered) > 1:
        # One burst has one caption. These were filed together, and not shot together.
        ordered = _ordered(replace(one, burst=one.photo.post.key in shot) for one in ordered)
    peers = _peers(graph, photo, hashtags, hidden)
    hashtags |= graph.hashtags({tag for found in peers.values() for one in found for tag in one.photo.tags})
    return Context(photo, ordered, hashtags, hidden, peers=peers)


def with_likeness(context: Context, weights: Weights, embeddings: Mapping[str, float]) -> Context:
    """Rerank the neighbours by picture. `embeddings` holds each one's similarity to the photo's, by path."""
    if not embeddings:
        return context
    photo, neighbours = context.photo, []
    for one in context.neighbours:
        similarity = embeddings.get(one.photo.post.image or "")
        features = {
            **one.features,
            "look": 5
            * ((min(embeddings.values()) if similarity is None else similarity) - max(embeddings.values())),
        }
        timed = one.photo.tags == photo.tags and is_burst(photo.post, one.photo.post, similarity)
        burst = timed or (
            one.burst and (similarity is None or similarity >= ALIKE or one.photo.tags != photo.tags)
        )
        closeness = probability(weights, features)
        neighbours.append(
            replace(one, features=features, closeness=closeness, similarity=similarity, burst=burst)
        )
    return replace(context, neighbours=_ordered(neighbours))


def _ordered(neighbours: Iterable[Neighbour]) -> tuple[Neighbour, ...]:
    return tuple(sorted(neighbours, key=lambda one: (not one.burst, -one.closeness)))


def _peers(
    graph: GraphReader, photo: LinkedPost, hashtags: Mapping[str, Hashtag], hidden: Collection[str]
) -> dict[str, tuple[Neighbour, ...]]:
    shared = [key for key in photo.tags if key in hashtags and hashtags[key].posts > 1]
    tags = sorted(shared, key=lambda key: (hashtags[key].posts, key))[:_PEER_TAGS]
    return {
        tag: tuple(Neighbour(one, {}, 0.0, photo.tags & one.tags, None, False) for one in others)
        for tag, others in graph.peers(photo.post, tags, hidden).items()
    }


def _same_shoot(post: Post, other: Post) -> bool:
    """Whether two posts share a day and an event or venue, or one photographer took them within hours."""
    if not (post.taken and other.taken) or post.taken.is_vague or other.taken.is_vague:
        return False
    stated = (post.event and post.event == other.event) or (post.venue and post.venue == other.venue)
    if stated:
        return post.time // DAY == other.time // DAY
    timed = post.taken.precision == other.taken.precision == "second"
    return timed and post.owner == other.owner and abs(post.time - other.time) <= _SHOOT_SECONDS


def _nearest(graph: GraphReader, photo: LinkedPost, hidden: Collection[str]) -> list[LinkedPost]:
    equipment = {squash(tag) for tag in photo.post.keywords if is_equipment(tag)}
    counts = {key: tag.posts for key, tag in graph.hashtags(photo.tags - equipment).items() if tag.posts > 1}
    tags = sorted(counts, key=lambda key: (counts[key], key))[:_TAGS]
    # An accepted draft repeats what Cutline took from people's captions. Beside those it would confirm its
    # own
    # guesses, and what it has left out would count against them.
    for accepted in (False, True) if tags else ():
        scores: Counter[str] = Counter()
        gaps: dict[str, float] = {}
        for tag, posts in graph.window(photo.post, tags, accepted=accepted).items():
            for key, time in posts.items():
                scores[key] += round(1000 * math.log((graph.posts + 1) / counts[tag]))
                gaps[key] = abs(time - photo.post.time)
        keys = sorted(scores.keys() - {photo.post.key}, key=lambda key: (-scores[key], gaps[key], key))
        others = [other for other in graph.photos(keys[:_LOADED]) if other.lead_key not in hidden]
        if accepted or any(one.source.text for one in others):
            return others
    return []


def _is_context(photo: LinkedPost, other: LinkedPost, hashtags: Mapping[str, Hashtag]) -> bool:
    """Whether shared keywords relate two photos. Equipment never does, and one common word needs support."""
    shared = {
        squash(tag): tag
        for tag in photo.post.keywords
        if squash(tag) in other.tags and not is_equipment(tag) and not squash(tag).isdigit()
    }
    if len(shared) != 1:
        return bool(shared)
    [(key, tag)] = shared.items()
    return (
        not lexicon.is_common(tag.lstrip("#"))
        or (photo.post.owner is not None and photo.post.owner == other.post.owner)
        or (spaced(tag) in spaced(other.lead) and len(photo.tags) <= 2)
        or hashtags[key].entity in other.written
    )
