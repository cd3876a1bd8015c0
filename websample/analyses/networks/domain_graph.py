"""The links between registered domains."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from websample.analyses.data import RunData
from websample.analyses.networks.page_graph import link_counts
from websample.analyses.networks.walks import walks_of
from websample.pages.domains import domain_of, suffix_of


@dataclass(frozen=True)
class DomainGraph:
    """Its nodes are the domains of fetched pages and of their links' targets, fetched or not."""

    names: list[str]
    suffixes: list[str]  # "" for an IP address or a bare name
    pages: NDArray[np.intp]  # by node, how many were fetched
    matrix: csr_array  # the number of links from one domain to another


def domain_graph(run: RunData, *, walked: bool = False) -> DomainGraph:
    """With `walked`, only the links that walkers followed count, as in Silvestri (2013)."""
    graph = run.graph
    hosts, host_of_id = graph.hosts
    index: dict[str, int] = {}
    by_host = [index.setdefault(domain_of(f"http://{host}/"), len(index)) for host in hosts]
    domain_of_id = np.array(by_host, np.int32)[host_of_id][graph.resolved]
    if walked:
        walks = walks_of(run)
        followed = walks.origins >= 0
        sources = domain_of_id[walks.origins[followed]]
        targets = domain_of_id[graph.pages[walks.visits.ids[followed]]]
    else:
        by_row = np.where(graph.fetched, domain_of_id[graph.pages], -1)
        sources, targets = np.repeat(by_row, graph.links.lengths), domain_of_id[graph.links.ids]
    matrix = link_counts(sources, targets, len(index))
    pages = np.bincount(domain_of_id[graph.pages[graph.fetched]], minlength=len(index))
    kept = np.flatnonzero(pages + matrix.sum(axis=0)).tolist()
    names, a_host = list(index), dict(zip(by_host, hosts, strict=True))
    return DomainGraph(
        [names[node] for node in kept],
        [suffix_of(f"http://{a_host[node]}/") for node in kept],
        pages[kept],
        matrix[kept][:, kept],
    )
