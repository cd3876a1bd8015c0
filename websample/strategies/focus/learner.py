"""Logistic regression that starts from a belief and learns from one page at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def logistic(odds: Any) -> Any:
    return 1 / (1 + np.exp(-np.maximum(odds, -60)))


class Learner:
    """Each weight has a mean and a variance, and moves the more the less sure it is.

    An example has dense `features`, and `signs`: indexes of sparse features that are present.
    The update is an extended Kalman filter's, without covariances.
    """

    def __init__(self, weights: Floats, doubt: float, sign_doubts: Floats) -> None:
        self.weights = weights.copy()
        self.doubts = np.full(len(weights), doubt, np.float32)
        self.sign_weights = np.zeros(len(sign_doubts), np.float32)
        self.sign_doubts = sign_doubts

    def sign_odds(self, signs: NDArray[Any]) -> Any:
        """What the signs add to the log odds."""
        return self.sign_weights.take(signs).sum(axis=-1)

    def learn(self, features: Floats, signs: NDArray[Any], outcome: float) -> None:
        chance = float(logistic(features @ self.weights + self.sign_odds(signs)))
        gains, sign_gains = self.doubts * features, self.sign_doubts[signs]
        slope = max(chance * (1 - chance), 0.05)
        damping = 1 + slope * float(gains @ features + sign_gains.sum())
        step, shrink = (outcome - chance) / damping, slope / damping
        self.weights += step * gains
        self.sign_weights[signs] += step * sign_gains
        self.doubts -= shrink * gains * gains
        self.sign_doubts[signs] -= shrink * sign_gains * sign_gains
