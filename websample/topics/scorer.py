"""A linear classifier over word counts, in numpy alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

COUNT_POWER = 0.7  # a word that is repeated says less each time


@dataclass(frozen=True)
class Scorer:
    """A page's scores are `features @ weights + bias`.

    Without `idf`, as for naive Bayes, the features are raw counts and the probabilities are the
    softmax of the scores. With it, they are count ** 0.7 × idf scaled to unit length, and the
    probabilities are the softmax of `scale × damped(scores) + offset`.
    """

    weights: NDArray[Any]  # terms by topics; floats, or bytes to save space
    bias: NDArray[np.float32]
    idf: NDArray[np.float32] | None = None
    offset: NDArray[np.float32] | None = None
    scale: NDArray[np.float32] | None = None  # one number

    def probabilities(self, rows: NDArray[Any], counts: NDArray[Any]) -> NDArray[np.float32]:
        weights = self.weights.take(rows, axis=0)
        if self.idf is None:  # in double precision: long pages sum to large, close logarithms
            return softmax(counts.astype(np.float64) @ weights + self.bias).astype(np.float32)
        features = counts.astype(np.float32) ** COUNT_POWER * self.idf.take(rows)
        features /= np.sqrt(features @ features)
        scores = features @ weights.astype(np.float32, copy=False) + self.bias
        return softmax(damped(scores) * self.scale + self.offset)

    def fits(self, terms: int, topics: int) -> bool:
        """Whether the arrays are finite numbers of the right shapes, as a file's may not be."""
        shapes: dict[str, tuple[int, ...]] = {"weights": (terms, topics), "bias": (topics,)}
        if self.idf is not None:
            shapes |= {"idf": (terms,), "offset": (topics,), "scale": ()}
        arrays = self.arrays()
        return (
            {name: values.shape for name, values in arrays.items()} == shapes
            and all(values.dtype in (np.float32, np.int8) for values in arrays.values())
            and all(np.isfinite([values.min(), values.max()]).all() for values in arrays.values())
            and (self.idf is None or self.idf.min() > 0)
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: values for name, values in vars(self).items() if values is not None}


def damped(scores: NDArray[Any]) -> NDArray[Any]:
    """Centre the scores and divide them by the square root of their spread.

    Left alone, long pages get too much confidence and short ones too little.
    """
    topics = scores.shape[-1]
    centred: NDArray[Any] = scores - scores.sum(axis=-1, keepdims=True) / topics
    centred /= (np.square(centred).sum(axis=-1, keepdims=True) / topics + 1e-12) ** 0.25
    return centred


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    powers: NDArray[Any] = np.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers
