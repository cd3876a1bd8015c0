"""The chance that a uniform link of a uniform page joins each pair of topics."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from websample.analyses.data import RunData
from websample.analyses.estimate import estimate_shares
from websample.analyses.networks.link_weights import Floats, LinkDesign, link_weights
from websample.analyses.weights import page_weights
from websample.errors import UserError

ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class CitationMatrix:
    shares: Floats  # from the row's topic to the column's; they sum to 1
    errors: Floats  # standard errors
    links: int  # those counted


def citation_matrix(run: RunData, topics: NDArray[Any], design: LinkDesign) -> CitationMatrix:
    """A link whose target is dead or has no topic is discarded, as a failed draw would be."""
    links = link_weights(run, design)
    classified = np.asarray(topics.any(axis=1))
    weights = classified * (1.0 if design == "all links" else page_weights(run))
    used = np.repeat(weights > 0, np.diff(links.indptr)) & classified[links.indices]
    count = int(np.count_nonzero(links.data[used]))
    if not count:
        raise UserError(f"no link of run {run.info.name!r} joins two pages with topics")
    cited = links.astype(topics.dtype) @ topics  # by page, the topics that its links lead to
    if design == "all links":
        totals = np.zeros((topics.shape[1],) * 2)
        for start in range(0, len(topics), ROWS_AT_ONCE):  # summed in double precision
            rows = slice(start, start + ROWS_AT_ONCE)
            totals += topics[rows].T.astype(float) @ cited[rows]
        return CitationMatrix(totals / totals.sum(), np.zeros_like(totals), count)
    shares, errors = _over_sampled_pages(run, topics, cited.astype(float))
    if design == "weighted pairs":
        untried = links - link_weights(run, "all links")
        errors = np.hypot(errors, _from_sampled_targets(links, untried, topics, weights))
    return CitationMatrix(shares, errors, count)


def _over_sampled_pages(run: RunData, topics: NDArray[Any], cited: Floats) -> tuple[Floats, Floats]:
    """Each cell is a variable of a page, so the run's own estimator gives it and its error.

    One citing topic is done at a time, since all cells at once would not fit in memory.
    """
    classified = np.asarray(topics.any(axis=1))
    shares, errors = np.zeros((2, topics.shape[1], topics.shape[1]))
    cited = cited / cited.sum(axis=1).max()  # so that cells are shares of 1
    for topic in np.flatnonzero(topics.any(axis=0)):
        cells = topics[:, topic, None] * cited
        found = estimate_shares(run, np.column_stack([cells, classified - cells.sum(axis=1)]))
        shares[topic], errors[topic] = found.value[:-1], found.standard_error[:-1]
    return shares / shares.sum(), errors / shares.sum()


def _from_sampled_targets(
    links: csr_array, untried: csr_array, topics: NDArray[Any], weights: NDArray[Any]
) -> Floats:
    """The error from fetching only some targets. `untried` is the part of `links` inferred.

    A citing topic's total is known, so a target counts by how it differs from that topic's others.
    """
    citing, classified = weights[:, None] * topics, topics.any(axis=1, keepdims=True)
    received, inferred = (classified * (part.T @ citing) for part in (links, untried))
    usual = inferred.T @ topics / np.maximum(inferred.sum(axis=0), 1e-300)[:, None]
    squares = (received * inferred).T
    variance = squares @ topics**2 - 2 * usual * (squares @ topics)
    variance += usual**2 * squares.sum(axis=1, keepdims=True)
    return np.asarray(np.sqrt(np.maximum(variance, 0)) / received.sum())
