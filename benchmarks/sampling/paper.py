"""The paper's method as a baseline: its error at each budget, with its best stride and burn-in."""

from itertools import product

import numpy as np

from benchmarks.sampling.cells import Cell, Floats, topic_matrix
from websample.analyses.estimators.stride import hop_counts, walks_of
from websample.strategies.sampling.paper import PaperWalk

MULTIPLES = [1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5]  # of the cell's budget
STRIDES = [300, 30_000, 300_000, 3_000_000]
BURN_INS = [0, 0.1, 0.3]


def paper_errors(cell: Cell, runs: int) -> list[float]:
    """The mean L1 error at each multiple of the budget. The best setting is chosen in hindsight."""
    errors = np.mean([_errors(cell, run) for run in range(runs)], axis=0)
    return list(errors.min(axis=(1, 2)).tolist())


def saving(errors: list[float], ours: float) -> tuple[float, bool]:
    """How many times our fetches the paper needs for our error, and whether it got there."""
    for index, error in enumerate(errors):
        if error <= ours:
            if index == 0:
                return (error / ours) ** 2, True
            return float(
                np.interp(-ours, [-errors[index - 1], -error], MULTIPLES[index - 1 :][:2])
            ), True
    return MULTIPLES[-1], False


def _errors(cell: Cell, run: int) -> Floats:
    """One long run, cut where each smaller budget would have stopped it."""
    crawled = cell.crawl(PaperWalk(run), run, int(MULTIPLES[-1] * cell.budget))
    record, matrix = crawled.record, topic_matrix(cell.web)
    truth, topics = matrix[cell.population(run)].mean(axis=0), matrix[crawled.rows]
    totals = np.zeros((len(MULTIPLES), len(STRIDES), len(BURN_INS), len(truth)))
    for seed, walk in enumerate(walks_of(record)):
        ends = np.searchsorted(np.maximum.accumulate(walk), np.multiply(MULTIPLES, cell.budget))
        for s, stride in enumerate(STRIDES):
            counts = hop_counts(record["degree"][walk], stride, seed)
            for (m, end), (b, burn_in) in product(enumerate(ends), enumerate(BURN_INS)):
                kept = slice(int(burn_in * end), end)
                totals[m, s, b] += np.bincount(walk[kept], counts[kept], len(topics)) @ topics
    shares = totals / np.maximum(totals.sum(axis=-1, keepdims=True), 1)
    return np.asarray(np.abs(shares - truth).sum(axis=-1))
