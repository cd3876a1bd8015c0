"""The walk for a web of many hosts: it crosses between hosts readily."""

from array import array
from random import Random

import numpy as np

from websample.strategies.base import Answer, Record
from websample.strategies.known import KnownWeb
from websample.strategies.sampling.walkers import STEPS_PER_TURN, Walkers

CROSS_HOST_WEIGHT = 10
GROUPS = 8
WALKERS = 32  # or as many as the fetchers can serve, if the budget allows
SHORTEST_WALK = 100  # many short walks stay near their starts, which costs accuracy
FETCHES_PER_WALKER = 8
TURNS_IN_A_TRAP = 3  # such as a link farm


class HostWalk(Walkers):
    """Later walkers are clones of running ones: starting many on the seeds would favour them."""

    def __init__(self, web: KnownWeb, random: Random) -> None:
        super().__init__(web, random)
        self._edges: dict[int, int] = {}  # by page, where its neighbours begin in `_ways`
        self._ways = array("i")  # a page's strength, how many are near, the near, then the far
        self._visits: list[dict[int, int]] = []  # by walker and page
        self._first_seen: list[array[int]] = []  # by walker, in the order of its `_visits`
        self._idle: list[int] = []
        self._backlink_checks = array("i", [0, 0])  # missed, reported
        seeds = random.sample(web.seeds, min(len(web.seeds), GROUPS))
        for walker in range(GROUPS):
            self.add_walker(seeds[walker % len(seeds)])

    def add_walker(self, page: int) -> None:
        super().add_walker(page)
        self._visits.append({})
        self._idle.append(0)
        self._first_seen.append(array("i"))

    def keep_edges(self, page: int, neighbours: list[int]) -> None:
        hosts, host = self.web.host, self.web.host[page]
        near = [other for other in neighbours if hosts[other] == host]
        far = [other for other in neighbours if hosts[other] != host]
        strength = len(near) + CROSS_HOST_WEIGHT * len(far)
        self._edges[page] = len(self._ways) + 2
        self._ways.extend([strength, len(near), *near, *far])
        walkers = len(self.positions)
        wanted = max(WALKERS, min(self.web.concurrency, self.web.budget // SHORTEST_WALK))
        if walkers < wanted and len(self._edges) >= FETCHES_PER_WALKER * walkers:
            self.add_walker(self.positions[walkers - GROUPS])

    def check_backlinks(self, answer: Answer) -> None:
        """Measure how complete the backlink source is, on the links that the walk saw itself."""
        reported, web = set(answer.backlinks), self.web
        for source in self.listed_by(answer.page):
            if web.redirects.get(source) == answer.page or answer.page in web.links.get(source, ()):
                self._backlink_checks[source in reported] += 1

    def take_turn(self, walker: int, page: int) -> int | None:
        edges, ways = self._edges, self._ways
        chance, visits = self.random.random, self._visits[walker]
        for _ in range(STEPS_PER_TURN):
            if page in visits:
                visits[page] += 1
            else:
                visits[page] = 1
                self._first_seen[walker].append(len(edges))
            first = edges[page]
            pick, near = int(chance() * ways[first - 2]), ways[first - 1]
            page = ways[first + min(pick, near) + max(pick - near, 0) // CROSS_HOST_WEIGHT]
            if page not in edges:
                self._idle[walker] = 0
                return page
        self._idle[walker] += 1
        return page if self._idle[walker] % TURNS_IN_A_TRAP else None

    def record(self) -> Record:
        visits = self._visits
        groups = np.arange(len(visits), dtype=np.int32) % GROUPS
        return {
            "strength": np.array(
                [self._ways[first - 2] for first in self._edges.values()], np.int32
            ),
            "visit_group": np.repeat(groups, [len(pages) for pages in visits]),
            "visit_page": np.array([page for pages in visits for page in pages], np.int32),
            "visit_count": np.array([n for pages in visits for n in pages.values()], np.int32),
            "visit_time": np.concatenate([np.array(times) for times in self._first_seen]),
            "backlink_checks": np.array(self._backlink_checks),
        }
