"""The walks of a `wander_walk` run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.graph import Ids, Lists
from websample.errors import UserError


@dataclass(frozen=True)
class Walks:
    visits: Lists  # by walker, the row of the page at each hop; none if its seed was not read
    origins: Ids  # beside `visits.ids`, the id whose link was followed; -1 for a start or a jump
    fates: NDArray[np.int8]  # by walker, a `Fate`
    targets: Ids  # by walker, the id that it wanted last

    def at_hop(self, hop: int) -> tuple[NDArray[np.intp], Ids]:
        """The walkers that got this far, and the row that each stood on."""
        walkers = np.flatnonzero(self.visits.lengths > hop)
        return walkers, self.visits.ids[self.visits.starts[walkers] + hop]


def walks_of(run: RunData) -> Walks:
    record = run.record
    if "walk_lengths" not in record:
        raise UserError(
            f"run {run.info.name!r} holds no forward walks: make one with the spider wander_walk"
        )
    starts = np.concatenate([[0], np.cumsum(record["walk_lengths"])])
    visits = Lists(starts, run.graph.row_of[record["visit_pages"]])
    return Walks(visits, record["visit_origins"], record["walk_fates"], record["walk_targets"])


def wanders(run: RunData) -> bool:
    """Whether it is a forward walk without jumps."""
    arguments = run.info.arguments
    jumps = arguments.get("jump") or arguments.get("segment")
    return run.info.spider == "wander_walk" and not jumps


def henzinger_weights(run: RunData) -> NDArray[Any]:
    """By row, with a mean of 1: a PageRank walk's visits, each in inverse proportion to PageRank.

    As in Henzinger and others (2000), PageRank is that of the pages visited.
    """
    from websample.analyses.networks.link_ranks import pagerank
    from websample.analyses.networks.page_graph import page_graph

    pages = page_graph(run.graph)
    weights = np.bincount(walks_of(run).visits.ids, minlength=len(run.graph.pages)).astype(float)
    if weights.any():
        weights[pages.rows] /= pagerank(pages.matrix, run.info.arguments["jump"])
        weights *= len(pages.rows) / weights.sum()
    return weights
