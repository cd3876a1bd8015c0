"""The SAMPLING walk of Chakrabarti, Joshi, Punera and Pennock (2002), section 3.1."""

from array import array
from random import Random

import numpy as np

from websample.strategies.base import Answer, Fetch, Record, Strategy
from websample.strategies.known import KnownWeb
from websample.strategies.sampling.listings import Listings
from websample.strategies.sampling.walkers import STEPS_PER_TURN, Walkers

JUMP = 0.01
MAX_WALKS = 32
STEPS_PER_PAGE = 200  # on average, at most: the last pages of a web take ever longer to meet


class JumpingWalkers(Walkers):
    """Each step goes to a uniform neighbour, or jumps to a uniform page that this walk visited."""

    def __init__(self, web: KnownWeb, random: Random, jump: float) -> None:
        super().__init__(web, random)
        self.jump = jump
        self.edges: dict[int, list[int]] = {}
        self.paths: list[array[int]] = []
        self._visited: list[tuple[list[int], set[int]]] = []

    @property
    def stuck(self) -> bool:
        steps = sum(map(len, self.paths))
        return super().stuck or steps > STEPS_PER_PAGE * (len(self.edges) + 500)

    def add_walker(self, page: int) -> None:
        super().add_walker(page)
        self.paths.append(array("i"))
        self._visited.append(([], set()))

    def keep_edges(self, page: int, neighbours: list[int]) -> None:
        self.edges[page] = neighbours

    def take_turn(self, walker: int, page: int) -> int | None:
        edges, chance, jump = self.edges, self.random.random, self.jump
        path, (visited, seen) = self.paths[walker], self._visited[walker]
        for _ in range(STEPS_PER_TURN):
            path.append(page)
            if page not in seen:
                seen.add(page)
                visited.append(page)
            choices = visited if chance() < jump else edges[page]
            page = choices[int(chance() * len(choices))]
            if page not in edges:
                return page
        if not all(seen.issuperset(edges[other]) for other in reversed(visited)):
            return page
        # Its seed led only into a cul-de-sac, which says nothing of the web.
        self.paths[walker], self._visited[walker] = array("i"), ([], set())
        return None


class PaperWalk(Strategy):
    """A physical walk from each seed, or two from a lone one. The estimator adds the self-loops."""

    def __init__(self, seed: int, jump: float = JUMP) -> None:
        self._random = Random(seed)
        self._jump = jump

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self.listings = Listings(web)
        self.walkers = JumpingWalkers(web, self._random, self._jump)
        starts = self._random.sample(web.seeds, min(len(web.seeds), MAX_WALKS))
        for page in starts * 2 if len(starts) == 1 else starts:
            self.walkers.add_walker(page)

    def next_request(self) -> Fetch | None:
        page = self.walkers.next_page()
        if self.walkers.stuck and not self.web.in_flight:
            self.finished = "the walks stopped finding new pages"
        return None if page is None else Fetch(page, with_backlinks=True)

    def hear(self, answer: Answer) -> None:
        self.walkers.hear(answer.page, self.listings.add(answer))

    def record(self) -> Record:
        paths = self.walkers.paths
        return {
            **self.listings.record(),
            "degree": np.array([len(edges) for edges in self.walkers.edges.values()], np.int32),
            "path": np.concatenate([np.array(path) for path in paths]),
            "path_lengths": np.array([len(path) for path in paths]),
        }
