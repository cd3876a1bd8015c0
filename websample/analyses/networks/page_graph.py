"""The links between a run's live pages, after redirects, as a sparse matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from websample.analyses.graph import Graph, Ids


@dataclass(frozen=True)
class PageGraph:
    """Its *nodes* are the fetched pages, in the order of their rows."""

    rows: NDArray[np.intp]  # by node, its row in the run's graph
    node_of: Ids  # by id, the node that the URL is or redirects to; -1 if none
    matrix: csr_array  # 1 where a node links to another, however many of its links lead there


def page_graph(graph: Graph) -> PageGraph:
    """Links to dead or unfetched URLs, and those that redirect back to their page, are left out."""
    rows = np.flatnonzero(graph.fetched)
    nodes = np.full(len(graph.urls), -1, np.int32)
    nodes[graph.pages[rows]] = np.arange(len(rows))
    node_of = nodes[graph.resolved]
    sources = np.repeat(nodes[graph.pages], graph.links.lengths)
    matrix = link_counts(sources, node_of[graph.links.ids], len(rows))
    matrix.data[:] = 1
    return PageGraph(rows, node_of, matrix)


def link_counts(sources: NDArray[Any], targets: NDArray[Any], nodes: int) -> csr_array:
    """How often each pair occurs, without loops and without pairs that hold a -1."""
    kept = (sources >= 0) & (targets >= 0) & (sources != targets)
    ones = np.ones(np.count_nonzero(kept))
    return csr_array((ones, (sources[kept], targets[kept])), shape=(nodes, nodes))
