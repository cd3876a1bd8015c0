"""Walks along forward links: WANDER, the PageRank walk and Silvestri's walk."""

import random
from array import array
from collections import deque
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Fetch, Record, Strategy
from websample.strategies.host_queues import HostQueues
from websample.strategies.known import KnownWeb

MOST_IDLE_STEPS = 1000  # without a number of steps, this many among fetched pages end a walk
NOWHERE = -1


class Fate(IntEnum):
    """Why a walker stopped. Records hold these numbers."""

    WALKING = 0  # when the run ended
    FINISHED = 1
    DEAD_END = 2
    BROKEN_LINK = 3


@dataclass(slots=True)
class Stop:
    page: int
    untried: list[int]


@dataclass(slots=True)
class Walker:
    target: int  # the URL that it wants next
    here: Stop | None = None
    behind: Stop | None = None
    since_jump: int = 0
    idle: int = 0
    history: "array[int]" = field(default_factory=lambda: array("i"))
    origins: "array[int]" = field(default_factory=lambda: array("i"))  # NOWHERE after a jump
    fate: Fate = Fate.WALKING


class WanderWalk(Strategy):
    """Each step follows a uniformly chosen link. A dead end or a broken link ends the walk.

    With `jump`, that is the chance of going instead to any page visited so far. With `segment`, a
    walker goes to a page of its own history after that many steps. Either way it then tries another
    link when one is broken, and jumps from a dead end. With `backtrack` it also tries other links,
    and first goes one step back from a dead end.
    """

    def __init__(
        self,
        steps: int | None = 20,
        *,
        jump: float = 0,
        backtrack: bool = False,
        segment: int | None = None,
        walkers: int = 1,
        seed: int = 0,
    ) -> None:
        self.steps = steps
        self.jump = jump
        self.backtrack = backtrack
        self.segment = segment
        self.walkers_per_seed = walkers
        self.random = random.Random(seed)
        self.visited = array("i")
        self.waiting: dict[int, list[Walker]] = {}

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self.queues = HostQueues(web)
        seeds = web.seeds * self.walkers_per_seed
        self.random.shuffle(seeds)  # a budget that ends early must not favour the top of the list
        self.walkers = [Walker(seed) for seed in seeds]
        self.ready = deque(self.walkers)

    def next_request(self) -> Fetch | None:
        self._advance_all()
        page = None if self.web.busy else self.queues.pop()
        return None if page is None else Fetch(page)

    def hear(self, answer: Answer) -> None:
        self.queues.answered(answer.page)
        if answer.outcome is Outcome.FETCHED:
            self.visited.append(answer.page)
        self.ready.extend(self.waiting.pop(answer.page))
        self._advance_all()  # now, since nothing is asked for once the budget is spent

    def record(self) -> Record:
        """The walkers' visits, one walker after another, and by walker how each one ended."""
        walkers = self.walkers
        return {
            "visit_pages": np.concatenate([np.array(w.history, np.int32) for w in walkers]),
            "visit_origins": np.concatenate([np.array(w.origins, np.int32) for w in walkers]),
            "walk_lengths": np.array([len(w.history) for w in walkers], np.int32),
            "walk_fates": np.array([w.fate for w in walkers], np.int8),
            "walk_targets": np.array([w.target for w in walkers], np.int32),
        }

    def _advance_all(self) -> None:
        while self.ready:
            self._advance(self.ready.popleft())
        if not self.waiting:
            self.finished = "every walker had stopped"

    def _advance(self, walker: Walker) -> None:
        """Walk among pages already heard, until the walker must wait or stops."""
        web = self.web
        while walker.fate is Fate.WALKING:
            page = web.resolve(walker.target)
            if page in web.links:
                self._arrive(walker, page)
            elif page in web.outcomes or page in web.barred:
                if walker.history and (self.backtrack or self.jump or self.segment):
                    self._follow_link(walker)
                else:
                    walker.fate = Fate.BROKEN_LINK
            else:
                if page not in self.waiting:
                    self.queues.extend([page])
                self.waiting.setdefault(page, []).append(walker)
                walker.idle = 0
                return

    def _arrive(self, walker: Walker, page: int) -> None:
        walker.history.append(page)
        walker.origins.append(walker.here.page if walker.here else NOWHERE)
        walker.since_jump = walker.since_jump + 1 if walker.here else 0
        walker.behind, walker.here = walker.here, Stop(page, self.web.links[page].tolist())
        walker.idle += 1
        if (
            walker.idle > MOST_IDLE_STEPS
            if self.steps is None
            else len(walker.history) > self.steps
        ):
            walker.fate = Fate.FINISHED
        elif walker.since_jump == self.segment or self.random.random() < self.jump:
            self._jump(walker)
        else:
            self._follow_link(walker)

    def _follow_link(self, walker: Walker) -> None:
        if self.backtrack and walker.here and not walker.here.untried:
            walker.here, walker.behind = walker.behind, None
        if walker.here and (untried := walker.here.untried):
            walker.target = untried.pop(self.random.randrange(len(untried)))
        elif self.jump or self.segment:
            self._jump(walker)
        else:
            walker.fate = Fate.DEAD_END

    def _jump(self, walker: Walker) -> None:
        walker.here = None
        walker.target = self.random.choice(walker.history if self.segment else self.visited)
