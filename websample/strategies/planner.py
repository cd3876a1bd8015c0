"""The planner: runs a strategy within a budget, turning URLs into ids and answers into a log."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from websample.pages.outcome import NEVER_REQUESTED, OUTCOME_CODES, Outcome
from websample.strategies.base import Answer, Fetch, FrameAnswer, FrameRequest, Record, Strategy
from websample.strategies.known import KnownWeb
from websample.strategies.log import Entry

BUDGET_SPENT = "the page budget was spent"
NOTHING_LEFT = "nothing was left to fetch"


@dataclass(slots=True)
class Reply:
    """A fetcher's word on one URL. A redirect has one link, its target. All of it is JSON."""

    url: str
    outcome: Outcome
    links: Sequence[str] = ()
    nofollow: Sequence[str] = ()
    notes: dict[str, Any] = field(default_factory=dict)
    backlinks: Sequence[str] = ()
    backlinks_cut_off: bool = False
    identity: int = 0  # if not 0, a later page with the same one is a redirect to this one


@dataclass(frozen=True, slots=True)
class Frame:
    """URLs that a frame lists, or (`drawn`) uniform draws from it."""

    urls: Sequence[str] = ()
    drawn: bool = False
    cut_off: bool = False


@dataclass(frozen=True, slots=True)
class Limits:
    budget: int
    concurrency: int = 32
    host_concurrency: int = 32


class Gate:
    """Decides which URLs a run may fetch. This one admits all."""

    def bar(self, web: KnownWeb, url: str) -> Outcome | None:
        """Why a newly found URL must not be fetched, if it must not."""
        return None

    def widen(self, url: str) -> bool:
        """Take in a seed or the target of its redirect. True if the scope grew."""
        return False

    def learn(self, web: KnownWeb, entry: Entry) -> None:
        """Take in the log's entry for a page."""

    def late_trap(self, web: KnownWeb, page: int) -> str | None:
        """In words, the trap that an admitted URL has turned out to belong to."""
        return None


class Planner:
    """Drivers call the `hear` methods, then drain `take_requests` and `take_log`."""

    def __init__(self, strategy: Strategy, gate: Gate | None = None) -> None:
        self.strategy = strategy
        self.gate = gate or Gate()
        self.web = KnownWeb()
        self.entries = 0
        self.limits = Limits(0)
        self.pending: dict[int, Fetch] = {}
        self.pending_frame: FrameRequest | None = None
        self.seed_pages: set[int] = set()  # the seeds and their redirects' targets
        self._unsent: list[Fetch | FrameRequest] = []
        self._log: list[Entry] = []
        self._unclaimed: dict[int, Entry] = {}
        self._originals: dict[int, int] = {}  # by identity

    def start(self, seeds: Sequence[str], limits: Limits) -> None:
        for seed in seeds:
            self.gate.widen(seed)
        entry = Entry("seeds", notes=asdict(limits))
        entry.links = self._intern(dict.fromkeys(seeds), entry)
        self._commit(entry)

    def set_limits(self, limits: Limits) -> None:
        if limits != self.limits:
            self._commit(Entry("limits", notes=asdict(limits)))

    def original_of(self, reply: Reply) -> str | None:
        """The URL of an earlier page of which this one is a copy."""
        page = self._originals.get(reply.identity)
        return None if page is None else self.web.urls[page]

    def hear(self, reply: Reply) -> None:
        """Take in a reply. One that is not awaited, such as a second copy, is ignored."""
        page = self.web.ids.get(reply.url, -1)
        if page not in self.pending:
            return
        if original := self.original_of(reply):
            copy = replace(reply, outcome=Outcome.REDIRECTED, links=[original], nofollow=())
            reply = replace(copy, notes={}, identity=0)
        entry = Entry("page", [], [], reply.notes, page, reply.outcome, identity=reply.identity)
        entry.links = self._intern(reply.links, entry)
        if reply.nofollow:
            entry.nofollow = self._intern(reply.nofollow, entry)
        if reply.backlinks:
            entry.backlinks = self._intern(reply.backlinks, entry)
        entry.cut_off = reply.backlinks_cut_off
        self._commit(entry)

    def hear_frame(self, frame: Frame) -> None:
        entry = Entry("frame", notes={"drawn": frame.drawn}, cut_off=frame.cut_off)
        entry.links = self._intern(frame.urls, entry)
        self._commit(entry)

    def replay(self, entries: Iterable[Entry]) -> None:
        """Catch up with a stored log. What was in flight at its end is asked for again."""
        for entry in entries:
            if entry.kind == "seeds":
                for seed in entry.new:
                    self.gate.widen(seed)
            for url in entry.new:
                self._add(url)
            self._apply(entry)
            self._unsent.clear()
        self._unsent = list(self.pending.values())
        if self.pending_frame:
            self._unsent.append(self.pending_frame)

    def take_requests(self) -> list[Fetch | FrameRequest]:
        requests, self._unsent = self._unsent, []
        return requests

    def take_log(self) -> list[Entry]:
        entries, self._log = self._log, []
        return entries

    @property
    def end_reason(self) -> str | None:
        """Why the run is over, or None while it goes on."""
        if self.pending or self.pending_frame:
            return None
        spent = self.web.spent >= self.web.budget
        return self.strategy.finished or (BUDGET_SPENT if spent else NOTHING_LEFT)

    def record(self) -> Record:
        """The strategy's record, with the length of log that it describes and the barred URLs."""
        barred = np.full(len(self.web.urls), -1, np.int8)
        barred[list(self.web.barred)] = [OUTCOME_CODES[why] for why in self.web.barred.values()]
        return {**self.strategy.record(), "entries": np.array(self.entries), "barred": barred}

    def _add(self, url: str) -> int:
        page = self.web.add(url)
        if why := self.gate.bar(self.web, url):
            self.web.barred[page] = why
        return page

    def _intern(self, urls: Iterable[str], entry: Entry) -> list[int]:
        known = self.web.ids
        pages = []
        for url in urls:
            page = known.get(url)
            if page is None:
                page = self._add(url)
                entry.new.append(url)
            pages.append(page)
        return pages

    def _commit(self, entry: Entry) -> None:
        self._log.append(entry)
        self._apply(entry)

    def _apply(self, entry: Entry) -> None:
        self.entries += 1
        web = self.web
        if entry.kind == "page":
            self.gate.learn(web, entry)
            if entry.identity:
                self._originals[entry.identity] = entry.page
            if entry.page in self.pending:
                self._answer(entry)
            else:  # logged by a version that chose differently: keep it until it is asked for
                self._unclaimed[entry.page] = entry
                web.spent += 1
        elif entry.kind == "frame":
            if self.pending_frame:
                self.pending_frame = None
                pages = web.admitted(entry.links)
                self.strategy.hear_frame(FrameAnswer(pages, entry.notes["drawn"], entry.cut_off))
        else:
            self.limits = limits = Limits(**entry.notes)
            web.budget = limits.budget
            web.concurrency, web.host_concurrency = limits.concurrency, limits.host_concurrency
            if entry.kind == "seeds":
                web.seeds = entry.links
                self.seed_pages.update(web.seeds)
                for seed in web.seeds:
                    web.barred.pop(seed, None)
                self.strategy.start(web)
        self._ask()

    def _answer(self, entry: Entry) -> None:
        web, page, outcome = self.web, entry.page, Outcome(entry.outcome)
        del self.pending[page]
        web.in_flight.remove(page)
        web.host_load[web.host[page]] -= 1
        web.outcomes[page] = outcome
        if outcome is Outcome.REDIRECTED:
            web.redirects[page] = entry.links[0]
            if page in self.seed_pages:
                self._follow_seed(entry.links[0])
        elif outcome in NEVER_REQUESTED:
            web.spent -= 1
        followable = web.admitted(entry.links)
        if entry.nofollow:
            nofollow = set(entry.nofollow)
            followable = [link for link in followable if link not in nofollow]
        if outcome is Outcome.FETCHED:
            web.links.add(page, followable)
        backlinks = web.admitted(entry.backlinks)
        self.strategy.hear(
            Answer(page, outcome, entry.links, followable, entry.notes, backlinks, entry.cut_off)
        )

    def _follow_seed(self, target: int) -> None:
        web = self.web
        self.seed_pages.add(target)
        if self.gate.widen(web.urls[target]):
            outside = [page for page, why in web.barred.items() if why is Outcome.OUT_OF_SCOPE]
            for page in outside:
                if why := self.gate.bar(web, web.urls[page]):
                    web.barred[page] = why
                else:
                    del web.barred[page]

    def _ask(self) -> None:
        web, strategy = self.web, self.strategy
        while web.spent < web.budget and not strategy.finished:
            request = strategy.next_request()
            if request is None:
                return
            if isinstance(request, FrameRequest):
                self.pending_frame = request
                self._unsent.append(request)
                continue
            page = request.page
            if web.asked(page):
                raise ValueError(f"{type(strategy).__name__} asked twice for {web.urls[page]}")
            self.pending[page] = request
            web.in_flight.add(page)
            web.host_load[web.host[page]] += 1
            if page in self._unclaimed:
                self._answer(self._unclaimed.pop(page))
                continue
            web.spent += 1
            if page in web.barred:
                entry = Entry("page", page=page, outcome=web.barred[page])
                self._answer(entry)  # follows from the gate, so it needs no place in the log
            else:
                self._unsent.append(request)
