"""Scale a classifier's scores so that their softmax is an honest probability."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from websample.topics.scorer import softmax

_BIAS_PENALTY = 0.5


def calibrate(
    scores: Sequence[NDArray[Any]], labels: NDArray[Any], expected: Sequence[float]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """A factor for each matrix of held-out scores, and a bias for each topic.

    This is temperature scaling with biases (Alexandari, Kundaje and Shrikumar 2020). The biases
    make the mean probabilities match the prior, which a prior-shift correction relies on. With
    few examples the factors stay near `expected`.
    """
    stacked = np.stack(scores).astype(np.float32)
    count, pages, topics = stacked.shape
    start = np.concatenate([expected, np.zeros(topics)])
    penalty = np.repeat([1.0, _BIAS_PENALTY], [count, topics])

    def loss(values: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        errors = softmax(np.tensordot(values[:count], stacked, 1) + values[count:])
        surprise = -np.log(errors[np.arange(pages), labels] + 1e-30).sum()
        errors[np.arange(pages), labels] -= 1
        slope = np.concatenate([np.tensordot(stacked, errors, 2), errors.sum(axis=0)])
        moved = values - start
        return (surprise + penalty @ moved**2 / 2) / pages, (slope + penalty * moved) / pages

    bounds = [(value / 4, None) for value in expected] + [(None, None)] * topics
    best = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 100}).x
    return best[:count], best[count:]


def calibration_error(confidence: NDArray[Any], right: NDArray[Any], bins: int = 10) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, by bin."""
    bin_of = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(bin_of, confidence - right)).sum() / len(right))
