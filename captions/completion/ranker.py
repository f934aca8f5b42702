"""A small network that turns the candidates' signals into probabilities."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from safetensors.numpy import load

from cutline.captions.completion.corpus import Floats


@dataclass(frozen=True)
class Ranker:
    """A multilayer perceptron. Each layer is a matrix and a bias, from `benchmarks/fit_completion.py`."""

    layers: tuple[tuple[Floats, Floats], ...]

    def probabilities(self, signals: Floats) -> Floats:
        for matrix, bias in self.layers[:-1]:
            signals = np.maximum(signals @ matrix + bias, 0)
        scores = (signals @ self.layers[-1][0])[:, 0]
        odds = np.exp(scores - scores.max())
        return np.asarray(odds / odds.sum(), np.float32)


@cache
def built_in_ranker() -> Ranker:
    stored = load(files(__package__).joinpath("ranker.safetensors").read_bytes())
    parts = (
        tuple(stored[f"{at}.{part}"].astype(np.float32) for part in ("matrix", "bias"))
        for at in range(len(stored) // 2)
    )
    return Ranker(tuple((matrix, bias) for matrix, bias in parts))
