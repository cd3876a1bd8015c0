"""A linear classifier over word counts, in numpy alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Scorer:
    """Probabilities are `softmax(features @ weights + bias)`.

    Without `idf` the features are raw counts, as naive Bayes takes them. With it they are
    (1 + log count) × idf, scaled to unit length.
    """

    weights: NDArray[Any]  # terms by topics
    bias: NDArray[np.float32]
    idf: NDArray[np.float32] | None = None

    def probabilities(self, rows: NDArray[Any], counts: NDArray[Any]) -> NDArray[np.float32]:
        if self.idf is None:
            features = counts.astype(np.float64)  # long pages sum to large, close logarithms
        else:
            features = (1 + np.log(counts, dtype=np.float32)) * self.idf[rows]
            features /= np.sqrt(features @ features)
        return softmax(features @ self.weights.take(rows, axis=0) + self.bias).astype(np.float32)


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    powers: NDArray[Any] = np.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers
