"""Error and interval coverage of the adaptive method, over many runs of one cell."""

from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from benchmarks.sampling.cells import Cell, Floats, topic_matrix
from websample.analyses.estimators.designs import design_of_record
from websample.analyses.estimators.intervals import Estimates, counts, means, shares
from websample.offline.graph import GraphWeb

SMALLEST_TOPIC = 0.02


@dataclass(frozen=True)
class Intervals:
    coverage: float
    worst: float  # the coverage of the column that has least
    width: float  # the median half-width, over the RMSE


@dataclass(frozen=True)
class Score:
    error: float  # the mean L1 distance from the true shares
    bias: float  # the L1 distance of the mean estimate
    uniform: float  # the error of a uniform sample of as many pages as were fetched
    fetches: float
    partial: float  # the share of runs that claimed only the pages found so far
    topics: Intervals  # against the whole web, whatever the run claimed
    claimed: Intervals  # against the population that each run named
    size: Intervals
    measure: Intervals


def score(cell: Cell, runs: int, precision: float | None = None) -> Score:
    topics, passes = topic_matrix(cell.web), _passes(cell.web)
    live = topics.sum(axis=1, keepdims=True)
    trials: dict[str, list[Floats]] = {"topics": [], "claimed": [], "size": [], "measure": []}
    figures = []
    for run in range(runs):
        crawled = cell.crawl(cell.adaptive(run, precision), run, notes=bool(precision))
        design, rows = design_of_record(crawled.record), crawled.rows
        population = claimed = cell.population(run)
        if not design.whole and "found" in crawled.record:
            claimed = np.intersect1d(crawled.ids, population)
        found, truth = shares(design, topics[rows]), topics[population].mean(axis=0)
        trials["topics"].append(_trial(found, truth))
        trials["claimed"].append(_trial(found, topics[claimed].mean(axis=0)))
        trials["size"].append(_trial(counts(design, live[rows]), np.array([len(population)])))
        trials["measure"].append(_trial(means(design, passes[rows]), passes[population].mean(0)))
        drawn = np.random.default_rng(run).permutation(population)[: crawled.spent]
        uniform = np.abs(topics[drawn].mean(axis=0) - truth).sum()
        figures.append((uniform, crawled.spent, not design.whole))
    value, _, _, truths = np.moveaxis(np.array(trials["topics"]), 1, 0)
    uniform, fetches, partial = np.mean(figures, axis=0)
    return Score(
        error=np.abs(value - truths).sum(axis=1).mean(),
        bias=np.abs((value - truths).mean(axis=0)).sum(),
        uniform=uniform,
        fetches=fetches,
        partial=partial,
        **{name: _intervals(np.array(each)) for name, each in trials.items()},
    )


def _trial(found: Estimates, truth: Floats) -> Floats:
    return np.array([found.value, found.low, found.high, truth])


def _intervals(trials: Floats) -> Intervals:
    large = trials[:, 3].mean(axis=0) > SMALLEST_TOPIC
    value, low, high, truth = np.moveaxis(trials[:, :, large], 1, 0)
    covered = (low <= truth + 1e-6) & (truth - 1e-6 <= high)
    rmse = np.sqrt(np.mean((value - truth) ** 2, axis=0))
    widths = np.median(high - low, axis=0) / 2 / np.maximum(rmse, 1e-9)
    return Intervals(covered.mean(), covered.mean(axis=0).min(), float(np.median(widths)))


@cache
def _passes(web: GraphWeb) -> Floats:
    """By id, a property such as missing alt text: folders differ in how common it is."""
    random = Random(0)
    chances: dict[str, float] = {}
    passes = [
        random.random() < chances.setdefault(url.rpartition("/")[0], 0.6 * random.random())
        for url in web.urls
    ]
    return np.append(np.where(web.live, passes, np.nan), np.nan)[:, None]
