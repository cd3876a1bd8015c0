"""The planner's role in a cluster.

The log is committed before the requests that follow from it are published, so whoever takes over
finds in the store exactly what is out. Redis holds nothing that cannot be made again from there.
"""

import asyncio
import time
from collections import deque
from typing import TYPE_CHECKING

import orjson
from scrapy import Request

from websample.cluster import scripts
from websample.driver.coordinator import Coordinator
from websample.driver.job import COMMIT_SECONDS
from websample.pages.outcome import Outcome
from websample.strategies.planner import Planner, Reply

if TYPE_CHECKING:
    from websample.cluster.job import ClusterJob

_BATCH = 500
_POLL_SECONDS = (0.003, 0.05)


class Planning:
    def __init__(self, job: "ClusterJob", planner: Planner) -> None:
        self._job, self._link, self._queue = job, job.link, job.queue
        self._asked: list[Request] = []
        self._read: deque[str] = deque()  # the URLs of the replies read and not yet removed
        self._version = planner.entries
        self._losses = -1  # as of the last time that Redis was known to be in step
        self._reported = 0.0
        self.coordinator = Coordinator(job, planner, self._asked.extend)

    async def run(self) -> None:
        """Until the run ends or this worker loses the role."""
        job, coordinator = self._job, self.coordinator
        coordinator.begin(job.limits(job.workers))
        poll = _POLL_SECONDS[0]
        while job.going() and job.is_planner and not coordinator.planner.end_reason:
            coordinator.set_limits(job.limits(job.workers))
            with self._link.if_reachable():
                self._read_replies()
            due = time.monotonic() > self._reported + COMMIT_SECONDS
            if due or coordinator.planner.entries > self._version:
                poll = _POLL_SECONDS[0] if coordinator.planner.entries > self._version else poll
                await self._commit_and_publish(report=due)
            poll = min(1.1 * poll, _POLL_SECONDS[1])
            await asyncio.sleep(poll)

    def _read_replies(self) -> None:
        if self._losses != self._link.losses:
            return
        first = len(self._read)
        for packed in self._queue.server.lrange(self._link.key("replies"), first, first + _BATCH):
            reply = Reply(**orjson.loads(packed))
            reply.outcome = Outcome(reply.outcome)
            self._read.append(reply.url)
            self.coordinator.hear(reply)

    async def _commit_and_publish(self, *, report: bool) -> None:
        coordinator = self.coordinator
        planner = coordinator.planner
        asked, version = self._asked.copy(), planner.entries
        self._asked.clear()
        logged = []
        while self._read and not coordinator.awaits(self._read[0]):
            logged.append(self._read.popleft())
        in_step = self._losses == self._link.losses
        if in_step and report:
            in_step = False
            with self._link.if_reachable():
                in_step = bool(self._link.run(scripts.IN_STEP, self._version))
        pending = [] if in_step else list(planner.pending.values())
        if report:
            self._reported = time.monotonic()
        await coordinator.commit(workers=self._job.workers, report=report)
        self._version = version
        with self._link.if_reachable():
            if not in_step:
                asked = [coordinator.request_for(fetch) for fetch in pending]
                self._restore({request.url for request in asked})
            elif logged:
                self._remove(logged, replies=len(logged))
            self._queue.publish(asked, version)
            if not in_step:
                self._losses = self._link.losses
            self._job.wake_engine()
            return
        self._losses = -1

    def _restore(self, pending: set[str]) -> None:
        """After a takeover or a restart of Redis, drop the tickets that are not awaited."""
        self._read.clear()
        out = {url.decode() for url in self._queue.server.hkeys(self._link.key("tickets"))}
        self._remove(list(out - pending), replies=0)

    def _remove(self, urls: list[str], *, replies: int) -> None:
        steps = self._queue.server.pipeline()
        if urls:
            steps.hdel(self._link.key("tickets"), *urls).hdel(self._link.key("lane"), *urls)
        steps.ltrim(self._link.key("replies"), replies, -1).execute()
