"""Train every group's support vector machine at once, in a few stochastic passes.

scikit-learn passes over the texts once for each group, with scattered reads of memory. With
hundreds of groups, products of a batch with all the weights are several times as quick.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

_STEP = 0.4
_BATCHES = 200  # in a pass
_SMALLEST_BATCH = 8
_EXAMPLES_TO_SEE = 200_000


def descend(features: csr_matrix, groups: NDArray[Any], count: int) -> tuple[NDArray[Any], ...]:
    """Weights (terms by groups) and biases for the squared hinge loss. Few passes regularise."""
    weights = np.zeros((features.shape[1], count), np.float32)
    bias = np.full(count, -1, np.float32)
    random = np.random.default_rng(0)
    parts = np.clip(len(groups) // _SMALLEST_BATCH, 1, _BATCHES)
    batches = [
        rows
        for _ in range(np.clip(_EXAMPLES_TO_SEE // len(groups), 3, 6))
        for rows in np.array_split(random.permutation(len(groups)), parts)
    ]
    for done, rows in enumerate(batches):
        # Steps fade, or the last few texts would tilt the scores, and with them the shares.
        fade = 1 - done / len(batches)
        batch = features[rows]
        sides = np.where(groups[rows, None] == np.arange(count), 1, -1).astype(np.float32)
        pulls = fade * sides * np.maximum(1 - sides * (batch @ weights + bias), 0)
        by_term = batch.T.tocsr()
        terms = np.flatnonzero(np.diff(by_term.indptr))
        by_term = by_term[terms]
        # A term that many of the batch's texts hold takes a shorter step, lest it overshoot.
        sizes = abs(by_term)
        steps = _STEP / (1 + _STEP * (sizes @ np.asarray(sizes.sum(axis=0)).ravel()))
        by_term.data *= np.repeat(steps, np.diff(by_term.indptr))
        weights[terms] += by_term @ pulls
        bias += _STEP * pulls.mean(axis=0)
    return weights, bias
