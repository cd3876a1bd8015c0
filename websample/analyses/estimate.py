"""Estimates of any variable of a run's pages, with 95% intervals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from websample.analyses.data import RunData
from websample.analyses.estimators.design import Mask
from websample.analyses.estimators.intervals import Estimates, means, shares
from websample.analyses.estimators.sample import sample_of
from websample.analyses.result import Cell, Column

__all__ = ["Estimate", "Estimates", "estimate_mean", "estimate_shares"]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, found: Estimates, column: int = 0) -> "Estimate":
        return cls(float(found.value[column]), float(found.low[column]), float(found.high[column]))


def estimate_shares(run: RunData, matrix_by_row: NDArray[Any]) -> Estimates:
    """The population's share in each column. A row sums to 1, or is all zero and left out."""
    sample = sample_of(run)
    return shares(sample.design, matrix_by_row[sample.rows])


def estimate_mean(run: RunData, values_by_row: ArrayLike, among: Mask | None = None) -> Estimate:
    """The mean over the population's pages, or over the URLs that the rows `among` stand for.

    None and NaN are left out, and True counts as 1. With nothing left, the result is NaN.
    """
    sample = sample_of(run)
    among = sample.fetched if among is None else among
    values = np.where(among, np.asarray(values_by_row, float), np.nan)
    return Estimate.of(means(sample.design, values[sample.rows, None]))


def mean_if_any(run: RunData, values_by_row: ArrayLike, among: Mask) -> Estimate | None:
    found = estimate_mean(run, values_by_row, among)
    return None if np.isnan(found.value) else found


def interval_columns(first: Column) -> list[Column]:
    """The columns of a table that `interval_cells` fills."""
    return [first, Column("Low", first.kind), Column("High", first.kind)]


def interval_cells(estimate: Estimate | None) -> list[Cell]:
    return [estimate.value, estimate.low, estimate.high] if estimate else [None] * 3
