"""Estimates of any variable of a run's pages, with 95% intervals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from websample.analyses.data import RunData
from websample.analyses.estimators.intervals import Estimates, means, shares
from websample.analyses.estimators.sample import sample_of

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


def estimate_mean(run: RunData, values_by_row: ArrayLike) -> Estimate:
    """The mean over the population's pages. None and NaN are left out; True counts as 1."""
    sample = sample_of(run)
    values = np.where(sample.fetched, np.asarray(values_by_row, float), np.nan)
    return Estimate.of(means(sample.design, values[sample.rows, None]))
