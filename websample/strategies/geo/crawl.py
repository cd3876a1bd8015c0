"""Nodes that own places, take turns to fetch, and pass each other URLs."""

import zlib
from array import array

import numpy as np

from websample.pages.outcome import Outcome
from websample.places.clues import Routing
from websample.places.territory import ELSEWHERE, Territory
from websample.strategies.base import Answer, Fetch, Record, Strategy
from websample.strategies.geo.combined import CombinedRouter
from websample.strategies.geo.node_queue import TOP_RANK, NodeQueue
from websample.strategies.geo.routers import AnchorRouter, PageRouter, Route, Router, UrlRouter
from websample.strategies.known import KnownWeb

_NO_NODE = -1
_NOTABLY_BETTER = 1.02
_LOCAL_STREAK = 19  # general nodes keep one request in twenty, to find new local sites
_FILL_IN_PRICE = 4  # local requests that earn a general one, while local pages wait for hosts
_MOST_LEAD = 32 * _FILL_IN_PRICE


class GeoCrawl(Strategy):
    """Geographic nodes are numbered first, then general ones.

    A URL may be sent to several nodes. The one with the best claim fetches it, and each other node
    that reaches it in its own queue counts a *repeat*: a fetch that the shared seen set saved.
    """

    def __init__(self, territory: Territory, routing: Routing, general_nodes: int = 1) -> None:
        self.territory, self.routing, self.general_nodes = territory, routing, general_nodes
        self.nodes = territory.nodes + general_nodes
        self._router = _router(routing, territory)
        self._turns: dict[int, int] = {}  # by the first node of a group, whose turn it was last
        self._local_streak, self._local_lead = 0, _MOST_LEAD
        self._sent, self._repeats = [0] * self.nodes, [0] * self.nodes
        # By page: the best claim, and as bits the nodes that were sent it and that have reached it.
        self._node, self._target, self._rank = array("i"), array("i"), array("i")
        self._holders: list[int] = []
        self._reached: list[int] = []

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self._router.start(web)
        self._queues = [NodeQueue(web) for _ in range(self.nodes)]
        self._grow()
        for seed in web.seeds:
            self._queues[self._send(seed, self._router.route_seed(seed))].push(seed, TOP_RANK)

    def next_request(self) -> Fetch | None:
        if self.web.busy:
            return None
        if self.routing == "hash":
            return self._take_turn(range(self.nodes))
        geographic, general = range(self.territory.nodes), range(self.territory.nodes, self.nodes)
        due = self._local_streak >= _LOCAL_STREAK
        request = (due and self._take_turn(general)) or self._take_turn(geographic)
        if not request and self._may_fill_in():
            request = self._take_turn(general)
        if request:
            local = request.fields["node"] in geographic
            self._local_streak = self._local_streak + 1 if local else 0
            lead = self._local_lead + (1 if local else -_FILL_IN_PRICE)
            self._local_lead = min(max(lead, 0), _MOST_LEAD)
        return request

    def _may_fill_in(self) -> bool:
        """Idle fetchers would otherwise spend the budget while local pages wait for their hosts."""
        held_up = any(queue.held_up for queue in self._queues[: self.territory.nodes])
        return self._local_lead >= _FILL_IN_PRICE or not held_up

    def _take_turn(self, nodes: range) -> Fetch | None:
        for _ in nodes:
            turn = self._turns[nodes.start] = (self._turns.get(nodes.start, -1) + 1) % len(nodes)
            if (page := self._next_page(nodes[turn])) is not None:
                return Fetch(page, {"node": nodes[turn]})
        return None

    def hear(self, answer: Answer) -> None:
        self._grow()
        page = answer.page
        for queue in self._queues:
            queue.recall(self.web.host[page])
        self._router.hear(answer)
        came_by = self._target[page], self._rank[page]
        if answer.outcome is Outcome.FETCHED:
            routes = self._router.route_links(answer, came_by)
        else:  # a redirect's target keeps its claim, unless its own URL makes a better one
            own = map(self._router.route_seed, answer.followable)
            routes = [route if route[1] > came_by[1] else came_by for route in own]
        finder = self._node[page]
        for link, route in zip(answer.followable, routes, strict=True):
            self._sent[finder] += self._send(link, route) != finder

    def record(self) -> Record:
        return {
            "targets": np.array(self.territory.ids),
            "geographic_nodes": np.array(self.territory.nodes),
            "sent": np.array(self._sent),
            "repeats": np.array(self._repeats),
            "routed_target": np.array(self._target, np.int32),
        }

    def _grow(self) -> None:
        more = len(self.web.urls) - len(self._node)
        for column, blank in (self._node, _NO_NODE), (self._target, ELSEWHERE), (self._rank, -1):
            column.extend([blank] * more)
        self._holders += [0] * more
        self._reached += [0] * more

    def _node_for(self, page: int, target: int) -> int:
        if self.routing == "hash":
            return zlib.crc32(self.web.urls[page].encode()) % self.nodes
        if target != ELSEWHERE:
            return self.territory.node_of[target]
        return self.territory.nodes + self.web.host[page] % self.general_nodes

    def _send(self, page: int, route: Route) -> int:
        target, rank = route
        node = self._node_for(page, target)
        bit, wanted = 1 << node, not self.web.asked(page)
        claims = wanted and rank > self._rank[page] * _NOTABLY_BETTER
        if claims:
            self._node[page], self._target[page], self._rank[page] = node, target, rank
            self._reached[page] &= ~bit
        if claims or not self._holders[page] & bit:
            self._holders[page] |= bit
            self._queues[node].push(page, rank if self.routing == "combined" else 0)
        return node

    def _next_page(self, node: int) -> int | None:
        while (page := self._queues[node].pop()) is not None:
            if self._reached[page] >> node & 1:
                continue
            if self.web.asked(page):
                self._repeats[node] += 1
            elif self._node[page] == node:
                for other in range(self._reached[page].bit_length()):
                    self._repeats[other] += self._reached[page] >> other & 1
                self._reached[page] |= 1 << node
                return page
            self._reached[page] |= 1 << node
        return None


def _router(routing: Routing, territory: Territory) -> Router:
    if routing in ("content", "classifier", "ip"):
        return PageRouter(territory, routing)
    kinds = {"combined": CombinedRouter, "url": UrlRouter, "anchor": AnchorRouter, "hash": Router}
    return kinds[routing](territory)
