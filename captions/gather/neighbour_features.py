"""The features by which a photo's neighbours are ranked."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from os.path import commonprefix

from cutline.captions.graph_reader import LinkedPost
from cutline.core.spelling import squash, words
from cutline.models.text import lexicon
from cutline.models.text.gazetteer import kilometres

_OPENING = 12  # Words. They say who does what; the rest is often the same all day.
_VOTERS = 10
_DAY = 86_400


def pair_features(photo: LinkedPost, other: LinkedPost, rarity: Mapping[str, float]) -> dict[str, float]:
    """The features of a photo and one neighbour that do not depend on the other neighbours."""

    def mass(tags: Collection[str]) -> float:
        return sum(rarity.get(tag, 0.0) for tag in tags) or 1e-9

    post, near = photo.post, other.post
    shared = mass(photo.tags & other.tags)
    lead, content = squash(other.lead), _parts(other.lead)[0]
    exact = all(one.taken and one.taken.precision == "second" for one in (post, near))
    features = {
        "bias": 1.0,
        "tags_covered": shared / mass(photo.tags),
        "tags_matched": shared / mass(other.tags),
        "tags_shared": math.log1p(shared) / 3,
        "tags_in_caption": math.log1p(mass([tag for tag in photo.tags if len(tag) > 3 and tag in lead])) / 3,
        "words_in_tags": len(content & photo.tag_words) / (len(content) + 3),
        "words_in_other_tags": len(content & other.tag_words - photo.tag_words) / (len(content) + 3),
        "minutes_apart": math.log1p(abs(post.time - near.time) / 60) / 8 if exact else 0.0,
        "other_day": float(post.time // _DAY != near.time // _DAY),
        "no_clock": float(not exact),
        "vague_date": float(post.taken is None or post.taken.is_vague),
        "other_owner": float(post.owner != near.owner),
        "frame_number": _frame_nearness(post.id, near.id),
        "length": math.log1p(min(other.lead.count(" "), 30)) / 3,
        "short_caption": float(other.lead.count(" ") < 4),
    }
    if post.lat is not None and post.lon is not None and near.lat is not None and near.lon is not None:
        features["distance"] = math.log1p(kilometres((post.lat, post.lon), (near.lat, near.lon))) / 4
    return features


def first_guess(features: Mapping[str, float]) -> float:
    """A rough score that selects the neighbours to weigh, and the copy of a caption that is kept."""
    tags = 1.5 * features["tags_covered"] + features["tags_matched"]
    return tags + features["frame_number"] - features["minutes_apart"]


def with_relative_features(photo: LinkedPost, found: Sequence[tuple[LinkedPost, dict[str, float]]]) -> None:
    """Add the features that compare each neighbour with the rest. `found` is sorted by `first_guess`."""
    users = Counter(tag for linked, _ in found for tag in linked.tags)

    def mass(tags: Collection[str]) -> float:
        """The summed IDF of some tags among these neighbours, however rare they are in the library."""
        return sum(math.log((len(found) + 1) / (users[tag] + 0.5)) for tag in tags)

    gaps = sorted(abs(linked.post.time - photo.post.time) for linked, _ in found)
    most = max((features["tags_covered"] for _, features in found), default=0.0)
    voters = [(linked, (one["tags_covered"] * one["tags_matched"]) ** 2) for linked, one in found[:_VOTERS]]
    own = mass(photo.tags & users.keys())
    for linked, features in found:
        gap = abs(linked.post.time - photo.post.time)
        others = [(other, say) for other, say in voters if other is not linked]
        agreed = sum(say * likeness(linked.lead, other.lead) for other, say in others)
        features |= {
            "telling_tags": 2 * mass(photo.tags & linked.tags) / (own + mass(linked.tags) + 1),
            "most_tags": float(math.isclose(features["tags_covered"], most)),
            "nearest_in_time": 2 / (1 + gaps.index(gap) + gaps.count(gap)),
            "few_rivals": 1 / len(found),
            "consensus": agreed / (sum(say for _, say in others) + 0.1),
        }


def _frame_nearness(first: str, second: str) -> float:
    """Near 1 for ids that differ only in a number, and that by little."""
    stem = commonprefix([first, second]).rstrip("0123456789")  # noqa: RUF071
    ends = first[len(stem) :], second[len(stem) :]
    if not all(end.isdecimal() and len(end) < 19 for end in ends):
        return 0.0
    return 1 / (1 + math.log1p(abs(int(ends[0]) - int(ends[1]))))


@lru_cache(maxsize=20_000)
def _parts(sentence: str) -> tuple[frozenset[str], ...]:
    found, stop = words(sentence), lexicon.function_words()
    pairs = frozenset(map(" ".join, pairwise(found)))
    return frozenset(found) - stop, frozenset(found[:_OPENING]) - stop, pairs


def likeness(first: str, second: str) -> float:
    """The mean F1 of two sentences' content words, opening words and pairs of words."""
    parts = zip(_parts(first), _parts(second), strict=True)
    return sum(2 * len(one & other) / (len(one) + len(other) or 1) for one, other in parts) / 3
