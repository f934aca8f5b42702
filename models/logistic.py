"""Logistic regression over named features, small enough to keep as JSON."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

Features = Mapping[str, float]
Weights = Mapping[str, float]


def probability(weights: Weights, features: Features) -> float:
    logit = sum(weights.get(name, 0.0) * value for name, value in features.items())
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, logit))))


def log_odds(chance: float) -> float:
    clamped = min(max(chance, 0.005), 0.995)
    return math.log(clamped / (1 - clamped))


def fit(
    examples: Sequence[tuple[Features, float, float]], prior: Weights, strength: float
) -> dict[str, float]:
    """Fit (features, target, importance) examples. A target may lie anywhere from 0 to 1.

    The weights are pulled towards `prior` with the given strength, so a few examples move them little
    and many take over.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    names = sorted({*prior, *(name for features, _, _ in examples for name in features)})
    start = np.array([prior.get(name, 0.0) for name in names])
    if not examples:
        return dict(prior)
    table = np.array([[features.get(name, 0.0) for name in names] for features, _, _ in examples])
    targets, importance = np.array([example[1:] for example in examples]).T

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, shift = table @ weights, weights - start
        value = importance @ (np.logaddexp(0, logits) - targets * logits) + strength * (shift @ shift) / 2
        return value, table.T @ (importance * (expit(logits) - targets)) + strength * shift

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, fitted, strict=True)}
