"""A sample in the order taken, whole or as two halves, to watch estimates approach each other."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.estimators.design import Floats
from websample.analyses.estimators.sample import sample_of
from websample.analyses.estimators.stride import hop_counts, walks_of


@dataclass(frozen=True)
class Strand:
    rows: NDArray[np.integer]
    weights: Floats
    samples: NDArray[np.integer]  # how many have been taken, up to and with each row

    def weights_at(self, samples: int, rows: int) -> Floats:
        """By row of the run, the weights of the first `samples`."""
        end = int(np.searchsorted(self.samples, samples)) + 1
        return np.asarray(np.bincount(self.rows[:end], self.weights[:end], rows), float)


def weighted_strands(run: RunData, count: int) -> list[Strand]:
    """A walk's pages go by their walker's group; others are dealt out in turn."""
    sample, record = sample_of(run), run.record
    hands = np.arange(len(sample.rows)) % count
    if sample.design.kind == "walk":
        groups = np.zeros(len(run.graph.urls), int)
        groups[record["visit_page"]] = record["visit_group"]
        hands = groups[record["pages"]] % count
    dealt = [sample.rows[hands == hand] for hand in range(count)]
    return [Strand(rows, sample.weights[rows], np.arange(1, len(rows) + 1)) for rows in dealt]


def virtual_strands(run: RunData, count: int, stride: int) -> list[Strand]:
    """The paper's virtual walks, dealt out in turn. Those of one strand advance side by side."""
    record, rows_of = run.record, sample_of(run).rows
    walks = walks_of(record)
    hops = [hop_counts(record["degree"][walk], stride, seed) for seed, walk in enumerate(walks)]
    strands = []
    for hand in range(count):
        order = np.argsort(np.concatenate([np.cumsum(some) for some in hops[hand::count]]))
        rows = np.concatenate(walks[hand::count])[order]
        taken = np.concatenate(hops[hand::count])[order]
        strands.append(Strand(rows_of[rows], taken.astype(float), np.cumsum(taken)))
    return strands
