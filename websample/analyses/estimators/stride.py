"""The paper's estimator: self-loops make the walk regular, and it is sampled at a stride."""

import numpy as np
from numpy.typing import NDArray

from websample.analyses.estimators.design import Design, Floats, Totals, cluster_sums, scatter_of
from websample.analyses.estimators.listed import Listed
from websample.strategies.base import Record

MAX_DEGREE = 10_000_000  # the paper's M
STRIDE = 30_000
BATCHES = 8


def hop_counts(degrees: NDArray[np.integer], stride: int, seed: int = 0) -> NDArray[np.int64]:
    """For each step of a physical walk, how many samples of the virtual walk fall on it.

    The virtual walk leaves a page with probability degree / M at each hop.
    """
    stays = np.random.default_rng(seed).geometric(np.minimum(1, degrees / MAX_DEGREE))
    return np.diff(np.cumsum(stays) // stride, prepend=0)


def walks_of(record: Record) -> list[NDArray[np.int32]]:
    """Each physical walk, as rows."""
    rows = Listed(record).row_of[record["path"]]
    return np.split(rows, np.cumsum(record["path_lengths"])[:-1])


class StrideDesign(Design):
    sized = False

    def __init__(self, record: Record, stride: int = STRIDE) -> None:
        walks = walks_of(record)
        rows = len(record["pages"])
        self._batches = np.zeros((BATCHES, rows))  # the samples in each stretch of the walks
        for seed, walk in enumerate(walks):
            counts = hop_counts(record["degree"][walk], stride, seed)
            for batch, steps in enumerate(np.array_split(np.arange(len(walk)), BATCHES)):
                self._batches[batch] += np.bincount(walk[steps], counts[steps], rows)
        self._hosts = record["host"][record["pages"]]
        super().__init__("paper", self._batches.sum(axis=0))
        self.weights = self.weights * (scale := rows / max(self.weights.sum(), 1))
        self._batches *= scale

    def totals(self, values: Floats) -> Totals:
        batches, parts = self._batches @ values, self.weights[:, None] * values
        hosts = cluster_sums(self._hosts, values, self.weights)
        scatters = [scatter_of(batches), scatter_of(hosts), parts]
        total = batches.sum(axis=0)
        return Totals(total, scatters, [total - 2 * batches[: BATCHES // 2].sum(axis=0)])
