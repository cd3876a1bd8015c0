"""Random walkers on an undirected graph that is revealed as they go."""

from abc import ABC, abstractmethod
from array import array
from collections import deque
from random import Random

from websample.strategies.chains import Chains
from websample.strategies.known import KnownWeb

STEPS_PER_TURN = 1000
PATIENCE = 200  # turns without a new page, after which the whole walk is stuck


class Walkers(ABC):
    """Walkers take turns. A turn lasts until its walker needs a page that has not been heard.

    A page's edges are frozen when it is heard (Bar-Yossef and others, 2000): a link to a page that
    was heard earlier, and did not list this one, is left out. Edges then run both ways however
    partial the backlinks are, which is what makes the time spent at a page follow from its degree.
    """

    def __init__(self, web: KnownWeb, random: Random) -> None:
        self.web = web
        self.random = random
        self.positions: list[int] = []
        self._listings, self._listers = Chains(), array("i")  # of pages not yet heard
        self._linked: dict[int, bool] = {}  # by heard page, whether it has an edge
        self._ready: deque[int] = deque()
        self._resting: list[int] = []  # met nothing new, so they let an answer come first
        self._waiting: dict[int, list[int]] = {}
        self._idle_turns = 0

    @abstractmethod
    def keep_edges(self, page: int, neighbours: list[int]) -> None:
        """Take in a page's frozen edges."""

    @abstractmethod
    def take_turn(self, walker: int, page: int) -> int | None:
        """Visit `page` and walk on, to the first page not yet heard or for `STEPS_PER_TURN`.

        None means that the walker is trapped, and must start again elsewhere.
        """

    @property
    def stuck(self) -> bool:
        return self._idle_turns >= PATIENCE

    def add_walker(self, page: int) -> None:
        self._ready.append(len(self.positions))
        self.positions.append(page)

    def listed_by(self, page: int) -> list[int]:
        """The pages that listed it before it was heard, in order."""
        return [self._listers[entry] for entry in self._listings.under(page)][::-1]

    def hear(self, page: int, listed: list[int]) -> None:
        heard = self._linked
        unheard = [other for other in listed if other not in heard]
        self._listings.add(unheard)
        self._listers.extend([page] * len(unheard))
        neighbours = self.listed_by(page) + unheard
        heard[page] = bool(neighbours)
        self.keep_edges(page, neighbours)
        self._ready.extend(self._waiting.pop(page, ()))
        self._wake()
        self._idle_turns = 0

    def next_page(self) -> int | None:
        """A page that a walker needs, or None if all are waiting or the walk is stuck."""
        while self._ready and not self.stuck:
            walker = self._ready.popleft()
            page = self.positions[walker] = self._advance(walker)
            if page in self._linked:
                self._resting.append(walker)
                self._idle_turns += 1
            else:
                self._waiting.setdefault(page, []).append(walker)
                if page not in self.web.in_flight:
                    return page
            if not self.web.in_flight:
                self._wake()
        return None

    def _advance(self, walker: int) -> int:
        page = self.positions[walker]
        if page not in self._linked:
            return page
        reached = self.take_turn(walker, page) if self._linked[page] else None
        if reached is None:
            return self.random.choice([*self.positions, self.random.choice(self.web.seeds)])
        return reached

    def _wake(self) -> None:
        self._ready.extend(self._resting)
        self._resting.clear()
