"""Scrapy's downloader, without slots: the scheduler has already waited for the host."""

import asyncio
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.core.downloader.middleware import DownloaderMiddlewareManager
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred

from websample.fetching.failures import Abandoned, FetchFailed
from websample.pages.outcome import Outcome

if TYPE_CHECKING:
    from websample.driver.job import Job


class Downloader:
    def __init__(self, crawler: Crawler) -> None:
        self._job: Job = crawler.spider.job  # type: ignore[union-attr]
        self._concurrency = crawler.settings.getint("CONCURRENT_REQUESTS") or float("inf")
        self.middleware = DownloaderMiddlewareManager.from_crawler(crawler)
        self.active: dict[Request, asyncio.Future[Response | Request]] = {}

    def fetch(self, request: Request) -> Deferred[Response | Request]:
        task = self.active[request] = asyncio.ensure_future(self._fetch(request))
        return Deferred.fromFuture(task)

    async def send(self, request: Request) -> Response:
        """One exchange, through the user's middlewares."""
        if not self.middleware.middlewares:
            return await self._job.transport.send(request)
        result: Response | Request = request
        while isinstance(result, Request):
            result = await self.middleware.download_async(self._job.transport.send, result)
        return result

    def needs_backout(self) -> bool:
        return len(self.active) >= self._concurrency or self._job.journal.behind

    async def stop(self) -> int:
        """Drop what is in flight. It is asked for again when the run resumes."""
        return sum(task.cancel() for task in self.active.values())

    def close(self) -> None:
        pass

    async def _fetch(self, request: Request) -> Response | Request:
        try:
            if trap := request.meta.get("trap"):
                raise FetchFailed(Outcome.TRAP, trap)
            return await self._job.client.page(request) or request
        except asyncio.CancelledError:
            raise Abandoned from None
        finally:
            del self.active[request]
            self._job.turns.release(request, used=request.meta.pop("used", False))
