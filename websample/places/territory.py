"""The places that a crawl is after, shared out among its geographic nodes."""

import heapq
from collections.abc import Sequence

from websample.places.gazetteer import Place, gazetteer

ELSEWHERE = -1


class Territory:
    """A *target* is an index into `ids`. Districts, and towns within `radius` km, count as it."""

    def __init__(self, places: Sequence[Place], nodes: int, radius: float = 0) -> None:
        self.ids = [place.id for place in places]
        self.nodes = min(nodes, len(places))
        self.node_of = _balanced([place.population for place in places], self.nodes)
        known = gazetteer()
        rows = [place.row for place in places]
        own = {row: target for target, row in enumerate(rows)}
        districts = {part: own[city] for part, city in known.parts.items() if city in own}
        members = (_around(rows, radius) if radius else {}) | districts | own
        self._targets = {int(known.ids[row]): target for row, target in members.items()}

    def target(self, place_id: int | None) -> int:
        """The target that a GeoNames id counts as, or `ELSEWHERE`."""
        return self._targets.get(place_id or 0, ELSEWHERE)


def _balanced(populations: list[int], nodes: int) -> list[int]:
    """Largest first, each place goes to the node that has fewest people so far."""
    loads, node_of = [(0, node) for node in range(nodes)], [0] * len(populations)
    for target in sorted(range(len(populations)), key=lambda target: -populations[target]):
        load, node_of[target] = loads[0]
        heapq.heapreplace(loads, (load + populations[target] + 1, node_of[target]))
    return node_of


def _around(rows: list[int], radius: float) -> dict[int, int]:
    from scipy.spatial import KDTree

    points = gazetteer().points
    _, nearest = KDTree(points[rows]).query(points, distance_upper_bound=radius)
    return {row: target for row, target in enumerate(nearest.tolist()) if target < len(rows)}
