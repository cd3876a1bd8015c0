"""Best-first crawls: the frame that they share, and the two plainest ways of scoring links."""

from abc import abstractmethod
from collections import deque

import numpy as np
from numpy.typing import DTypeLike

from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Fetch, Strategy
from websample.strategies.focus.frontier import Frontier
from websample.strategies.known import MAX_REDIRECTS, KnownWeb

PATIENCE = 0.5  # a free host's page is taken if it is this promising, next to a busy host's
ANSWERS_PER_REQUEST = 16  # each request in flight is chosen blind to the others' answers


class BestFirst(Strategy):
    """Fetches the seeds, and then always the waiting page with the highest score.

    The budget is what is scarce. So it starts with one request at a time and adds more as it
    learns, and it waits for a busy host when the other hosts offer only much worse pages.
    """

    capacity = 32_768
    facts: DTypeLike = "u1"

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self.frontier = Frontier(web, self.capacity, self.facts)
        self._urgent = deque(web.seeds)
        self._hops: dict[int, int] = {}
        for seed in web.seeds:
            self.frontier.remove(seed)

    def next_request(self) -> Fetch | None:
        web, frontier = self.web, self.frontier
        if self._urgent:
            return Fetch(self._urgent.popleft())
        if web.busy or len(web.in_flight) > len(web.outcomes) // ANSWERS_PER_REQUEST:
            return None
        if recalled := frontier.recall():
            frontier.admit(recalled)
        slot = frontier.best(PATIENCE)
        if slot is None:
            return None
        page = frontier.pages.item(slot)
        self.choose(page, slot)
        frontier.remove(page)
        return Fetch(page)

    def hear(self, answer: Answer) -> None:
        hops = self._hops.pop(answer.page, 0)
        if answer.outcome is not Outcome.REDIRECTED:
            self.read(answer)
            return
        onward = None
        for page in answer.followable:
            if hops < MAX_REDIRECTS and not self.web.asked(page) and page not in self._urgent:
                onward = page
                self._hops[page] = hops + 1
                self._urgent.appendleft(page)
                self.frontier.remove(page)
        self.redirect(answer.page, onward)

    @abstractmethod
    def read(self, answer: Answer) -> None:
        """Score the links of a page that was not a redirect."""

    def choose(self, page: int, slot: int) -> None:
        """The page in this slot is about to be asked for."""

    def redirect(self, page: int, onward: int | None) -> None:
        """`onward` will be asked for in the page's stead, unless it is None."""


class ByParent(BestFirst):
    """A link scores as the best page that holds it, as in Menczer (2002)."""

    capacity = 2_048

    def read(self, answer: Answer) -> None:
        _, slots, _ = self.frontier.admit(answer.followable)
        scores = self.frontier.scores
        scores[slots] = np.maximum(scores[slots], answer.notes.get("merit", 0.0))


class ByDegree(BestFirst):
    """A page scores the number of links to it seen so far: its true degree is not yet known."""

    def read(self, answer: Answer) -> None:
        _, slots, _ = self.frontier.admit(answer.followable)
        self.frontier.scores[slots] += 1
