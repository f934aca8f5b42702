"""The CNN-LSTM of "Entity-aware Image Caption Generation" (Lu et al. 2018, section 3.3)."""

from collections.abc import Sequence

from torch import Tensor, nn

from cutline.models.neural.networks.blueprint import Blueprint
from cutline.models.neural.networks.caption_network import CaptionNetwork, Memory, Sight, State, standardised


class TemplateNet(CaptionNetwork):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.initial = nn.Linear(blueprint.eyes.width, 2 * blueprint.hidden)
        self.lstm = nn.LSTM(blueprint.word_width, blueprint.hidden, batch_first=True)

    def look(self, sight: Sight, include: Sequence[int] = (), exclude: Sequence[int] = ()) -> Memory:
        """The picture is the initial state."""
        hidden, cell = self.initial(self.dropout(standardised(sight.picture))).float()[None].chunk(2, dim=-1)
        return Memory((hidden.tanh(), cell.contiguous()))

    def write(self, memory: Memory, words: Tensor, state: State) -> tuple[Tensor, State, None]:
        hidden, state = self.lstm(self.dropout(self.embedding(words)), state)
        return self.output(self.dropout(hidden)), state, None
