"""Step 1: the posts that may say something about a photo, and how close each is to it."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os.path import commonprefix

from cutline.captions.archive import Archive, Hashtag, Record
from cutline.core.records import Post
from cutline.core.spelling import spaced, squash, words
from cutline.ingest.tags import is_equipment
from cutline.models import lexicon
from cutline.models.logistic import Features, Weights, probability
from cutline.models.places import kilometres
from cutline.models.vision import Vision

_TAGS = 40  # The rarest of a photo's tags are looked up.
_LOADED = 120
_NEIGHBOURS = 30
_LOOKED_AT = 12
_BURST_SECONDS = 2
_BURST_LOOK = 0.9


@dataclass(frozen=True)
class Neighbour:
    record: Record
    features: Features
    closeness: float  # The expected share of words that its caption and the photo's have in common.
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


def find_context(archive: Archive, photo: Record, weights: Weights, vision: Vision | None) -> Context:
    """A photo that has a caption is treated as if it had none, and so is every copy of that caption."""
    hidden = archive.hidden | {photo.story} if photo.source.text else archive.hidden
    near = _nearest(archive, photo, hidden)
    hashtags = archive.hashtags(photo.tags.union(*(record.tags for record in near)))
    rarity = {key: math.log((archive.posts + 1) / tag.posts) + 0.1 for key, tag in hashtags.items()}
    stories: dict[str, tuple[float, Record, dict[str, float]]] = {}
    for record in near:
        if _is_context(photo, record, hashtags):
            features = _features(photo, record, rarity)
            closeness = probability(weights, features)
            if closeness > stories.get(record.story, (-1.0,))[0]:
                stories[record.story] = closeness, record, features
    ranked = sorted(stories.values(), key=lambda found: (-found[0], found[1].post.key))[:_NEIGHBOURS]
    looks = _looks(photo.post, [record.post for _, record, _ in ranked[:_LOOKED_AT]], vision)
    neighbours = []
    for _, record, features in ranked:
        others = [(weight**2, other) for weight, other, _ in ranked[:10] if other is not record]
        agreed = sum(weight * likeness(record.lead, other.lead) for weight, other in others)
        features["consensus"] = agreed / (sum(weight for weight, _ in others) + 0.1)
        look = looks.get(record.post.key)
        if looks:
            features["look"] = 5 * ((min(looks.values()) if look is None else look) - 0.75)
        burst = _is_burst(photo.post, record.post, look) and record.tags == photo.tags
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


def _features(photo: Record, other: Record, rarity: Mapping[str, float]) -> dict[str, float]:
    def mass(tags: Collection[str]) -> float:
        return sum(rarity.get(tag, 0.0) for tag in tags) or 1e-9

    post, near = photo.post, other.post
    shared = mass(photo.tags & other.tags)
    lead = squash(other.lead)
    exact = all(one.taken and one.taken.precision == "second" for one in (post, near))
    gap = abs(post.time - near.time)
    features = {
        "bias": 1.0,
        "tags_covered": shared / mass(photo.tags),
        "tags_matched": shared / mass(other.tags),
        "tags_equal": float(photo.tags == other.tags),
        "tags_shared": math.log1p(shared) / 3,
        "tags_in_caption": math.log1p(sum(rarity.get(t, 0.0) for t in photo.tags if len(t) > 3 and t in lead))
        / 3,
        "other_tags_in_caption": math.log1p(
            sum(len(tag) > 3 and tag in lead for tag in other.tags - photo.tags)
        ),
        "minutes_apart": math.log1p(gap / 60) / 8 if exact else 0.0,
        "no_clock": float(not exact),
        "other_day": float(not exact and gap > 0),
        "vague_date": float(post.taken is None or post.taken.is_vague),
        "same_owner": float(post.owner is not None and post.owner == near.owner),
        "other_owner": float(post.owner != near.owner),
        "frame_number": _frame_nearness(post.id, near.id),
        "short_caption": float(len(other.lead.split()) < 5),
        "foreign_caption": float(other.source.language != "en"),
    }
    if post.lat is not None and post.lon is not None and near.lat is not None and near.lon is not None:
        features["distance"] = math.log1p(kilometres((post.lat, post.lon), (near.lat, near.lon))) / 4
    return features


def _frame_nearness(first: str, second: str) -> float:
    """Near 1 for ids that differ only in a number, and that by little."""
    stem = commonprefix([first, second]).rstrip("0123456789")  # noqa: RUF071
    ends = first[len(stem) :], second[len(stem) :]
    if not all(end.isdecimal() and len(end) < 19 for end in ends):
        return 0.0
    return 1 / (1 + math.log1p(abs(int(ends[0]) - int(ends[1]))))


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
    timed = all(one.taken and one.taken.precision == "second" for one in (post, other))
    one_camera = post.owner == other.owner and (post.owner is not None or look is not None)
    alike = look is None or look >= _BURST_LOOK
    return timed and one_camera and alike and abs(post.time - other.time) <= _BURST_SECONDS


@lru_cache(maxsize=50_000)
def _content(sentence: str) -> frozenset[str]:
    return frozenset(words(sentence)) - lexicon.function_words()


def likeness(first: str, second: str) -> float:
    """The F1 of two sentences' content words."""
    one, other = _content(first), _content(second)
    return 2 * len(one & other) / (len(one) + len(other) or 1)
