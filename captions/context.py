"""Step 1: the posts that may say something about a photo, and how close each is to it."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from cutline.captions.archive import Archive, Hashtag, Record
from cutline.captions.bursts import ALIKE, GAP_SECONDS
from cutline.captions.closeness import alone, among, first_guess
from cutline.core.records import Post
from cutline.core.spelling import spaced, squash
from cutline.ingest.tags import is_equipment
from cutline.models import lexicon
from cutline.models.logistic import Features, Weights, probability
from cutline.models.vision import Vision

_TAGS = 40  # The rarest of a photo's tags are looked up.
_LOADED = 120
_NEIGHBOURS = 30
_LOOKED_AT = 12
_STAMP = 0.9  # The closeness of a photo's own stamped description.


@dataclass(frozen=True)
class Neighbour:
    record: Record
    features: Features
    closeness: float  # How alike its caption and the photo's are expected to be, from 0 to 1.
    shared: frozenset[str]
    look: float | None
    burst: bool


@dataclass(frozen=True)
class Context:
    """Neighbours come closest first, one for each distinct first sentence."""

    photo: Record
    neighbours: tuple[Neighbour, ...]
    hashtags: Mapping[str, Hashtag]
    hidden: frozenset[str]
    stamped: bool = False  # The photo is among its own neighbours, for the description of its batch.


def with_stamp(context: Context) -> Context:
    stamp = Neighbour(context.photo, {}, _STAMP, context.photo.tags, None, False)
    neighbours = sorted((stamp, *context.neighbours), key=lambda one: not one.burst)
    return replace(context, neighbours=tuple(neighbours), stamped=True)


def find_context(
    archive: Archive, photo: Record, weights: Weights, vision: Vision | None, frames: Sequence[Record] = ()
) -> Context:
    """A photo that has a caption is treated as if it had none, and so is every copy of that caption.

    `frames` are the captioned frames of its burst, which are context whatever their tags.
    """
    hidden = archive.hidden | {photo.story} if photo.source.text else archive.hidden
    shot = {frame.post.key: frame for frame in frames if frame.story not in hidden}
    near = [*shot.values(), *(one for one in _nearest(archive, photo, hidden) if one.post.key not in shot)]
    hashtags = archive.hashtags(photo.tags.union(*(record.tags for record in near)))
    rarity = {key: math.log((archive.posts + 1) / tag.posts) + 0.1 for key, tag in hashtags.items()}
    found = [
        (record, alone(photo, record, rarity))
        for record in near
        if record.post.key in shot or _is_context(photo, record, hashtags)
    ]
    stories: dict[str, tuple[Record, dict[str, float]]] = {}
    for record, features in sorted(
        found, key=lambda pair: (pair[0].post.key not in shot, -first_guess(pair[1]), pair[0].post.key)
    ):
        stories.setdefault(record.story, (record, features))
    found = list(stories.values())[:_NEIGHBOURS]
    among(photo, found)
    found.sort(key=lambda pair: -probability(weights, pair[1]))
    looks = _looks(photo.post, [record.post for record, _ in found[:_LOOKED_AT]], vision)
    neighbours = []
    for record, features in found:
        look = looks.get(record.post.key)
        if looks:
            features["look"] = 5 * (looks.get(record.post.key, min(looks.values())) - max(looks.values()))
        burst = record.post.key in shot or (
            _is_burst(photo.post, record.post, look) and record.tags == photo.tags
        )
        closeness = probability(weights, features)
        neighbours.append(Neighbour(record, features, closeness, photo.tags & record.tags, look, burst))
    neighbours.sort(key=lambda neighbour: (not neighbour.burst, -neighbour.closeness))
    return Context(photo, tuple(neighbours), hashtags, hidden)


def _nearest(archive: Archive, photo: Record, hidden: Collection[str]) -> list[Record]:
    equipment = {squash(tag) for tag in photo.post.keywords if is_equipment(tag)}
    counts = {
        key: tag.posts for key, tag in archive.hashtags(photo.tags - equipment).items() if tag.posts > 1
    }
    tags = sorted(counts, key=lambda key: (counts[key], key))[:_TAGS]
    scores: Counter[str] = Counter()
    gaps: dict[str, float] = {}
    for tag, posts in archive.window(photo.post, tags).items() if tags else ():
        for key, time in posts.items():
            scores[key] += round(1000 * math.log((archive.posts + 1) / counts[tag]))
            gaps[key] = abs(time - photo.post.time)
    keys = sorted(scores.keys() - {photo.post.key}, key=lambda key: (-scores[key], gaps[key], key))
    return [record for record in archive.records(keys[:_LOADED]) if record.story not in hidden]


def _is_context(photo: Record, other: Record, hashtags: Mapping[str, Hashtag]) -> bool:
    """A camera's make ties no photos together, and one ordinary word does so only with support."""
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


def _looks(post: Post, others: Sequence[Post], vision: Vision | None) -> dict[str, float]:
    pictured = {other.key: other.image for other in others if other.image}
    if not (vision and post.image and pictured):
        return {}
    vectors = vision.looks([post.image, *pictured.values()])
    if post.image not in vectors:
        return {}
    return {
        key: float(vectors[post.image] @ vectors[path]) for key, path in pictured.items() if path in vectors
    }


def _is_burst(post: Post, other: Post, look: float | None) -> bool:
    """Frames from one camera within two seconds, which look alike as far as can be told."""
    timed = all(
        one.taken and one.taken.precision == "second" and not one.taken.doubt for one in (post, other)
    )
    one_camera = post.owner == other.owner and (post.owner is not None or look is not None)
    alike = look is None or look >= ALIKE
    return timed and one_camera and alike and abs(post.time - other.time) <= GAP_SECONDS
