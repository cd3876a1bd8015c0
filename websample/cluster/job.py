"""A worker in a cluster: always a fetcher, and the planner when it holds that role."""

import asyncio
import secrets
import time
from typing import TYPE_CHECKING, Any

import orjson

from websample.cluster import scripts
from websample.cluster.connection import Link, connect
from websample.cluster.planning import Planning
from websample.cluster.queue import LeasedHostQueue
from websample.driver.checkpoints import Superseded
from websample.driver.job import Job
from websample.errors import UserError
from websample.fetching.failures import RunInterrupted
from websample.items import PageItem
from websample.store.liveness import INTERRUPTED
from websample.store.open import is_mongodb
from websample.strategies.planner import Reply

if TYPE_CHECKING:
    from websample.spiders.base import StrategySpider

_HEARTBEAT_SECONDS = 0.5


class ClusterJob(Job):
    joins = True

    def __init__(self, spider: "StrategySpider[Any]") -> None:
        self._server = connect(spider.settings)
        self._lease = spider.settings.getfloat("WEBSAMPLE_LEASE")
        self._name = secrets.token_hex(8)
        self._replies: list[Reply] = []
        self._unsent: list[Reply] = []
        self._has_replies = asyncio.Event()
        self._ended = False
        self.workers, self.is_planner = 1, False
        super().__init__(spider)
        self.settings.set("SCHEDULER", "websample.cluster.scheduler.Scheduler", "spider")
        self._claim = f"websample:store-of:{self.info.name}"
        self._refuse_unshared_file()

    def make_turns(self) -> LeasedHostQueue:
        self.link = Link(self._server, self.info.name, self.info.started)
        self.queue = LeasedHostQueue(self.link, self.spider, self.pace, self._lease, self._room)
        return self.queue

    def deliver(self, page: PageItem, reply: Reply) -> None:
        self._replies.append(reply)
        self._has_replies.set()

    async def run(self) -> None:
        self._beat()
        self.spawn(self._keep_beating())
        self.spawn(self._keep_answering())
        self.spawn(self._keep_planning())
        while self.going():
            info = await self.journal.call(lambda: self.store.run_info(self.info.name))
            if info is None:
                raise UserError(
                    f"the run {self.info.name} was removed, by a user or because none of its "
                    "seeds could be fetched. See what the other workers say"
                )
            self.info.arguments["pages"] = info.arguments["pages"]
            self.display.show(info.progress)
            if info.end_reason and not info.end_reason.startswith(INTERRUPTED):
                self._ended = True
                self.stop("finished")
            self.wake_engine()
            await self.rest(_HEARTBEAT_SECONDS)

    async def finish(self, interruption: str) -> None:
        others = 0
        try:
            await self._answer()
        finally:
            with self.link.if_reachable():
                others = self.link.run(scripts.LEAVE, self._name, *self.queue.held)
        planned_all = self.coordinator and self.coordinator.planner.end_reason and not self.error
        try:
            if planned_all or (self.coordinator and not others and not self._ended):
                await super().finish(interruption)
            elif not others and not self._ended:
                name = self.info.name
                await self.journal.call(
                    lambda: self.store.update_run(name, end_reason=interruption)
                )
        finally:
            with self.link.if_reachable():
                if planned_all or self._ended or not others:
                    self.queue.clear()
                    self._server.delete(self._claim)

    def _room(self) -> int:
        concurrency = self.settings.getint("CONCURRENT_REQUESTS") or 1000
        return concurrency - len(self.crawler.engine.downloader.active)

    def _refuse_unshared_file(self) -> None:
        """Workers that each had a file of their own would each make their own run."""
        if is_mongodb(self.location):
            return
        self._server.set(self._claim, self.info.started, nx=True, px=int(1000 * self._lease))
        if self._server.get(self._claim) != self.info.started.encode():
            if not self.info.progress:
                self.store.delete_run(self.info.name)
            raise UserError(
                f"other workers keep the run {self.info.name} in another file than "
                f"{self.store.location}. Give every worker the same mongodb:// store"
            )

    def _beat(self) -> None:
        with self.link.if_reachable():
            workers, lanes, planner = self.link.run(
                scripts.HEARTBEAT, self._name, self._lease, *self.queue.held
            )
            if not is_mongodb(self.location):
                self._server.set(self._claim, self.info.started, px=int(1000 * self._lease))
            self.workers, self.is_planner = len(workers), planner.decode() == self._name
            place = sorted(workers).index(self._name.encode())
            nodes = [lane.decode() for lane in lanes if lane and int(lane) % len(workers) == place]
            self.queue.lanes = [*nodes, ""]

    async def _keep_beating(self) -> None:
        patience, said = self.settings.getfloat("WEBSAMPLE_PATIENCE"), False
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            self._beat()
            if (lost := self.link.lost_since) and time.monotonic() - lost > patience:
                raise RunInterrupted("Redis cannot be reached")
            if bool(lost) != said:
                said = bool(lost)
                paused = f"Paused: Redis cannot be reached. Trying for {patience:g} s."
                self.display.say(paused if lost else "Going on.")
            if self._unsent:
                self._has_replies.set()

    async def _keep_answering(self) -> None:
        while True:
            await self._has_replies.wait()
            self._has_replies.clear()
            await self._answer()

    async def _answer(self) -> None:
        """The planner hears of a page only once it is in the store."""
        stored = len(self._replies)
        await self.journal.commit()
        self._unsent += self._replies[:stored]
        del self._replies[:stored]
        if not self._unsent:
            return
        with self.link.if_reachable():
            packed = [part for reply in self._unsent for part in (reply.url, orjson.dumps(reply))]
            self.link.run(scripts.ANSWER, *packed)
            self.queue.held.difference_update(reply.url for reply in self._unsent)
            self._unsent = []

    async def _keep_planning(self) -> None:
        while self.going():
            if self.is_planner:
                planning = Planning(self, await asyncio.to_thread(self.load_planner))
                self.coordinator = planning.coordinator
                try:
                    await planning.run()
                except Superseded:
                    pass  # this worker stalled for so long that another took over
                else:
                    if planning.coordinator.planner.end_reason or not self.going():
                        self.stop("finished")
                        return
                self.coordinator = None
            await asyncio.sleep(0.1)
