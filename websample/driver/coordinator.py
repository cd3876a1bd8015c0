"""The planner's side of a crawl: replies go in, and requests for the scheduler come out."""

import time
from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING, Any

from scrapy import Request

from websample.driver.checkpoints import Checkpoints
from websample.pages.domains import domain_of
from websample.pages.outcome import NEVER_REQUESTED, Outcome
from websample.pages.reading import redirected
from websample.pages.urls import origin_of
from websample.sources.base import BacklinkSource
from websample.store.base import StoredPage
from websample.store.liveness import now
from websample.strategies.base import Fetch, FrameRequest
from websample.strategies.planner import Frame, Limits, Planner, Reply

if TYPE_CHECKING:
    from websample.driver.job import Job

_WITNESSES = 3


class Coordinator:
    """`dispatch` gets the new requests after each thing that the planner hears."""

    def __init__(
        self, job: "Job", planner: Planner, dispatch: Callable[[list[Request]], None]
    ) -> None:
        self._job, self.planner, self._dispatch = job, planner, dispatch
        self._backlinks, self._frame = job.sources
        self._checkpoints = Checkpoints(job.store, job.info.name, planner)
        self._looking_up: set[str] = set()
        web = planner.web
        self.outcomes = Counter(web.outcomes.values())
        self._witnesses: list[str] = []
        fetched = (page for page, why in reversed(web.outcomes.items()) if why is Outcome.FETCHED)
        for page in islice(fetched, 10_000):
            self._witness(web.urls[page])
        self._earlier = dict(job.info.progress)
        self._began, self._answered_before = time.monotonic(), len(web.outcomes)

    def begin(self, limits: Limits) -> None:
        if not self.planner.entries:
            self.planner.start(self._job.spider.seeds, limits)
        self.set_limits(limits)

    def set_limits(self, limits: Limits) -> None:
        self.planner.set_limits(limits)
        self._send_requests()

    def awaits(self, url: str) -> bool:
        return self.planner.web.ids.get(url, -1) in self.planner.pending

    def hear(self, reply: Reply) -> None:
        request = self.planner.pending.get(self.planner.web.ids.get(reply.url, -1))
        if request is None or reply.url in self._looking_up:
            return
        if request.with_backlinks and self._backlinks and reply.outcome not in NEVER_REQUESTED:
            self._looking_up.add(reply.url)
            self._job.spawn(self._add_backlinks(self._backlinks, reply, request))
        else:
            self._tell_planner(reply, request)

    def request_for(self, fetch: Fetch) -> Request:
        web = self.planner.web
        meta: dict[str, Any] = {"fields": fetch.fields, "witnesses": self._witnesses}
        if trap := self.planner.gate.late_trap(web, fetch.page):
            meta["trap"] = trap
        return self._job.spider.request_for(web.urls[fetch.page], meta)

    async def commit(
        self, *, workers: int = 1, report: bool = True, end_reason: str | None = None
    ) -> None:
        """Store the pages, then the log that names them, then `report` how far the run has got."""
        write_log = self._checkpoints.take(final=bool(end_reason))
        job, progress = self._job, self.progress(workers)

        def write() -> None:
            write_log()
            if report:
                job.store.update_run(
                    job.info.name, updated=now(), progress=progress, end_reason=end_reason
                )

        await job.journal.commit(write)

    def progress(self, workers: int = 1) -> dict[str, Any]:
        web, seconds = self.planner.web, time.monotonic() - self._began
        other = Counter(self._earlier.get("other_requests")) + self._job.client.other_requests
        return {
            "spent": web.spent - len(web.in_flight),
            "budget": web.budget,
            "outcomes": {outcome.value: count for outcome, count in self.outcomes.items()},
            "rate": round((len(web.outcomes) - self._answered_before) / max(seconds, 0.1), 2),
            "workers": workers,
            "other_requests": dict(other),
            "seconds": round(self._earlier.get("seconds", 0) + seconds, 1),
        }

    def _tell_planner(self, reply: Reply, request: Fetch) -> None:
        if original := self.planner.original_of(reply):
            copy = redirected(reply.url, original, "a copy of that page", status=200)
            fields = copy.fields | {"domain": domain_of(reply.url), "fetched_at": now()}
            self._job.journal.add(StoredPage(fields | request.fields))
        self.planner.hear(reply)
        outcome = self.planner.web.outcomes[request.page]
        self.outcomes[outcome] += 1
        if outcome is Outcome.FETCHED:
            self._witness(reply.url)
        self._send_requests()

    def _witness(self, url: str) -> None:
        origin = origin_of(url)
        if origin not in self._witnesses:
            self._witnesses = [origin, *self._witnesses][:_WITNESSES]

    def _send_requests(self) -> None:
        requests = []
        for request in self.planner.take_requests():
            if isinstance(request, Fetch):
                requests.append(self.request_for(request))
            else:
                self._job.spawn(self._find_frame(request))
        self._dispatch(requests)

    async def _add_backlinks(self, source: BacklinkSource, reply: Reply, request: Fetch) -> None:
        found = await source.backlinks(reply.url, self._job.http("backlinks"))
        reply.backlinks, reply.backlinks_cut_off = found
        self._looking_up.remove(reply.url)
        self._tell_planner(reply, request)

    async def _find_frame(self, request: FrameRequest) -> None:
        frame = Frame()
        if self._frame:
            sites = [self.planner.web.urls[page] for page in sorted(self.planner.seed_pages)]
            frame = await self._frame.frame(sites, request.draws, self._job.http("frame"))
        self.planner.hear_frame(frame)
        self._send_requests()
