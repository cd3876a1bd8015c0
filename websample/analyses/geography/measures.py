"""The measures of Gao, Lee and Miao (2006), for a whole run, each node and each place."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.geography.pages import GeoPages, share


@dataclass(frozen=True)
class Measures:
    """A measure is None where nothing is there to measure."""

    pages: int
    pages_about_places: int
    overlap: float | None
    diversity: float | None
    communication_overhead: float | None
    geo_coverage: float | None
    geo_focus: float | None
    geo_centrality: float | None
    locality_linked: float | None
    locality_unlinked: float | None


@dataclass(frozen=True)
class NodeMeasures:
    node: int
    places: int  # none for a general node
    measures: Measures


@dataclass(frozen=True)
class PlaceMeasures:
    place: str
    latitude: float
    longitude: float
    node: int
    pages_about: int
    pages_with_address: int
    addresses: int
    pages_routed: int  # fetched for this place; the measures below are of those pages
    diversity: float | None = None
    geo_coverage: float | None = None
    geo_focus: float | None = None
    geo_centrality: float | None = None
    locality_linked: float | None = None


@dataclass(frozen=True)
class RunMeasures:
    run: str
    strategy: str
    wanted: str  # its places, in words
    measures: Measures
    nodes: list[NodeMeasures]
    places: list[PlaceMeasures]  # most pages first


def measure_run(run: RunData) -> RunMeasures:
    pages = GeoPages(run)
    nodes = np.arange(len(pages.requests))
    owned = np.bincount(pages.territory.node_of, minlength=len(nodes)).tolist()
    by_node = [
        NodeMeasures(n, owned[n], _measures(run, pages, nodes[n : n + 1]))
        for n in range(len(nodes))
    ]
    wanted = str(pages.places[0]) if len(pages.places) == 1 else "the places asked for"
    return RunMeasures(
        run.info.name,
        run.info.arguments.get("strategy", ""),
        wanted if run.info.arguments.get("places") else "the 100 largest US cities",
        _measures(run, pages, nodes),
        by_node,
        _by_place(pages),
    )


def _measures(run: RunData, pages: GeoPages, nodes: NDArray[Any]) -> Measures:
    chosen = np.flatnonzero(np.isin(pages.nodes, nodes))
    geographic = chosen[pages.nodes[chosen] < pages.territory.nodes]
    repeats = run.record["repeats"][nodes].sum()
    return Measures(
        len(chosen),
        int((pages.about[chosen] >= 0).sum()),
        share(repeats, repeats + pages.requests[nodes].sum()),
        _diversity(pages, chosen),
        share(run.record["sent"][nodes].sum(), len(chosen)),
        _mean(pages.addressed[chosen]),
        _mean(pages.in_own[geographic]),
        _mean(pages.centrality[chosen]),
        *pages.locality(chosen),
    )


def _by_place(pages: GeoPages) -> list[PlaceMeasures]:
    routed = defaultdict(list)
    for page, target in enumerate(pages.routed.tolist()):
        routed[target].append(page)
    about = np.bincount(pages.about[pages.about >= 0], minlength=len(pages.places)).tolist()
    rows = [
        PlaceMeasures(
            str(place),
            place.latitude,
            place.longitude,
            pages.territory.node_of[target],
            about[target],
            int(pages.pages_addressed_in[target]),
            len(pages.addresses_in.get(target, ())),
            len(routed[target]),
            *(_of_routed(pages, np.array(routed[target])) if routed[target] else ()),
        )
        for target, place in enumerate(pages.places)
    ]
    return sorted(rows, key=lambda row: (-row.pages_about, -row.addresses))


def _of_routed(pages: GeoPages, chosen: NDArray[Any]) -> list[float | None]:
    means = (
        _mean(values[chosen]) for values in (pages.addressed, pages.in_routed, pages.centrality)
    )
    return [_diversity(pages, chosen), *means, pages.locality(chosen)[0]]


def _diversity(pages: GeoPages, chosen: NDArray[Any]) -> float | None:
    return share(len(np.unique(pages.domains[chosen])), len(chosen))


def _mean(values: NDArray[Any]) -> float | None:
    return share(values.sum(), len(values))
