"""The walks of a `wander_walk` run."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData, TopicMatrix
from websample.analyses.graph import Ids, Lists
from websample.errors import UserError
from websample.strategies.wander_walk import Fate

ALL = "All walkers"
FEWEST_WALKERS = 10  # for a starting topic to be shown

Hops = Annotated[int, "the last hop to show"]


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

    def last_hop(self, most: int) -> int:
        """The last hop that a walker reached or died trying to, up to `most`."""
        if most < 1:
            raise UserError(f"hops is {most}: give 1 or more")
        return min(most, int(self.visits.lengths.max()))

    def by_starting_topic(self, topics: TopicMatrix) -> dict[str, NDArray[np.intp]]:
        """The walkers whose seed's likeliest topic is each one, most walkers first."""
        walkers, rows = self.at_hop(0)
        classified = topics.probabilities[rows].any(axis=1)
        if not classified.any():
            return {}
        walkers, starts = walkers[classified], topics.probabilities[rows[classified]].argmax(axis=1)
        counts = np.bincount(starts)
        return {
            topics.names[topic]: walkers[starts == topic]
            for topic in np.argsort(-counts, kind="stable")
            if counts[topic] >= FEWEST_WALKERS
        }

    def warnings(self) -> list[str]:
        stopped = np.count_nonzero(self.fates == Fate.WALKING)
        if not stopped:
            return []
        return [
            f"{stopped:,} of {len(self.fates):,} walkers were still walking when the run ended, "
            "so later hops favour walkers on quick hosts and on pages already fetched. "
            "Resume the run with more pages."
        ]


def walks_of(run: RunData) -> Walks:
    record = run.record
    if "walk_lengths" not in record:
        raise UserError(
            f"run {run.info.name!r} holds no forward walks: make one with the spider wander_walk"
        )
    if not record["walk_lengths"].any():
        raise UserError(f"no seed of run {run.info.name!r} was fetched: see `analyze outcomes`")
    starts = np.concatenate([[0], np.cumsum(record["walk_lengths"])])
    visits = Lists(starts, run.graph.row_of[record["visit_pages"]])
    return Walks(visits, record["visit_origins"], record["walk_fates"], record["walk_targets"])


def wanders(run: RunData) -> bool:
    """Whether it is a forward walk without jumps."""
    arguments = run.info.arguments
    jumps = arguments.get("jump") or arguments.get("segment")
    return not jumps and bool(np.any(run.record.get("walk_lengths", 0)))


def henzinger_weights(run: RunData) -> NDArray[Any]:
    """By row, with a mean of 1: a PageRank walk's visits, each in inverse proportion to PageRank.

    As in Henzinger and others (2000), PageRank is that of the pages visited.
    """
    from websample.analyses.networks.link_ranks import pagerank
    from websample.analyses.networks.page_graph import page_graph

    pages = page_graph(run.graph)
    weights = np.bincount(walks_of(run).visits.ids, minlength=len(run.graph.pages)).astype(float)
    weights[pages.rows] /= pagerank(pages.matrix, run.info.arguments["jump"])
    return np.asarray(weights * len(pages.rows) / weights.sum())
