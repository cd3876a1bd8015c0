"""A sample of pages, and then uniform draws from each one's links, for the citation matrix."""

import random
from array import array
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Fetch, FrameAnswer, FrameRequest, Record, Strategy
from websample.strategies.host_queues import HostQueues
from websample.strategies.known import MAX_REDIRECTS, KnownWeb

MOST_DRAWS = 4  # from one page


class LinkDraws(Strategy):
    """`sampler` has half the budget. Links to pages that it fetched need no draw, and the other
    half goes on the rest, one from each page in turn (Chakrabarti and others 2002, section 5)."""

    def __init__(self, sampler: Strategy, seed: int = 0) -> None:
        self.sampler = sampler
        self.random = random.Random(seed)
        self.sampling = True
        self.frame_awaited = False
        self.open_links: set[int] = set()  # targets that were unknown when the sample ended
        self.sources, self.targets = array("i"), array("i")
        self.drawn = 0
        self.redirect_hops: dict[int, int] = {}

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self.queues = HostQueues(web)
        with self._half_budget():
            self.sampler.start(web)

    def next_request(self) -> Fetch | FrameRequest | None:
        if self.sampling:
            with self._half_budget():
                over = self.sampler.finished or self.web.spent >= self.web.budget
                request = None if over else self.sampler.next_request()
            self.frame_awaited = self.frame_awaited or isinstance(request, FrameRequest)
            if request or self.web.in_flight or self.frame_awaited:
                return request
            self._plan_draws()
        return self._next_target()

    def hear(self, answer: Answer) -> None:
        if self.sampling:
            with self._half_budget():
                self.sampler.hear(answer)
            return
        self.queues.answered(answer.page)
        hops = self.redirect_hops.pop(answer.page, 0) + 1
        if answer.outcome is Outcome.REDIRECTED and hops <= MAX_REDIRECTS:
            self.redirect_hops.update(dict.fromkeys(answer.followable, hops))
            self.queues.extend(answer.followable, urgent=True)

    def hear_frame(self, answer: FrameAnswer) -> None:
        self.frame_awaited = False
        with self._half_budget():
            self.sampler.hear_frame(answer)

    def record(self) -> Record:
        """The sampler's record, with the links that were left open and those drawn from them."""
        if self.sampling:
            return self.sampler.record()
        return {
            **self.sampler.record(),
            "open_links": np.array(sorted(self.open_links), np.int32),
            "link_sources": np.array(self.sources[: self.drawn], np.int32),
            "link_targets": np.array(self.targets[: self.drawn], np.int32),
        }

    @contextmanager
    def _half_budget(self) -> Iterator[None]:
        budget = self.web.budget
        self.web.budget = (budget + 1) // 2
        yield
        self.web.budget = budget

    def _plan_draws(self) -> None:
        web, self.sampling = self.web, False
        self.open_links = {
            link
            for link in set().union(*web.links.values())
            if not (web.asked(end := web.resolve(link)) or end in web.barred)
        }
        draws = []
        for page, links in web.links.items():
            choices = [link for link in links if link in self.open_links]
            draws.append((page, self.random.sample(choices, min(len(choices), MOST_DRAWS))))
        self.random.shuffle(draws)
        for turn in range(MOST_DRAWS):
            for page, chosen in draws:
                if turn < len(chosen):
                    self.sources.append(page)
                    self.targets.append(chosen[turn])

    def _next_target(self) -> Fetch | None:
        web = self.web
        while not web.busy:
            links = self.targets[self.drawn : self.drawn + max(self.queues.room, 0)]
            self.drawn += len(links)
            self.queues.extend(map(web.resolve, links))
            if (page := self.queues.pop()) is not None:
                return Fetch(page)
            if not links:
                break
        if not web.in_flight and self.drawn == len(self.targets):
            self.finished = "every page's links were drawn" if self.drawn else self.sampler.finished
        return None
