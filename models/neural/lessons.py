"""Training captions in batches. Their features come from disk as each batch is needed."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from cutline.models.neural.classifier import folds_of
from cutline.models.neural.features import FeatureStore
from cutline.models.neural.network import Batch
from cutline.models.neural.vocabulary import END, PAD, START

_POOL = 20  # Batches whose captions are sorted by length together, so that little of a batch is padding.


@dataclass(frozen=True, slots=True)
class Lesson:
    image: str | None
    words: Sequence[int]
    nouns: Sequence[int] = ()  # Rows of the nearness table.


@dataclass(frozen=True)
class Lessons:
    lessons: Sequence[Lesson]
    store: FeatureStore
    held_out: bool
    nearness: Tensor | None = None

    def __len__(self) -> int:
        return len(self.lessons)

    def order(self, size: int, seed: str) -> list[list[Lesson]]:
        draw = random.Random(seed)
        shuffled = draw.sample(self.lessons, len(self))
        batches = []
        for start in range(0, len(self), size * _POOL):
            pool = sorted(shuffled[start : start + size * _POOL], key=lambda lesson: len(lesson.words))
            batches += [pool[at : at + size] for at in range(0, len(pool), size)]
        return draw.sample(batches, len(batches))

    def batch(self, lessons: Sequence[Lesson]) -> Batch:
        words = _padded([[START, *lesson.words, END] for lesson in lessons], PAD)
        nearness = None
        if self.nearness is not None:
            nearness = self.nearness[_padded([[*lesson.nouns, -1] for lesson in lessons], -1)]
        images = [lesson.image for lesson in lessons]
        folds = None if self.held_out else folds_of(images)
        return Batch(replace(self.store.sight(images), folds=folds), words, nearness)


def _padded(rows: Sequence[list[int]], padding: int) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [padding] * (longest - len(row)) for row in rows])
