"""Hyperparameters that suit the number of training captions, or that the papers publish."""

import math
from dataclasses import dataclass

from cutline.models.neural.training_loop import Schedule
from cutline.services.train.training_options import NetworkOptions

PAPER_HIDDEN, PAPER_BATCH, PAPER_EPOCHS = 512, 50, 25
_FEW, _SOME, _MANY = 1_000, 10_000, 100_000
_LEAST_STEPS = 1_000
_MOST_EPOCHS = 200


@dataclass(frozen=True)
class Sizes:
    plan: Schedule
    hidden: int
    dropout: float
    least_count: int  # A rarer word is not learned, and a rarer noun is no concept.


def sizes_for(captions: int, options: NetworkOptions) -> Sizes:
    paper = options.preset == "paper"
    batch = options.batch_size or (PAPER_BATCH if paper or captions >= _SOME else 16)
    enough = min(max(PAPER_EPOCHS, math.ceil(_LEAST_STEPS / math.ceil(captions / batch))), _MOST_EPOCHS)
    return Sizes(
        Schedule(options.epochs or (PAPER_EPOCHS if paper else enough), batch, options.seed, published=paper),
        options.hidden or (PAPER_HIDDEN if paper or captions >= _MANY else 256),
        0.3,
        1 if captions < _FEW else 2 if captions < _SOME else 5,
    )
