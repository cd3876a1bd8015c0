"""Scrapy's scheduler, giving out requests as their hosts become ready."""

from typing import TYPE_CHECKING, Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

if TYPE_CHECKING:
    from websample.driver.job import Job


class Scheduler(BaseScheduler):
    def __init__(self, job: "Job") -> None:
        self._job = job

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider.job)  # type: ignore[union-attr]

    def has_pending_requests(self) -> bool:
        return True  # only the planner knows when a run is over

    def enqueue_request(self, request: Request) -> bool:
        self._job.turns.push(request)
        return True

    def next_request(self) -> Request | None:
        request = self._job.turns.pop()
        if request is None:
            self._job.wake_engine(self._job.turns.idle_seconds())
        return request
