"""Breadth-first search in which a page's level is its true link distance from the seeds."""

import random
from array import array
from collections.abc import Sequence

import numpy as np

from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Fetch, Record, Strategy
from websample.strategies.host_queues import HostQueues
from websample.strategies.known import MAX_REDIRECTS, KnownWeb

UNSEEN = -1


class BfsLevels(Strategy):
    """Finishes each level before the next: until then any answer may reveal a shorter path.

    A level is taken in random order, so what is fetched of an unfinished one is a uniform sample
    of it. A level of more than `sample` URLs is cut to that many, and is the last, since distances
    beyond it cannot be known.
    """

    def __init__(self, depth: int | None = None, sample: int | None = None, seed: int = 0) -> None:
        self.depth = depth
        self.sample = sample
        self.random = random.Random(seed)
        self.level = -1
        self.levels = array("i")  # by page
        self.undrawn: list[int] = []  # of this level
        self.next_level: list[int] = []
        self.sampled = False
        self.redirect_hops: dict[int, int] = {}

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self.queues = HostQueues(web)
        self._discover(web.seeds)

    def next_request(self) -> Fetch | None:
        web = self.web
        while not web.busy:
            if self.undrawn and (room := self.queues.room) > 0:
                self.queues.extend(self.undrawn[-room:])
                del self.undrawn[-room:]
            page = self.queues.pop()
            if page is not None:
                return Fetch(page, {"level": self.level})
            if web.in_flight or not (self.undrawn or self._open_level()):
                break
        return None

    def hear(self, answer: Answer) -> None:
        self.queues.answered(answer.page)
        hops = self.redirect_hops.pop(answer.page, 0) + 1
        if answer.outcome is Outcome.FETCHED:
            self._discover(answer.followable)
            if self.level == 0:  # another seed's redirect may yet bring these into scope
                self._discover([link for link in answer.links if link in self.web.barred])
        elif answer.outcome is Outcome.REDIRECTED and hops <= MAX_REDIRECTS:
            self._grow()
            for target in answer.followable:
                if not self.web.asked(target):
                    self.levels[target] = self.level
                    self.redirect_hops[target] = hops
                    self.queues.extend([target], urgent=True)

    def record(self) -> Record:
        """`level` is by id, and -1 for a URL that no followable link has reached."""
        levels = np.full(len(self.web.urls), UNSEEN, np.int32)
        levels[: len(self.levels)] = self.levels
        levels[list(self.web.barred)] = UNSEEN
        return {"level": levels}

    def _grow(self) -> None:
        self.levels.extend([UNSEEN] * (len(self.web.urls) - len(self.levels)))

    def _discover(self, pages: Sequence[int]) -> None:
        self._grow()
        levels = self.levels
        for page in pages:
            if levels[page] == UNSEEN:
                levels[page] = self.level + 1
                self.next_level.append(page)

    def _open_level(self) -> bool:
        pages = [page for page in self.web.admitted(self.next_level) if not self.web.asked(page)]
        if not pages:
            return False
        if self.sampled or self.level == self.depth:
            self.finished = f"level {self.level} was " + ("sampled" if self.sampled else "finished")
            return False
        self.level += 1
        self.next_level = []
        pages.sort(key=self.web.urls.__getitem__)  # ids follow the order of answers
        self.random.shuffle(pages)
        self.undrawn = pages[: self.sample]
        self.sampled = len(self.undrawn) < len(pages)
        return True
