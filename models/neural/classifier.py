"""The multi-label classifier that names a photo's entities: linear layers on the encoder's features.

A classifier is far surer of the photos that it has learned than of new ones, and a captioner trained on its
answers for them would trust it too much. So there are several, each blind to one fold of the training photos.
A training photo gets the answer of the one that is blind to it, and any other photo their mean.
"""

import copy
import math
import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import PurePath

import torch
from torch import Tensor, nn
from torch.nn import functional

from cutline.core.progress import Progress
from cutline.core.watchdog import note_progress
from cutline.models.neural.features import FeatureStore
from cutline.models.neural.networks.caption_network import standardised

Labelled = Sequence[tuple[str, Sequence[int]]]  # A photo's path and its concepts' numbers.

TOP_ENTITIES = 15
_FOLDS = 4
_BATCH = 128
_EPOCHS = 20
_LEAST_STEPS = 300
_PATIENCE = 2
_RATE = 5e-4
_DROPOUT = 0.5


def folds_of(paths: Sequence[str | None]) -> Tensor:
    """Each photo's fold, from a hash of its file name, so that a data set trains alike in any folder."""
    return torch.tensor([zlib.crc32(os.fsencode(PurePath(path or "").name)) % _FOLDS for path in paths])


class Classifier(nn.Module):
    def __init__(self, width: int, concepts: int) -> None:
        super().__init__()
        self._concepts = concepts
        self.layers = nn.Linear(width, _FOLDS * concepts).requires_grad_(False)

    def forward(self, picture: Tensor) -> Tensor:
        """The logits, as photos × folds × concepts."""
        logits: Tensor = self.layers(picture).float().unflatten(1, (_FOLDS, self._concepts))
        return logits

    def marked(self, concepts: Sequence[int]) -> Tensor:
        every = torch.arange(self._concepts, device=self.layers.weight.device)
        return torch.isin(every, every.new_tensor(concepts))

    def top(self, picture: Tensor, folds: Tensor | None, wanted: Tensor) -> tuple[Tensor, Tensor]:
        """Each photo's top entities and their logits. A wanted one takes a place whatever its logit."""
        answers = self(picture)
        logits = answers.mean(1) if folds is None else answers[range(len(folds)), folds]
        ranking = logits.masked_fill(wanted, torch.inf)
        entities = ranking.topk(min(TOP_ENTITIES, self._concepts)).indices
        return entities, logits.gather(1, entities)

    def fit(self, store: FeatureStore, train: Labelled, val: Labelled, progress: Progress) -> float:
        """Fit by sigmoid cross-entropy. Returns the share of `val`'s labels among the top entities."""
        seen = torch.tensor([one for _, labels in train for one in labels]).bincount(minlength=self._concepts)
        self.layers.weight.zero_()
        self.layers.bias.copy_(torch.logit(seen / len(train), eps=1e-3).repeat(_FOLDS))
        optimiser = torch.optim.Adam(self.requires_grad_(True).parameters(), _RATE, fused=True)
        epochs = max(_EPOCHS, _LEAST_STEPS // math.ceil(len(train) / _BATCH))
        least, best_epoch, best = math.inf, 0, self.state_dict()
        for epoch in range(epochs):
            for picture, truth, folds in self._batches(
                store, [train[at] for at in torch.randperm(len(train))]
            ):
                losses = _losses(
                    self(functional.dropout(picture, _DROPOUT)), truth[:, None].expand(-1, _FOLDS, -1)
                )
                optimiser.zero_grad()
                (losses * (1 - functional.one_hot(folds, _FOLDS))).sum().backward()
                optimiser.step()
                note_progress()
            with torch.no_grad():
                loss = sum(
                    _losses(self(one).mean(1), truth).sum().item()
                    for one, truth, _ in self._batches(store, val)
                )
            progress("Training the classifier", epoch + 1, epochs)
            if loss < least:
                least, best_epoch, best = loss, epoch, copy.deepcopy(self.state_dict())
            elif epoch - best_epoch >= _PATIENCE:
                break
        self.requires_grad_(False).load_state_dict(best)
        self.zero_grad()
        found = sum(
            truth.gather(1, self.top(one, None, self.marked(()))[0]).sum().item()
            for one, truth, _ in self._batches(store, val)
        )
        return found / max(sum(len(labels) for _, labels in val), 1)

    def _batches(self, store: FeatureStore, photos: Labelled) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        device = self.layers.weight.device
        for start in range(0, len(photos), _BATCH):
            paths, labels = zip(*photos[start : start + _BATCH], strict=True)
            truth = torch.zeros(len(paths), self._concepts)
            for row, numbers in enumerate(labels):
                truth[row, list(numbers)] = 1
            yield (
                standardised(store.image_features(paths).picture.to(device)),
                truth.to(device),
                folds_of(paths).to(device),
            )


def _losses(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none").sum(-1)
