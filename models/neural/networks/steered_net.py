"""Interpret-IC, changed so that its mask steers the sentence with no help from the search.

Equation 9 divides by the mask's sum, so the published decoder learns only which entity is likelier than
another. Here a weight means the chance that the sentence names the entity, and it is taught to mean that.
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
from cutline.models.neural.networks.masked_net import masked_attention, with_mask_overrides
from cutline.models.neural.networks.network_config import NetworkConfig
from cutline.models.neural.vocabulary import END, PAD

_FLOOR = 1e-3  # Keeps the logarithm of a weight finite.
_NEVER = -1e4
_UNREVEALED_SHARE = 1 / 3  # The share of training captions that get no true weight at all.
_SHARPENING = 4  # This power of a weight keeps those near 1.
# How a word's score starts out depending on its weight, on being still owed, on being said, and on nothing;
# and how the score of the full stop depends on all that is owed.
_FIRST_GAINS = (1.0, 0.5, -2.0, 0.0, 0.5)


class SteeredIC(CaptionNetwork):
    """A decoder that scores an entity's word from its vector and weight, so it can say a rare one."""

    concept_vectors: Tensor
    concept_words: Tensor  # Concepts × 2: the word and its plural, or PAD.

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        hidden, concepts = config.hidden, len(config.concepts)
        self.classifier = Classifier(config.backbone.width, concepts)
        self.register_buffer("concept_vectors", torch.zeros(concepts, config.concept_width))
        self.register_buffer("concept_words", torch.full((concepts, 2), PAD))
        self.whole = nn.Linear(config.backbone.width, hidden)
        self.local = nn.Linear(config.concept_width, hidden)
        self.selector = nn.Sequential(nn.Linear(2 * hidden + 1, hidden), nn.ReLU(), nn.Linear(hidden, 1))
        # The picture is added to each word and to h², which costs less than joining it to them.
        self.glances = nn.Linear(hidden, config.word_width + hidden)
        self.first = nn.LSTM(config.word_width, hidden, batch_first=True)
        self.second = nn.LSTM(hidden, hidden, batch_first=True)
        # For each entity: its key, what it adds while it is owed, and its two words' rows of the output.
        self.roles = nn.Linear(config.concept_width, 4 * hidden)
        self.gains = nn.Linear(hidden, len(_FIRST_GAINS))
        with torch.no_grad():
            self.gains.bias.copy_(torch.tensor(_FIRST_GAINS))

    def encode(
        self, image_features: ImageFeatures, include: Sequence[int] = (), exclude: Sequence[int] = ()
    ) -> EncoderOutput:
        return with_mask_overrides(
            self._encode(image_features, self.classifier.marked(include)), include, exclude
        )

    def _encode(self, image_features: ImageFeatures, wanted: Tensor) -> EncoderOutput:
        picture = standardised(image_features.picture)
        entities, logits = self.classifier.top(picture, image_features.folds, wanted)
        whole = self.dropout(self.whole(self.dropout(picture)).relu())
        vectors = self.concept_vectors[entities]
        local = self.local(vectors)
        judged = torch.cat([local, local * whole[:, None], logits[..., None]], dim=-1)
        mask = (self.selector(judged).squeeze(-1).float() + logits).sigmoid()
        zeros = picture.new_zeros(1, len(picture), self.config.hidden)
        state = (*(zeros,) * 4, torch.zeros_like(mask)[None])
        glances = self.glances(whole)[:, None].split([self.config.word_width, self.config.hidden], -1)
        parts = (*glances, local, *self.roles(vectors).chunk(4, dim=-1))
        return EncoderOutput(state, parts, entities, logits.sigmoid(), mask)

    def decode(self, memory: EncoderOutput, words: Tensor, state: State) -> tuple[Tensor, State, Tensor]:
        assert memory.entities is not None and memory.mask is not None
        before, after, local, keys, debts, *rows = memory.parts
        spellings, scale = self.concept_words[memory.entities], self.config.hidden**-0.5
        naming = ((words[..., None, None] == spellings[:, None]) & (spellings[:, None] != PAD)).any(-1)
        said = (naming.cumsum(1) + state[4][0, :, None]).clamp_max(1)  # Sentences × words × entities.
        mask = memory.mask[:, None].expand_as(said)
        owed = mask * (1 - said)
        first, first_state = self.first(self.dropout(self.embedding(words)) + before, state[:2])
        attention = masked_attention(first @ keys.mT * scale, owed)
        attended = attention.to(local.dtype) @ local + (owed**_SHARPENING).to(debts.dtype) @ debts
        second, second_state = self.second(self.dropout(attended + first), state[2:4])
        second = self.dropout(second) + after
        gains, urge = self.gains(second).float(), -(1 + _FLOOR - owed).log()
        signs = torch.stack([(mask + _FLOOR).log(), urge, said, torch.ones_like(said)], dim=-1)
        steer = (signs * gains[..., None, :-1]).sum(-1, keepdim=True)
        fit = torch.stack([second @ one.mT for one in rows], dim=-1).float() * scale**0.5
        own = (fit + steer).masked_fill(spellings[:, None] == PAD, _NEVER).flatten(2)
        # The full stop joins the entities' words, so that the large table of logits is written to once.
        stop = functional.linear(second, self.output.weight[END, None], self.output.bias[END, None])
        own = torch.cat([own, stop - gains[..., -1:] * urge.sum(-1, keepdim=True)], dim=-1)
        places = functional.pad(spellings.flatten(1), (0, 1), value=END)[:, None].expand_as(own)
        logits = self.output(second).float().scatter_(2, places, own)
        return logits, (*first_state, *second_state, said[None, :, -1]), attention

    def loss(self, batch: TrainingBatch) -> Tensor:
        """The loss of equation 12, with a random share of true weights given, as a user's would be."""
        used = torch.zeros(len(batch.words), len(self.config.words), device=batch.words.device)
        used.scatter_(1, batch.words, 1)[:, PAD] = 0
        named = used[:, self.concept_words].amax(-1)
        share = (torch.rand_like(named[:, :1]) - _UNREVEALED_SHARE) / (1 - _UNREVEALED_SHARE)
        revealed = torch.rand_like(named) < share * self.training
        withheld = batch.withheld[:, None]
        revealed |= (self.concept_words == withheld[..., None]).any(-1) & (withheld != PAD)
        memory = self._encode(batch.image_features, revealed & named.bool())
        assert memory.entities is not None and memory.mask is not None
        truth, revealed = named.gather(1, memory.entities), revealed.gather(1, memory.entities)
        # A told entity may be among the top ones only because it is named.
        judged = ~revealed & (withheld == PAD)
        with torch.autocast(truth.device.type, enabled=False):
            mask_loss = functional.binary_cross_entropy(memory.mask, truth, judged.float(), reduction="sum")
        steered = replace(memory, mask=torch.where(revealed, truth, memory.mask.detach()))
        return self.word_loss(steered, batch.words) + mask_loss
