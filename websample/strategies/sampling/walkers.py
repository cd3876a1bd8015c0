"""Random walkers on an undirected graph that is revealed as they go."""

from abc import ABC, abstractmethod
from collections import deque
from random import Random

from websample.strategies.known import KnownWeb

STEPS_PER_TURN = 1000


class Walkers(ABC):
    """Walkers take turns. A turn lasts until its walker needs a page that has not been heard.

    A page's edges are frozen when it is heard (Bar-Yossef and others, 2000): a link to a page that
    was heard earlier, and did not list this one, is left out. Edges then run both ways however
    partial the backlinks are, which is what makes the time spent at a page follow from its degree.
    """

    patience: int  # turns in a row without a new page, after which the walk is stuck

    def __init__(self, web: KnownWeb, random: Random) -> None:
        self.web = web
        self.random = random
        self.positions: list[int] = []
        self.linked: list[int] = []  # the heard pages that have an edge
        self._listed_by: dict[int, list[int]] = {}
        self._ready: deque[int] = deque()
        self._waiting: dict[int, list[int]] = {}
        self._unlinked: set[int] = set()
        self._idle_turns = 0

    @abstractmethod
    def keep_edges(self, page: int, neighbours: list[int]) -> None:
        """Take in a page's frozen edges."""

    @abstractmethod
    def take_turn(self, walker: int, page: int) -> int:
        """Visit `page` and walk on, to the first page not yet heard or for `STEPS_PER_TURN`."""

    @property
    def stuck(self) -> bool:
        return self._idle_turns >= self.patience

    def add_walker(self, page: int) -> None:
        self._ready.append(len(self.positions))
        self.positions.append(page)

    def hear(self, page: int, listed: list[int]) -> None:
        heard, listed_by = self.web.outcomes, self._listed_by
        unheard = [other for other in listed if other not in heard]
        for other in unheard:
            listed_by.setdefault(other, []).append(page)
        neighbours = listed_by.pop(page, []) + unheard
        self.keep_edges(page, neighbours)
        if neighbours:
            self.linked.append(page)
        else:
            self._unlinked.add(page)
        self._ready.extend(self._waiting.pop(page, ()))
        self._idle_turns = 0

    def next_page(self) -> int | None:
        """A page that a walker needs, or None if all are waiting or the walk is stuck."""
        web = self.web
        while self._ready and not self.stuck:
            walker = self._ready.popleft()
            page = self.positions[walker]
            if page in self._unlinked:  # a dead seed, say
                page = self.random.choice(self.linked or web.seeds)
            if page in web.outcomes and page not in self._unlinked:
                page = self.take_turn(walker, page)
            self.positions[walker] = page
            if page in web.outcomes:
                self._ready.append(walker)
                self._idle_turns += 1
            else:
                self._waiting.setdefault(page, []).append(walker)
                if page not in web.in_flight:
                    return page
        return None
