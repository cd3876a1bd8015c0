"""The spider that every other one extends with its arguments and its strategy."""

from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, cast

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from websample.driver.arguments import A, Arguments, parse_arguments
from websample.driver.job import Job
from websample.driver.setting_checks import check_settings
from websample.errors import UserError
from websample.fetching.failures import Abandoned, FetchFailed
from websample.fetching.transport import header_text
from websample.files.lists import names_file, read_urls
from websample.items import PageItem
from websample.pages.outcome import Outcome
from websample.pages.reading import Reading, read_response, redirected, unread
from websample.pages.urls import origin_of
from websample.sources.base import BacklinkSource, FrameSource, Http
from websample.store.liveness import now
from websample.strategies.base import Strategy
from websample.strategies.planner import Reply
from websample.topics.model import TopicModel

__all__ = ["Arguments", "StrategySpider"]

_FROM_SCRAPYD = ("_job", "_version")
_PERHAPS_NO_HTTPS = (Outcome.DEAD, Outcome.SERVER_ERROR, Outcome.BLOCKED_BY_ROBOTS)


class StrategySpider(Spider, Generic[A]):
    arguments_type: ClassVar[type[Arguments]] = Arguments
    keep_markup = False  # True if `observe` reads `page.document.tree`

    seeds: list[str]
    job: Job

    def __init__(self, **given: Any) -> None:
        super().__init__()
        typed = {name: value for name, value in given.items() if name not in _FROM_SCRAPYD}
        self.given = set(typed)
        self.arguments = cast(A, parse_arguments(self.arguments_type, typed, self.name))
        self.model = TopicModel.load(self.arguments.model)

    def build_strategy(self) -> Strategy:
        """A new strategy, seeded by `self.arguments.random_seed`."""
        raise NotImplementedError

    def find_seeds(self) -> list[str]:
        if not self.arguments.seeds:
            raise UserError("there are no seeds. Give -a seeds=URL, a file, or WEBSAMPLE_SEEDS")
        return read_urls(self.arguments.seeds)

    async def prepare(self, http: Http) -> None:
        """Runs in every worker before its first page."""

    def observe(self, page: PageItem) -> dict[str, Any]:
        """Look at a fetched, classified page, and perhaps add fields to it.

        The result, which must be plain JSON, is logged and reaches the strategy as `notes`.
        """
        return {}

    def backlink_source(self) -> BacklinkSource | None:
        return None

    def frame_source(self) -> FrameSource | None:
        return None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **given: Any) -> Self:
        check_settings(crawler.settings)
        given.setdefault("seeds", crawler.settings["WEBSAMPLE_SEEDS"] or "")
        spider = super().from_crawler(crawler, **given)
        spider.seeds = spider.find_seeds()
        spider.job = _job_type(crawler)(spider)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        self.job.begin()
        # The planner's requests go to the scheduler as it makes them.
        async for request in super().start():
            yield request

    def request_for(self, url: str, meta: dict[str, Any]) -> Request:
        meta = {"verbatim_url": True, "pages_only": True} | meta
        return Request(url, self.parse, errback=self._unanswered, meta=meta, dont_filter=True)

    async def parse(self, response: Response, **kwargs: Any) -> list[PageItem]:
        assert response.request
        url, headers = response.request.url, header_text(response)
        try:
            reading = read_response(
                url, response.status, headers, response.body, keep_markup=self.keep_markup
            )
            if reading.document and await self.job.soft_404s.matches(reading.document):
                reading = unread(url, Outcome.DEAD, "a soft 404", status=response.status)
        except Exception:
            self.logger.exception("Could not read %s", url)
            reading = unread(url, Outcome.SERVER_ERROR, "a page that could not be read")
        page = self._item(response.request, reading)
        page.ip_address = response.meta.get("ip_address")
        return [page]

    def _unanswered(self, failure: Failure) -> list[PageItem]:
        request: Request = failure.request  # type: ignore[attr-defined]
        match error := failure.value:
            case FetchFailed():
                return [self._item(request, unread(request.url, error.outcome, error.reason))]
            case IgnoreRequest():
                reading = unread(request.url, Outcome.OUT_OF_SCOPE, "a middleware dropped it")
                return [self._item(request, reading)]
            case Exception() if not isinstance(error, Abandoned):
                self.job.fail(error)
        return []

    @cached_property
    def _bare_seeds(self) -> set[str]:
        """Those typed without a scheme. Of a file's seeds, any home page may have been."""
        typed = self.arguments.seeds
        secure = [seed for seed in self.seeds if seed.startswith("https:")]
        if names_file(typed):
            return {seed for seed in secure if seed == f"{origin_of(seed)}/"}
        return set() if "://" in typed else set(secure)

    def _item(self, request: Request, reading: Reading) -> PageItem:
        if reading.outcome in _PERHAPS_NO_HTTPS and request.url in self._bare_seeds:
            plain = request.url.replace("https", "http", 1)
            reading = redirected(request.url, plain, "https failed, so http was tried")
        page = PageItem(reading.fields)
        page["fetched_at"] = now()
        page.update(request.meta["fields"])
        page.document = reading.document
        page.reply = Reply(
            request.url, reading.outcome, reading.links, reading.nofollow, identity=reading.identity
        )
        return page


def _job_type(crawler: Crawler) -> type[Job]:
    if not crawler.settings["REDIS_URL"]:
        return Job
    try:
        from websample.cluster.job import ClusterJob
    except ModuleNotFoundError as error:
        raise UserError("REDIS_URL needs scrapy-redis: pip install 'websample[cluster]'") from error
    return ClusterJob
