"""How alike linked pages are, by the kinds of pairs of Davison (2000)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from websample.analyses.graph import Graph
from websample.analyses.networks.page_graph import page_graph

_MOST_PAIRS = 5_000  # of a kind


@dataclass(frozen=True)
class PairKind:
    kind: str
    pairs: int
    similarity: float | None  # the mean cosine
    low: float | None = None
    high: float | None = None


def linked_pairs(
    graph: Graph, rows: NDArray[Any], vectors: csr_array, random: np.random.Generator
) -> list[PairKind]:
    """Each page gives at most one pair of a kind, so pages with many links count no more."""
    pages = page_graph(graph)
    nodes = pages.node_of[graph.pages[rows]]
    links = pages.matrix[nodes][:, nodes].tocoo()
    order = np.lexsort((random.random(links.nnz), links.row))
    sources, targets = links.row[order], links.col[order]
    hosts = graph.hosts[1][graph.pages[rows]]
    at_home = hosts[sources] == hosts[targets]

    def measure(kind: str, chosen: NDArray[Any], partners: NDArray[Any]) -> PairKind:
        candidates = np.flatnonzero(chosen)
        firsts = candidates[np.unique(sources[candidates], return_index=True)[1]]
        firsts = random.permutation(firsts)[:_MOST_PAIRS]
        if not len(firsts):
            return PairKind(kind, 0, None)
        cosines = vectors[partners[firsts]].multiply(vectors[targets[firsts]]).sum(axis=1)
        mean = float(cosines.mean())
        if len(cosines) < 10:
            return PairKind(kind, len(cosines), mean)
        margin = 1.96 * float(cosines.std(ddof=1)) / len(cosines) ** 0.5
        return PairKind(kind, len(cosines), mean, max(mean - margin, 0), min(mean + margin, 1))

    return [
        measure("sibling", sources[1:] == sources[:-1], targets[1:]),
        measure("same host", at_home, sources),
        measure("cross host", ~at_home, sources),
    ]
