"""Scale a classifier's scores so that their softmax is an honest probability."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from websample.topics.scorer import damped, softmax


def calibrate(
    scores: Sequence[NDArray[Any]],
    truth: NDArray[np.bool_],
    expected: Sequence[float],
    offset_penalty: float = 0.5,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """A factor for each matrix of held-out scores, and an offset for each topic.

    `truth` marks each page's topic, or all the leaves under it if only that much is known. This is
    temperature scaling with biases (Alexandari, Kundaje and Shrikumar 2020): the offsets make the
    mean probabilities match the prior, which a prior-shift correction relies on. With few examples
    the factors stay near `expected`.
    """
    stacked = np.stack(scores)
    stacked -= stacked.mean(axis=2, keepdims=True)
    count, pages, topics = stacked.shape
    start = np.zeros(count + topics)
    penalty = np.repeat([1.0, offset_penalty], [count, topics])

    def loss(values: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        factors = np.exp(values[:count]) * expected
        mixed = np.tensordot(factors, stacked, 1)
        variance = np.square(mixed).mean(axis=1, keepdims=True) + 1e-12
        guess = softmax(damped(mixed) + values[count:]) + 1e-30
        chance = (guess * truth).sum(axis=1, keepdims=True)
        errors = guess - guess * truth / chance
        through_damping = errors - mixed * (errors * mixed).mean(1, keepdims=True) / variance / 2
        by_factor = np.tensordot(stacked, through_damping / variance**0.25, 2) * factors
        slope = np.concatenate([by_factor, errors.sum(axis=0)]) + penalty * values
        return (penalty @ values**2 / 2 - np.log(chance).sum()) / pages, slope / pages

    bounds = [(-4, 4)] * count + [(None, None)] * topics
    best = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 60}).x
    return np.exp(best[:count]) * expected, best[count:]


def calibration_error(confidence: NDArray[Any], right: NDArray[Any], bins: int = 10) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, by bin."""
    bin_of = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(bin_of, confidence - right)).sum() / len(right))
