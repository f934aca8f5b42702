"""Training captions in batches. Their features come from disk as each batch is needed."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from cutline.models.neural.classifier import folds_of
from cutline.models.neural.features import FeatureStore
from cutline.models.neural.hypernyms import Hypernyms
from cutline.models.neural.networks.caption_network import TrainingBatch
from cutline.models.neural.vocabulary import END, PAD, START

_POOL = 20  # Batches whose captions are sorted by length together, so that little of a batch is padding.


@dataclass(frozen=True, slots=True)
class TrainingCaption:
    image: str | None
    words: Sequence[int]
    nouns: Sequence[int] = ()  # Rows of the nearness table.


@dataclass(frozen=True)
class TrainingSet:
    captions: Sequence[TrainingCaption]
    store: FeatureStore
    held_out: bool
    nearness: Tensor | None = None
    hypernyms: Hypernyms | None = None

    def __len__(self) -> int:
        return len(self.captions)

    def order(self, size: int, seed: str) -> list[list[TrainingCaption]]:
        draw = random.Random(seed)
        shuffled = draw.sample(self.captions, len(self))
        batches = []
        for start in range(0, len(self), size * _POOL):
            pool = sorted(shuffled[start : start + size * _POOL], key=lambda caption: len(caption.words))
            batches += [pool[at : at + size] for at in range(0, len(pool), size)]
        return draw.sample(batches, len(batches))

    def batch(self, captions: Sequence[TrainingCaption]) -> TrainingBatch:
        varied = [self.hypernyms.vary(one.words) if self.hypernyms else (one.words, PAD) for one in captions]
        words = _padded([[START, *sentence, END] for sentence, _ in varied], PAD)
        withheld = torch.tensor([word for _, word in varied])
        nearness = None
        if self.nearness is not None:
            nearness = self.nearness[_padded([[*caption.nouns, -1] for caption in captions], -1)]
        images = [caption.image for caption in captions]
        folds = None if self.held_out else folds_of(images)
        return TrainingBatch(
            replace(self.store.image_features(images), folds=folds), words, withheld, nearness
        )


def _padded(rows: Sequence[list[int]], padding: int) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [padding] * (longest - len(row)) for row in rows])
