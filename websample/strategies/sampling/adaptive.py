"""The default method: walk a web of many hosts, and draw from the known URLs of a site."""

from collections.abc import Sequence
from random import Random

import numpy as np

from websample.analyses.estimators.design import Design
from websample.analyses.estimators.designs import design_of_record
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
REVIEW_AT = 0.2  # of the budget
LATEST_SWITCH = 0.4  # a switch starts the sample afresh
MANY_HOSTS = 20  # beyond the seeds'
SMALL_WEB = 3  # times the budget
VAST_SITE = 30


class AdaptiveSampling(Strategy):
    """`backlinks` and `frame` say that the run has such a source.

    With `precision`, each answer's notes hold the page's `values`.
    """

    def __init__(
        self,
        seed: int,
        *,
        backlinks: bool = False,
        frame: bool = False,
        precision: Precision | None = None,
    ) -> None:
        self._random = Random(seed)
        self._backlinks = backlinks
        self._frame_wanted = frame
        self._frame_awaited = self._frame_cut_off = self._draining = False
        self._precision = precision
        self._reviewed_budget = 0
        self._may_walk = True
        self.stage: HostWalk | Frontier | FrameDraws | None = None

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self.listings = Listings(web)
        self._opening = web.seeds[:SEEDS_BEFORE_FRAME]
        self._hosts = {web.host[seed] for seed in web.seeds}
        self._seed_hosts = len(self._hosts)
        if not self._frame_wanted:
            self._turn_to_frontier()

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
            if self._is_small():
                self._turn_to_frontier()
        elif isinstance(stage, Frontier):
            stage.hear(answer, listed)
            if self._may_walk and self._needs_a_walk(listed):
                self._turn_to_walk()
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
            self._may_walk = False
            self._turn_to_frontier(answer.pages)
        else:
            self._turn_to_frontier()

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

    def _turn_to_walk(self) -> None:
        self._may_walk = False
        self.stage = HostWalk(self.web, self._random)
        for row, page in enumerate(self.listings.pages):
            self.stage.hear(page, list(self.listings[row]))

    def _turn_to_frontier(self, frame: Sequence[int] = ()) -> None:
        self.stage = frontier = Frontier(self.web, self._random, backlinks=self._backlinks)
        frontier.add_frame(frame)
        frontier.add([*self.web.in_flight, *self.listings.pages])
        frontier.add(self.web.seeds)
        frontier.add(dict.fromkeys(self.listings.listed))

    def _enough_in_flight(self) -> bool:
        """Exploring learns from answers, so it keeps only a little ahead of the fetchers."""
        web = self.web
        useful = max(4, web.host_concurrency * len(self._hosts), len(self.listings) // 16)
        return len(web.in_flight) >= min(web.concurrency, useful)

    def _needs_a_walk(self, listed: list[int]) -> bool:
        """Whether the web has many hosts, or is a site too vast to list but has backlinks."""
        web = self.web
        self._hosts.update(web.host[page] for page in listed)
        if len(self.listings) > LATEST_SWITCH * web.budget:
            return False
        if len(self._hosts) >= self._seed_hosts + MANY_HOSTS:
            return True
        design = self._review() if self._backlinks else None
        return bool(
            design and design.unseen_share > 0.75 and design.weights.sum() > VAST_SITE * web.budget
        )

    def _is_small(self) -> bool:
        """Whether the walk has been round its web, and the budget can list most of it."""
        design, web = self._review(), self.web
        if not design or design.weights.sum() > SMALL_WEB * web.budget:
            return False
        known = {web.host[page] for page in self.listings.listed}
        return 2 * len({web.host[page] for page in self.listings.pages}) >= len(known)

    def _review(self) -> Design | None:
        """The sample so far, once for each budget that the run is given."""
        budget = self.web.budget
        if budget == self._reviewed_budget:
            return None
        if not REVIEW_AT * budget <= len(self.listings) <= LATEST_SWITCH * budget:
            return None
        self._reviewed_budget = budget
        design = design_of_record(self.record())
        return None if design.exact or not design.sized else design

    def _check_precision(self, precision: Precision, answer: Answer) -> None:
        """A pass is confirmed with nothing in flight, so that slow hosts are not left out."""
        precision.add(len(self.listings) - 1, answer.notes.get("values"))
        if not self._draining and precision.due(len(self.listings)):
            self._draining = precision.met(self.record())
        if self._draining and not self.web.in_flight:
            self._draining = False
            if precision.met(self.record()):
                self.finished = f"the intervals were within ±{precision.half_width:g}"
