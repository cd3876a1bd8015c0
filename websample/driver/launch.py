"""Runs one spider to its end in this process."""

import gc
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from websample.driver.job import Job
from websample.errors import UserError
from websample.spiders.base import StrategySpider


def project_settings(overrides: Mapping[str, Any]) -> Settings:
    """The package's settings, or those of the module that SCRAPY_SETTINGS_MODULE names."""
    settings = Settings()
    settings.setmodule(os.environ.get("SCRAPY_SETTINGS_MODULE", "websample.settings"), "project")
    for name, value in overrides.items():
        try:
            settings.set(name, value, "cmdline")
        except ValueError:  # the value is not shown: it may hold a secret
            raise UserError(f'{name} must be a JSON object, such as {{"name": "value"}}') from None
    return settings


def find_crawler(process: AsyncCrawlerProcess, spider: str) -> Crawler:
    names = sorted(process.spider_loader.list())
    if spider not in names:
        raise UserError(f"there is no spider {spider!r}. The spiders are {', '.join(names)}")
    return process.create_crawler(spider)


def run_crawler(
    process: AsyncCrawlerProcess, crawler: Crawler, arguments: Mapping[str, Any]
) -> Job | None:
    """The finished job, for a spider of this package's kind. Raises what stopped it."""
    _tune_process()
    task = process.crawl(crawler, **arguments)
    process.start()
    if not task.cancelled():
        task.result()
    if not isinstance(crawler.spider, StrategySpider):
        return None
    error = crawler.spider.job.error
    if isinstance(error, UserError):
        raise error
    if error:
        raise UserError(f"the run stopped on the error above: {error!r}")
    return crawler.spider.job


def _tune_process() -> None:
    # A planner holds millions of long-lived objects, which full collections would keep scanning.
    gc.freeze()
    gc.set_threshold(5000, 20, 200)
    if sys.platform != "win32":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(65536, ceiling % 2**63), ceiling))
