"""The CNN-LSTM of "Entity-aware Image Caption Generation" (Lu et al. 2018, section 3.3)."""

from collections.abc import Sequence

from torch import Tensor, nn

from cutline.models.neural.networks.caption_network import (
    CaptionNetwork,
    EncoderOutput,
    ImageFeatures,
    State,
    standardised,
)
from cutline.models.neural.networks.network_config import NetworkConfig


class TemplateNet(CaptionNetwork):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        self.initial = nn.Linear(config.backbone.width, 2 * config.hidden)
        self.lstm = nn.LSTM(config.word_width, config.hidden, batch_first=True)

    def encode(
        self, image_features: ImageFeatures, include: Sequence[int] = (), exclude: Sequence[int] = ()
    ) -> EncoderOutput:
        """Project the picture's features to the LSTM's initial state."""
        hidden, cell = (
            self.initial(self.dropout(standardised(image_features.picture))).float()[None].chunk(2, dim=-1)
        )
        return EncoderOutput((hidden.tanh(), cell.contiguous()))

    def decode(self, memory: EncoderOutput, words: Tensor, state: State) -> tuple[Tensor, State, None]:
        hidden, state = self.lstm(self.dropout(self.embedding(words)), state)
        return self.output(self.dropout(hidden)), state, None
