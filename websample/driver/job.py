"""One process's part in a run. On one machine that is all of it: planner and fetcher."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scrapy import Request, signals
from scrapy.core.engine import EngineState

from websample.driver.advice import FirstPages, opening, slowed
from websample.driver.checkpoints import load_planner
from websample.driver.coordinator import Coordinator
from websample.driver.display import Display
from websample.driver.journal import Journal
from websample.driver.registry import open_run
from websample.errors import UserError
from websample.fetching.client import Client
from websample.fetching.downloader import Downloader
from websample.fetching.gate import WebGate
from websample.fetching.guard import AddressGuard
from websample.fetching.headers import RequestHeaders, seed_logins
from websample.fetching.http import CountedHttp
from websample.fetching.soft404 import Soft404s
from websample.fetching.transport import Transport
from websample.fetching.turns import LocalTurns, Pace, Turns
from websample.items import PageItem
from websample.pages.outcome import Outcome
from websample.pages.reading import redirected
from websample.pages.urls import hostname_of
from websample.sources.base import BacklinkSource, FrameSource
from websample.store.liveness import INTERRUPTED
from websample.store.open import is_mongodb, open_store, store_location
from websample.strategies.planner import Limits, Planner, Reply

if TYPE_CHECKING:
    from websample.spiders.base import StrategySpider

COMMIT_SECONDS = 1.0

logger = logging.getLogger(__name__)


class Job:
    joins = False  # whether other processes may share the run

    def __init__(self, spider: "StrategySpider[Any]") -> None:
        self.spider, self.crawler = spider, spider.crawler
        self.settings = settings = spider.settings
        self.error: Exception | None = None
        self.coordinator: Coordinator | None = None
        self.display = Display(settings)
        self.pace = Pace.from_settings(settings)
        allowed = settings.getlist("WEBSAMPLE_ALLOW_ADDRESSES")
        self.guard = AddressGuard([*allowed, *map(hostname_of, spider.seeds)])
        headers = RequestHeaders(settings, spider.seeds, seed_logins(spider.arguments.seeds))
        self.transport = Transport(settings, self.guard, headers)
        self.location = store_location(settings["WEBSAMPLE_STORE"])
        self.store = open_store(self.location, create=True)
        arguments = asdict(spider.arguments) | {"seeds": spider.seeds}
        self.info = open_run(
            self.store, spider.name, arguments, spider.given, spider.model.card, joins=self.joins
        )
        settled = {name: self.info.arguments[name] for name in ("run", "pages", "random_seed")}
        spider.arguments = replace(spider.arguments, **settled)
        # A server may come back by itself. A full disk waits for a person.
        patience = settings.getfloat("WEBSAMPLE_PATIENCE") if is_mongodb(self.location) else 0
        self.journal = Journal(self.store, self.info.name, patience, self.display.say)
        self.turns = self.make_turns()
        self.client = Client(settings, self.turns, self._send, self.display.say)
        self.soft_404s = Soft404s(self.http("soft_404"))
        self._first_pages = FirstPages()
        self._may_be_slowed = spider.arguments.scope not in ("web", "domain")
        self._seed_trouble = ""
        self._tasks: set[asyncio.Task[None]] = set()
        self._wakeup: asyncio.TimerHandle | None = None
        self._nudge = asyncio.Event()
        self.crawler.signals.connect(self._close, signals.spider_closed)

    def make_turns(self) -> Turns:
        return LocalTurns(self.pace)

    def http(self, purpose: str) -> CountedHttp:
        return CountedHttp(self.client, self.guard, purpose)

    @cached_property
    def sources(self) -> tuple[BacklinkSource | None, FrameSource | None]:
        return self.spider.backlink_source(), self.spider.frame_source()

    def limits(self, workers: int = 1) -> Limits:
        concurrency = (self.settings.getint("CONCURRENT_REQUESTS") or 1000) * workers
        if workers > 1:  # as many again are on their way to and from the planner
            concurrency *= 2
        # A paced host keeps one request waiting, so that it never idles.
        per_host = self.pace.concurrency(self.pace.delay) + bool(self.pace.delay)
        return Limits(self.info.arguments["pages"], concurrency, per_host)

    def load_planner(self) -> Planner:
        def fresh() -> Planner:
            arguments, length = self.spider.arguments, self.settings.getint("URLLENGTH_LIMIT")
            gate = WebGate(arguments.scope, arguments.url_rules, length)
            return Planner(self.spider.build_strategy(), gate)

        return load_planner(self.store, self.info.name, fresh)

    def begin(self) -> None:
        self._main = asyncio.ensure_future(self._guarded(self._prepare_and_run()))

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something in the background. If it fails, so does the run."""
        task = asyncio.ensure_future(self._guarded(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def fail(self, error: Exception) -> None:
        if not self.error and not isinstance(error, UserError):
            logger.error("The run stopped on an error", exc_info=error)
        self.error = self.error or error
        self.stop("error")

    def stop(self, reason: str) -> None:
        engine = self.crawler.engine
        if engine.running:
            closing = engine.close_spider_async(reason=reason, mode="fast", error=bool(self.error))
            self._stopping = asyncio.ensure_future(closing)

    def wake_engine(self, seconds: float | None = 0.0) -> None:
        """Have the engine ask the scheduler again. By itself it does so only every 5 seconds."""
        if self._wakeup:
            self._wakeup.cancel()
        slot = self.crawler.engine._slot
        if slot and seconds is not None:
            self._wakeup = asyncio.get_running_loop().call_later(seconds, slot.nextcall.schedule)

    async def run(self) -> None:
        self.coordinator = coordinator = Coordinator(self, self.load_planner(), self._dispatch)
        coordinator.begin(self.limits())
        while self.going() and not coordinator.planner.end_reason:
            await coordinator.commit()
            self.display.show(coordinator.progress())
            self.wake_engine()
            await self.rest(COMMIT_SECONDS)
        self.stop("finished")

    def going(self) -> bool:
        return self.crawler.engine.running and not self.error

    async def rest(self, seconds: float) -> None:
        """Sleep, unless nudged."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._nudge.wait(), seconds)
        self._nudge.clear()

    def nudge(self) -> None:
        self._nudge.set()

    def deliver(self, page: PageItem, reply: Reply) -> None:
        assert self.coordinator
        if original := self.coordinator.planner.original_of(reply):  # so that feeds say so too
            page.update(redirected(reply.url, original, domain=page["domain"], status=200).fields)
        self.coordinator.hear(reply)

    async def finish(self, interruption: str) -> None:
        """Commit what is left, with the reason that the run ended."""
        if self.coordinator:
            reason = None if self.error else self.coordinator.planner.end_reason
            await self.coordinator.commit(end_reason=reason or interruption)
            if reason and not self.coordinator.outcomes[Outcome.FETCHED]:
                # Kept, it would answer for these seeds for ever.
                self.store.delete_run(self.info.name)
                raise UserError(
                    f"none of the seeds could be fetched{self._seed_trouble}. "
                    "Check the address, the network and any proxy"
                )
        elif next(self.store.log(self.info.name), None) is None and not self.joins:
            self.store.delete_run(self.info.name)

    async def _prepare_and_run(self) -> None:
        await self.spider.prepare(self.http("examples"))
        self.display.say(opening(self.info, self.pace.delay))
        await self.run()

    def _dispatch(self, requests: list[Request]) -> None:
        assert self.coordinator
        engine = self.crawler.engine
        for request in requests if engine.running else ():
            engine.crawl(request)
        if self.coordinator.planner.end_reason or self.journal.behind:
            self.nudge()

    def page_done(self, page: PageItem) -> None:
        """Tell the planner of a page as it was read, whatever a user's pipeline made of it."""
        try:
            if page.document and page.notes is None:
                page.notes = self.spider.observe(page)
            page.reply.notes = page.notes or {}
            if self._may_be_slowed and self.client.crawl_delays:
                self._may_be_slowed = False
                self.display.say(slowed(self.info, max(self.client.crawl_delays.values())))
            if advice := self._first_pages.advice(page):
                self.display.say(advice)
            if page.reply.outcome is not Outcome.FETCHED:
                self._seed_trouble = f" ({page['url']}: {page['reason'] or page['outcome']})"
            self.crawler.stats.inc_value(f"websample/outcome/{page['outcome']}")
            page.document = None
            self.deliver(page, page.reply)
        except Exception as error:
            self.fail(error)

    async def _send(self, request: Request) -> Any:
        downloader: Any = self.crawler.engine.downloader
        assert isinstance(downloader, Downloader)
        return await downloader.send(request)

    async def _guarded(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            await work
        except Exception as error:
            self.fail(error)
        finally:
            # After Ctrl-C, a slow or paused request is not worth waiting for.
            if self.crawler.engine.state is EngineState.SPIDER_CLOSING:
                await self.crawler.engine.downloader.stop()

    async def _close(self, reason: str) -> None:
        self.journal.closing = True
        for task in [self._main, *self._tasks]:
            task.cancel()
        await asyncio.gather(self._main, *self._tasks, return_exceptions=True)
        cause = str(self.error).partition(". ")[0] if self.error else reason
        try:
            await self.finish(f"{INTERRUPTED} ({'by the user' if cause == 'shutdown' else cause})")
        except Exception as error:
            self.fail(error)
        finally:
            self.coordinator = None  # the closing summary needs the planner's memory
            self.display.close()
            self.journal.close()
            await self.transport.close()
            if "sources" in vars(self) and self.sources[0]:
                self.sources[0].close()
            self.store.close()
