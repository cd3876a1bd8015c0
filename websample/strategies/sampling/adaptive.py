"""The default method: walk a web of many hosts, and draw from the known URLs of a site."""

from random import Random

import numpy as np

from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Fetch, FrameAnswer, FrameRequest, Record, Strategy
from websample.strategies.known import KnownWeb
from websample.strategies.sampling.frame_draws import FrameDraws
from websample.strategies.sampling.frontier import Frontier
from websample.strategies.sampling.host_walk import HostWalk
from websample.strategies.sampling.listings import Listings
from websample.strategies.sampling.precision import Precision

DRAWS_PER_REQUEST = 500
SEEDS_BEFORE_FRAME = 32
FIRST_REVIEW = 64
LATEST_SWITCH = 0.55  # of the budget
KNOWN_SHARE = 0.6
MANY_HOSTS = 10


class AdaptiveSampling(Strategy):
    """`open_web` says that the scope may hold many hosts; `backlinks` and `frame`, that the run
    has such a source. With `precision`, each answer's notes hold the page's `values`."""

    def __init__(
        self,
        seed: int,
        *,
        open_web: bool = True,
        backlinks: bool = False,
        frame: bool = False,
        precision: float | None = None,
    ) -> None:
        self._random = Random(seed)
        self._open_web = open_web
        self._backlinks = backlinks
        self._frame_wanted = frame
        self._frame_awaited = self._frame_cut_off = self._draining = False
        self._precision = Precision(precision) if precision else None
        self._next_review = FIRST_REVIEW
        self.stage: HostWalk | Frontier | FrameDraws | None = None

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self.listings = Listings(web)
        self._opening = web.seeds[:SEEDS_BEFORE_FRAME]
        if not self._frame_wanted:
            self._begin()

    def next_request(self) -> Fetch | FrameRequest | None:
        if self._frame_awaited or self._draining:
            return None
        if self.stage is None:
            return self._open()
        if isinstance(self.stage, Frontier) and self._enough_in_flight():
            return None
        if isinstance(self.stage, FrameDraws) and self.web.busy:
            return None
        page = self.stage.next_page()
        if page is not None:
            return Fetch(page, with_backlinks=self._backlinks)
        if isinstance(self.stage, FrameDraws) and not self.stage.exhausted:
            return self._ask_for_frame()
        if not isinstance(self.stage, Frontier) and not self.web.in_flight:
            self._turn_to_frontier()
            return self.next_request()
        return None

    def hear(self, answer: Answer) -> None:
        listed = self.listings.add(answer)
        stage = self.stage
        if isinstance(stage, HostWalk):
            if self._backlinks:
                stage.check_backlinks(answer)
            stage.hear(answer.page, listed)
            self._review_walk()
        elif isinstance(stage, Frontier):
            stage.hear(answer, listed)
        elif isinstance(stage, FrameDraws):
            stage.hear(answer)
        elif answer.outcome is Outcome.REDIRECTED:
            self._opening += answer.followable
        if self._precision:
            self._check_precision(self._precision, answer)

    def hear_frame(self, answer: FrameAnswer) -> None:
        self._frame_awaited = False
        self._frame_cut_off |= answer.cut_off
        if self.stage is None and answer.pages and answer.drawn:
            self.stage = FrameDraws(self.web)
        if isinstance(self.stage, FrameDraws):
            self.stage.add(answer.pages)
        elif answer.pages:
            self._turn_to_frontier().add_frame(answer.pages)
        else:
            self._begin()

    def record(self) -> Record:
        stage = self.stage.record() if self.stage else {}
        return {**self.listings.record(), **stage, "frame_cut_off": np.array(self._frame_cut_off)}

    def _open(self) -> Fetch | FrameRequest | None:
        """Fetch the seeds before the frame, since their redirects say where the site is."""
        while self._opening:
            if not self.web.asked(page := self._opening.pop()):
                return Fetch(page, with_backlinks=self._backlinks)
        return None if self.web.in_flight else self._ask_for_frame()

    def _ask_for_frame(self) -> FrameRequest:
        self._frame_awaited = True
        return FrameRequest(min(DRAWS_PER_REQUEST, self.web.budget - self.web.spent + 20))

    def _begin(self) -> None:
        if not (self._open_web or self._backlinks):
            self._turn_to_frontier()
            return
        self.stage = HostWalk(self.web, self._random)
        for row, page in enumerate(self.listings.pages):
            self.stage.hear(page, list(self.listings[row]))

    def _turn_to_frontier(self) -> Frontier:
        self.stage = frontier = Frontier(self.web, self._random)
        frontier.add([*self.web.in_flight, *self.listings.pages])
        frontier.add(self.web.seeds)
        frontier.add(dict.fromkeys(self.listings.listed))
        return frontier

    def _enough_in_flight(self) -> bool:
        """Exploring learns from answers, so it keeps only a little ahead of the fetchers."""
        web = self.web
        return len(web.in_flight) >= min(web.concurrency, max(4, len(self.listings) // 8))

    def _review_walk(self) -> None:
        """Turn to the frontier once the web looks like a few sites, rather than an open web."""
        from websample.analyses.estimators.walk import known_share

        web, heard = self.web, len(self.listings)
        if heard < self._next_review:
            return
        self._next_review *= 2
        record = self.record()
        known = np.union1d(record["listed"], record["pages"])
        known_hosts = len(np.unique(record["host"][known]))
        if heard > LATEST_SWITCH * web.budget and len(known) > web.budget:
            return
        if 2 * len(np.unique(record["host"][record["pages"]])) < known_hosts:
            return
        blind = not self._backlinks and known_hosts < MANY_HOSTS
        if blind or known_share(record) >= KNOWN_SHARE:
            self._turn_to_frontier()

    def _check_precision(self, precision: Precision, answer: Answer) -> None:
        """A pass is confirmed with nothing in flight, so that slow hosts are not left out."""
        precision.add(len(self.listings) - 1, answer.notes.get("values"))
        if not self._draining and precision.due(len(self.listings)):
            self._draining = precision.met(self.record())
        if self._draining and not self.web.in_flight:
            self._draining = False
            if precision.met(self.record()):
                self.finished = f"the intervals were within ±{precision.half_width:g}"
