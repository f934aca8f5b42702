"""The base class of the captioning networks, with their inputs and outputs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from cutline.models.neural.networks.network_config import NetworkConfig
from cutline.models.neural.vocabulary import PAD

State = tuple[Tensor, ...]  # Each is layers × sentences × width.


@dataclass(frozen=True)
class ImageFeatures:
    """Photos' features. A caption without a photo has zeros."""

    picture: Tensor  # Photos × width.
    regions: Tensor | None = None  # Photos × regions × width.
    folds: Tensor | None = None  # For training photos: the classifier that has not seen each.

    def to(self, device: torch.device) -> "ImageFeatures":
        regions, folds = (None if one is None else one.to(device) for one in (self.regions, self.folds))
        return ImageFeatures(self.picture.to(device), regions, folds)


@dataclass(frozen=True)
class TrainingBatch:
    image_features: ImageFeatures
    words: Tensor  # Sentences × length, from START to END and then PAD.
    withheld: Tensor  # For each sentence, a word that was taken out of it, or PAD.
    nearness: Tensor | None = None  # Sentences × nouns × concepts, for Algorithm 1; -inf pads.

    def to(self, device: torch.device) -> "TrainingBatch":
        nearness = None if self.nearness is None else self.nearness.to(device)
        return TrainingBatch(
            self.image_features.to(device), self.words.to(device), self.withheld.to(device), nearness
        )


@dataclass(frozen=True)
class EncoderOutput:
    """The encoded photos, which the decoder reads. One photo serves any number of sentences."""

    state: State
    parts: tuple[Tensor, ...] = ()  # The network's own.
    entities: Tensor | None = None  # Photos × places: the concepts attended to.
    probabilities: Tensor | None = None  # The classifier's, for those.
    mask: Tensor | None = None


class CaptionNetwork(nn.Module, ABC):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.embedding = nn.Embedding(len(config.words), config.word_width, padding_idx=PAD)
        self.output = nn.Linear(config.hidden, len(config.words))
        self.dropout = nn.Dropout(config.dropout)

    @abstractmethod
    def encode(
        self, image_features: ImageFeatures, include: Sequence[int] = (), exclude: Sequence[int] = ()
    ) -> EncoderOutput:
        """Encode photos. `include` and `exclude` are concept ids, for a network that attends to them."""

    @abstractmethod
    def decode(
        self, memory: EncoderOutput, words: Tensor, state: State
    ) -> tuple[Tensor, State, Tensor | None]:
        """The next word's logits at each position, the final state, and the attention at each position."""

    def loss(self, batch: TrainingBatch) -> Tensor:
        """The training loss, summed over the batch."""
        return self.word_loss(self.encode(batch.image_features), batch.words)

    def word_loss(self, memory: EncoderOutput, words: Tensor) -> Tensor:
        """The second paper's equation 11: the negative log likelihood, with teacher forcing."""
        logits = self.decode(memory, words[:, :-1], memory.state)[0].flatten(0, 1).float()
        return functional.cross_entropy(logits, words[:, 1:].flatten(), ignore_index=PAD, reduction="sum")


def standardised(features: Tensor) -> Tensor:
    """Layer-normalise features, since encoders differ in scale a hundredfold."""
    return functional.layer_norm(features.float(), features.shape[-1:])
