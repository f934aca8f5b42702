"""Base-IC and Interpret-IC, of "Integrating Image Captioning with Rule-based Entity Masking" (section 3).

The first layer does not depend on the attention, so each layer reads a whole sentence in one call.
"""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from cutline.models.neural.classifier import Classifier
from cutline.models.neural.networks.caption_network import (
    CaptionNetwork,
    EncoderOutput,
    ImageFeatures,
    State,
    TrainingBatch,
    standardised,
)
from cutline.models.neural.networks.network_config import NetworkConfig


class BaseIC(CaptionNetwork):
    """Attends to the classifier's top entities or, where the config has no concepts, to regions."""

    concept_vectors: Tensor

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        backbone, hidden = config.backbone, config.hidden
        if config.concepts:
            self.classifier = Classifier(backbone.width, len(config.concepts))
            self.register_buffer("concept_vectors", torch.zeros(len(config.concepts), config.concept_width))
        self.whole = nn.Linear(
            backbone.region_width if backbone.regions == "file" else backbone.width, hidden
        )
        # Equation 6 adds the attended vector to h¹, so it needs that size.
        self.local = nn.Linear(config.concept_width or backbone.region_width, hidden)
        self.first = nn.LSTM(hidden + config.word_width, hidden, batch_first=True)
        self.second = nn.LSTM(hidden, hidden, batch_first=True)
        self.key = nn.Linear(hidden, hidden)
        self.query = nn.Linear(hidden, hidden, bias=False)
        self.score = nn.Linear(hidden, 1, bias=False)  # Equation 2 lacks it, and so gives no scalar.
        self.whole_output = nn.Linear(hidden, len(config.words), bias=False)  # W_vocab's columns for I_v.

    def encode(
        self, image_features: ImageFeatures, include: Sequence[int] = (), exclude: Sequence[int] = ()
    ) -> EncoderOutput:
        picture = standardised(image_features.picture)
        entities = logits = None
        if self.config.concepts:
            entities, logits = self.classifier.top(
                picture, image_features.folds, self.classifier.marked(include)
            )
            features = self.concept_vectors[entities]
        if image_features.regions is not None:
            features = features if self.config.concepts else standardised(image_features.regions)
            if self.config.backbone.regions == "file":  # Section 5: I_v is the regions' average.
                picture = standardised(image_features.regions.float().mean(1))
        whole = self.dropout(self.whole(self.dropout(picture)).relu())
        local = self.local(features)
        zeros = picture.new_zeros(1, len(picture), self.config.hidden)
        memory = EncoderOutput((zeros,) * 4, (whole, local, self.key(local)))
        if entities is None or logits is None:
            return memory
        mask = self._mask(whole, local, logits)
        memory = replace(memory, entities=entities, probabilities=logits.sigmoid(), mask=mask)
        return with_mask_overrides(memory, include, exclude)

    def _mask(self, whole: Tensor, local: Tensor, logits: Tensor) -> Tensor:
        return torch.ones_like(logits)

    def decode(self, memory: EncoderOutput, words: Tensor, state: State) -> tuple[Tensor, State, Tensor]:
        whole, local, keys = memory.parts
        read = self.dropout(self.embedding(words))
        joined = torch.cat([whole[:, None].expand(*words.shape, -1), read], dim=-1)  # Equation 4.
        first, first_state = self.first(joined, state[:2])  # Equation 5.
        scores = self.score(torch.tanh(keys[:, None] + self.query(first)[:, :, None]))  # Equation 2.
        attention = masked_attention(
            scores.squeeze(-1), None if memory.mask is None else memory.mask[:, None]
        )
        attended = attention.to(local.dtype) @ local  # Equations 3 and 10.
        second, second_state = self.second(self.dropout(attended + first), state[2:])  # Equations 6 and 7.
        logits = self.output(self.dropout(second)) + self.whole_output(whole)[:, None]  # Equation 8.
        return logits, (*first_state, *second_state), attention


class InterpretIC(BaseIC):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        hidden = config.hidden
        self.selector = nn.Sequential(nn.Linear(2 * hidden + 1, hidden), nn.ReLU(), nn.Linear(hidden, 1))

    def _mask(self, whole: Tensor, local: Tensor, logits: Tensor) -> Tensor:
        """Predict each entity's weight from its vector, the picture and the classifier's logit."""
        features = torch.cat([local, local * whole[:, None], logits[..., None]], dim=-1)
        mask: Tensor = self.selector(features).squeeze(-1).float().sigmoid()
        return mask

    def loss(self, batch: TrainingBatch) -> Tensor:
        """The word loss plus the mask's binary cross-entropy (equation 12)."""
        memory = self.encode(batch.image_features)
        assert memory.entities is not None and memory.mask is not None and batch.nearness is not None
        predicted, truth = memory.mask, ground_truth_mask(batch.nearness, memory.entities)
        with torch.autocast(predicted.device.type, enabled=False):
            mask_loss = functional.binary_cross_entropy(predicted, truth, reduction="sum")
        if self.training and self.config.taught:
            taught = torch.rand_like(truth[:, :1]) < self.config.taught
            memory = replace(memory, mask=torch.where(taught, truth, predicted))
        return self.word_loss(memory, batch.words) + mask_loss


def with_mask_overrides(
    memory: EncoderOutput, include: Sequence[int], exclude: Sequence[int]
) -> EncoderOutput:
    """The encoder's output with the mask set to 1 for included concepts and to 0 for excluded ones."""
    assert memory.entities is not None and memory.mask is not None
    mask = memory.mask
    for concepts, value in ((include, 1.0), (exclude, 0.0)):
        mask = mask.masked_fill(torch.isin(memory.entities, memory.entities.new_tensor(concepts)), value)
    return replace(memory, mask=mask)


def masked_attention(scores: Tensor, mask: Tensor | None) -> Tensor:
    """Softmax attention, masked and renormalised (equations 1 and 9). A mask of zeros gives zeros."""
    weights = scores.float().softmax(-1)
    if mask is None:
        return weights
    weights = weights * mask
    return weights / weights.sum(-1, keepdim=True).clamp_min(1e-12)


def ground_truth_mask(nearness: Tensor, entities: Tensor) -> Tensor:
    """The target mask (Algorithm 1): 1 for the photo's entity nearest to each noun of the caption."""
    among = nearness.gather(2, entities[:, None].expand(-1, nearness.shape[1], -1))
    best, places = among.max(-1)
    return torch.zeros_like(among[:, 0]).scatter_reduce(1, places, best.isfinite().to(among.dtype), "amax")
