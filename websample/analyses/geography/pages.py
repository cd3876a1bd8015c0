"""A geographic crawl's fetched pages, as arrays."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import dijkstra

from websample.analyses.data import RunData
from websample.analyses.networks.page_graph import page_graph
from websample.errors import UserError
from websample.pages.domains import domain_of
from websample.pages.outcome import NEVER_REQUESTED
from websample.places.gazetteer import gazetteer
from websample.places.reading import ABOUT
from websample.places.territory import ELSEWHERE, Territory


class GeoPages:
    """Arrays are by fetched page. A *target* is an index into `places`."""

    def __init__(self, run: RunData) -> None:
        graph, record = run.graph, run.record
        if run.info.spider != "geo_crawl":
            raise UserError(f"{run.info.name} is no geographic crawl. Name a run of geo_crawl")
        if "targets" not in record or not graph.fetched.any():
            raise UserError(f"{run.info.name} has no fetched page yet. Resume it, or wait")
        known = gazetteer()
        self.places = [known.place(row) for row in known.rows_of(record["targets"]).tolist()]
        radius = run.info.arguments.get("radius", 0)
        self.territory = Territory(self.places, int(record["geographic_nodes"]), radius)
        self._links = page_graph(graph)
        rows = self._links.rows
        nodes = np.array([-1 if node is None else node for node in run.column("node")])
        requested = ~graph.has_outcome(*NEVER_REQUESTED) & (nodes >= 0)
        self.requests = np.bincount(nodes[requested], minlength=len(record["sent"]))  # by node
        self.nodes: NDArray[Any] = nodes[rows]
        self.routed: NDArray[Any] = record["routed_target"][graph.pages[rows]]
        domains = [domain_of(graph.urls[page]) for page in graph.pages[rows].tolist()]
        self.domains: NDArray[Any] = np.unique(domains, return_inverse=True)[1]
        places, addresses = run.column("places"), run.column("addresses")
        self.towns = np.array([_town(places[row]) for row in rows.tolist()])  # GeoNames ids, or 0
        self.about = np.array([self.territory.target(town) for town in self.towns.tolist()])
        self._note_addresses([addresses[row] or [] for row in rows.tolist()])

    def _note_addresses(self, by_page: list[list[dict[str, Any]]]) -> None:
        self.addressed = np.array([bool(addresses) for addresses in by_page])
        self.in_target, self.in_own, self.in_routed = np.zeros((3, len(by_page)), bool)
        self.pages_addressed_in = np.zeros(len(self.places), int)
        self.addresses_in: dict[int, set[str]] = defaultdict(set)
        for page in np.flatnonzero(self.addressed).tolist():
            targets = set()
            for address in by_page[page]:
                if (target := self.territory.target(address["geonames_id"])) != ELSEWHERE:
                    targets.add(target)
                    self.addresses_in[target].add(address["key"])
            self.pages_addressed_in[list(targets)] += 1
            self.in_target[page] = bool(targets)
            self.in_own[page] = self.nodes[page] in {self.territory.node_of[t] for t in targets}
            self.in_routed[page] = self.routed[page] in targets

    @cached_property
    def centrality(self) -> NDArray[Any]:
        """1 / (1 + the links to follow to the nearest page with an address in a target)."""
        sources = np.flatnonzero(self.in_target)
        if not len(sources):
            return np.zeros(len(self.nodes))
        clicks = dijkstra(self._links.matrix.T, indices=sources, min_only=True, unweighted=True)
        return np.asarray(1 / (1 + clicks))

    def locality(self, chosen: NDArray[Any]) -> tuple[float | None, float | None]:
        """From a chosen page, the chance that a page it links to is about the same town, and the
        chance that a page it does not link to is."""
        matrix = self._links.matrix
        sources, targets = matrix[chosen].nonzero()
        towns = self.towns[chosen]
        linked_alike = int(((towns[sources] == self.towns[targets]) & (towns[sources] > 0)).sum())
        alike = int((self._townsfolk[chosen] - 1)[towns > 0].sum())
        unlinked = len(chosen) * (len(self.towns) - 1) - len(sources)
        return share(linked_alike, len(sources)), share(alike - linked_alike, unlinked)

    @cached_property
    def _townsfolk(self) -> NDArray[Any]:
        _, which, counts = np.unique(self.towns, return_inverse=True, return_counts=True)
        return counts.take(which)


def share(part: Any, whole: Any) -> float | None:
    return float(part / whole) if whole else None


def _town(places: list[dict[str, Any]] | None) -> int:
    return places[0]["geonames_id"] if places and places[0]["score"] >= ABOUT else 0
