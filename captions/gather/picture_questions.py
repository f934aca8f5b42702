"""All that is asked of the pictures. Each function takes a group of photos, so the models run in batches."""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from cutline.captions.archive import Record
from cutline.captions.gather.bursts import ALIKE
from cutline.captions.gather.context import Context, with_looks
from cutline.models.logistic import Weights
from cutline.models.vision.cached_models import Vision

_LIKE, _LIKE_PHOTOS = 0.7, 2
_LEAST_SHARE = 0.05
_UNRELATED = 0.0  # The cosine of a picture and of words that do not tell of it.
_SHARPNESS = 117.0  # SigLIP's own scale, from a cosine to log-odds.
# What a photo may show when it shows none of the library's actions.
_OTHERWISE = ("a person stands still", "people talk to each other", "a building", "a crowd of people")


def alike_bursts(
    vision: Vision | None, photos: Sequence[Record], bursts: Sequence[list[Record]]
) -> list[list[Record]]:
    """Each photo's burst, ended on either side at the first frame that looks different."""
    joints = [list(pairwise(one.post.image or "" for one in burst)) for burst in bursts]
    unlike = vision.unlike({pair for found in joints for pair in found}, ALIKE) if vision else set()
    result = []
    for photo, burst, pairs in zip(photos, bursts, joints, strict=True):
        own = [one.post.key for one in burst].index(photo.post.key)
        ends = [0, *(at + 1 for at, pair in enumerate(pairs) if pair in unlike), len(burst)]
        result.append(next(burst[first:last] for first, last in pairwise(ends) if first <= own < last))
    return result


def looked_at(vision: Vision | None, contexts: Sequence[Context], weights: Weights) -> list[Context]:
    looks = vision.looks(path for context in contexts for path in context.pictures) if vision else {}
    result = []
    for context in contexts:
        own, *others = context.pictures or [""]
        likeness = {path: float(looks[own] @ looks[path]) for path in others if {own, path} <= looks.keys()}
        result.append(with_looks(context, weights, likeness))
    return result


def preferences(
    vision: Vision | None, rivals: Sequence[tuple[str | None, Collection[str]]]
) -> list[dict[str, float]]:
    """For each picture and its rival wordings, the share of its preference that each one has."""
    asked = [(path, (*texts, *_OTHERWISE) if texts else ()) for path, texts in rivals]
    result: list[dict[str, float]] = []
    for (_, texts), cosines in zip(rivals, _cosines(vision, asked), strict=True):
        scores = _SHARPNESS * np.array(cosines)
        shares = np.exp(scores - scores.max(initial=-np.inf))
        result.append(dict(zip(texts, map(float, shares / shares.sum()), strict=False)))
    return result


def ruled_out(vision: Vision | None, subjects: Sequence[tuple[str | None, str]]) -> list[bool]:
    """For each picture and its supposed subject, whether the two have nothing to do with each other."""
    asked = [(path, [text] if text else []) for path, text in subjects]
    return [any(cosine < _UNRELATED for cosine in found) for found in _cosines(vision, asked)]


def _cosines(
    vision: Vision | None, asked: Sequence[tuple[str | None, Sequence[str]]]
) -> list[list[np.float32]]:
    """How well each picture fits each of its texts. A picture that cannot be seen gets none."""
    looks = vision.looks(path for path, texts in asked if path and texts) if vision else {}
    wanted = (text for path, texts in asked if path in looks for text in texts)
    meanings = vision.meanings(wanted) if vision else {}
    return [
        [np.float32(meanings[text] @ looks[path]) for text in texts] if path in looks else []
        for path, texts in asked
    ]


def checked_scenes(
    vision: Vision | None, images: Sequence[str | None], contexts: Sequence[Context]
) -> list[str]:
    """A vision model's sentence for each picture, unless the caption of a like photo fits it far better.

    A small model takes a mine for a forest, and the library's own captions can show that it has.
    """
    scenes = vision.scenes(filter(None, images)) if vision else {}
    sentences = [scenes.get(image or "", "") for image in images]
    rivals = []
    for image, sentence, context in zip(images, sentences, contexts, strict=True):
        alike = sorted(
            (one for one in context.neighbours if (one.look or 0) >= _LIKE), key=lambda one: -(one.look or 0)
        )
        leads = [one.record.lead for one in alike[:_LIKE_PHOTOS]]
        rivals.append((image, list(dict.fromkeys([sentence, *leads])) if sentence and leads else []))
    shares = preferences(vision, rivals)
    return [one * (share.get(one, 1.0) >= _LEAST_SHARE) for one, share in zip(sentences, shares, strict=True)]
