"""How many pages of the population each fetched page stands for."""

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.estimators.sample import sample_of
from websample.errors import UserError


def page_weights(run: RunData) -> NDArray[np.float64]:
    """By row; 0 where the row is no fetched page. Ones for a census, or a run that is no sample."""
    sample = sample_of(run)
    return sample.weights * sample.fetched


def uniform_sample(run: RunData, size: int, seed: int = 0) -> NDArray[np.intp]:
    """The rows of up to `size` distinct pages, drawn by weight, so near-uniform over the web.

    They come in random order, so the first rows are such a sample too. Uniformity fades as `size`
    nears the run's effective size, since no page can be drawn twice.
    """
    if size < 1:
        raise UserError(f"a sample holds at least 1 page, not {size}: give a larger size")
    weights = page_weights(run)
    rows = np.flatnonzero(weights)
    keys = np.random.default_rng(seed).exponential(size=len(rows)) / weights[rows]
    return rows[np.argsort(keys)[:size]]
