"""scrapy-redis's scheduler over the run's leased queue."""

from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy_redis import scheduler


class Scheduler(scheduler.Scheduler):  # type: ignore[misc]
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        job = crawler.spider.job  # type: ignore[union-attr]
        # The planner asks for a URL once, and only the end of the run may clear the queue.
        return cls(job.link.server, persist=True, dupefilter=BaseDupeFilter())

    def open(self, spider: Any) -> None:
        self.spider, self.queue = spider, spider.job.turns

    def has_pending_requests(self) -> bool:
        return True  # only the planner knows when a run is over

    def next_request(self) -> Request | None:
        request: Request | None = super().next_request()
        if request is None:
            self.spider.job.wake_engine(self.queue.idle_seconds())
        return request
