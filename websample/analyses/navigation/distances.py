"""Shortest ways over a stored graph, and how far a partial crawl lets them be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from websample.analyses.graph import Graph, Ids, Lists
from websample.pages.outcome import Outcome
from websample.strategies.average_clicks import ROUNDING, link_length


@dataclass(frozen=True)
class Distances:
    distance: NDArray[np.float64]  # by id; infinite where no way is known
    parent: Ids  # by id; negative at a start
    horizon: float  # the distance of the nearest page in scope that was never asked for

    @cached_property
    def exact(self) -> NDArray[np.bool_]:
        """By id. A way through a page that was not fetched is at least as long as the horizon."""
        return self.distance <= self.horizon + ROUNDING

    def reaches(self, page: int) -> bool:
        return bool(np.isfinite(self.distance[page]))

    def path(self, page: int) -> list[int]:
        steps = [page]
        while (page := int(self.parent[page])) >= 0:
            steps.append(page)
        return steps[::-1]


def shortest_ways(
    graph: Graph, starts: Sequence[int], alpha: float = 1.0, sought: Sequence[int] = ()
) -> tuple[Distances, Distances]:
    """From the nearest start: in average-clicks, and in clicks. A redirect adds nothing to either.

    As in a crawl, a `nofollow` link counts among a page's links, but leads only to `sought` pages.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    size, links = len(graph.urls), graph.links

    def keys(lists: Lists) -> NDArray[np.int64]:
        return lists.rows.astype(np.int64) * size + lists.ids

    followed = ~np.isin(keys(links), keys(graph.nofollow)) | np.isin(links.ids, sought)
    rows, targets = links.rows[followed], links.ids[followed]
    clicked = ~graph.has_outcome(Outcome.REDIRECTED)
    unknown = (graph.row_of < 0) & ~graph.barred

    def search(by_row: NDArray[np.float64]) -> Distances:
        edges = csr_array((by_row[rows], (graph.pages[rows], targets)), shape=(size, size))
        distance, parent, _ = dijkstra(
            edges, indices=starts, min_only=True, return_predecessors=True
        )
        return Distances(distance, parent, float(distance[unknown].min(initial=np.inf)))

    lengths = link_length(np.maximum(links.lengths, 1), alpha)
    return search(lengths * clicked), search(clicked.astype(float))
