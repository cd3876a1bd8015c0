"""Item pipelines. A user's own go between `ObservePipeline` (120) and `StorePipeline` (900)."""

from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.pipelines import ItemPipelineManager

from websample.items import PageItem
from websample.pages.domains import domain_of
from websample.spiders.base import StrategySpider
from websample.store.base import StoredPage


class Pipelines(ItemPipelineManager):
    """Lets the planner hear of a page after the pipelines, even if one of them dropped it."""

    async def process_item_async(self, item: Any) -> Any:
        try:
            return await super().process_item_async(item)
        finally:
            assert self.crawler and isinstance(self.crawler.spider, StrategySpider)
            self.crawler.spider.job.page_done(item)


class _Pipeline:
    def __init__(self, spider: StrategySpider[Any]) -> None:
        self.spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, StrategySpider)
        return cls(crawler.spider)


class TopicPipeline(_Pipeline):
    def process_item(self, item: PageItem) -> PageItem:
        if item.document:
            found = self.spider.model.classify(item.document)
            item.probabilities = found.probabilities
            page = ItemAdapter(item)
            page["topic"], page["language"] = found.topic, found.language
            page["unclassified"] = found.unclassified and str(found.unclassified)
        return item


class DomainPipeline:
    def process_item(self, item: Any) -> Any:
        page = ItemAdapter(item)
        page["domain"] = domain_of(page["url"])
        return item


class ObservePipeline(_Pipeline):
    def process_item(self, item: PageItem) -> PageItem:
        if item.document:
            item.notes = self.spider.observe(item)
        return item


class StorePipeline(_Pipeline):
    def __init__(self, spider: StrategySpider[Any]) -> None:
        super().__init__(spider)
        self._keeps_html = spider.settings.getbool("WEBSAMPLE_KEEP_HTML")

    def process_item(self, item: Any) -> Any:
        page = StoredPage(dict(item) if isinstance(item, dict) else ItemAdapter(item).asdict())
        if isinstance(item, PageItem):
            page.probabilities = item.probabilities
            if item.document and self._keeps_html and not item.get("noindex"):
                page.html = item.document.utf8
        self.spider.job.journal.add(page)
        return item
