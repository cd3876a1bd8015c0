"""Scrapy settings. docs/crawling.md explains those that users change."""

import os
import sys

from websample import __version__

BOT_NAME = "websample"
SPIDER_MODULES = ["websample.spiders"]
COMMANDS_MODULE = "websample.commands"

WEBSAMPLE_STORE = os.environ.get("WEBSAMPLE_STORE")
WEBSAMPLE_SEEDS = None
WEBSAMPLE_CONTACT = os.environ.get("WEBSAMPLE_CONTACT")
WEBSAMPLE_ALLOW_ADDRESSES: list[str] = []
WEBSAMPLE_KEEP_HTML = True
WEBSAMPLE_MAX_CRAWL_DELAY = 30.0
WEBSAMPLE_PATIENCE = 300.0
WEBSAMPLE_LEASE = 10.0

USER_AGENT = f"websample/{__version__}"
DEFAULT_REQUEST_HEADERS: dict[str, str] = {}
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1.0
CONCURRENT_REQUESTS = 32
DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = 16 * 2**20
COOKIES_ENABLED = False

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

SCHEDULER = "websample.fetching.scheduler.Scheduler"
DOWNLOADER = "websample.fetching.downloader.Downloader"
ITEM_PROCESSOR = "websample.pipelines.Pipelines"
ITEM_PIPELINES = {
    "websample.pipelines.TopicPipeline": 100,
    "websample.pipelines.DomainPipeline": 110,
    "websample.pipelines.ObservePipeline": 120,
    "websample.pipelines.StorePipeline": 900,
}
# The downloader gives every URL an outcome. Scrapy's stock middlewares would swallow some.
DOWNLOADER_MIDDLEWARES_BASE = {
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": 700,
    "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": 900,
}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.memusage.MemoryUsage": 0,
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
}
CONCURRENT_ITEMS = 1  # a response makes one item
WARN_ON_GENERATOR_RETURN_VALUE = False
TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = None if sys.platform == "win32" else "uvloop.Loop"

LOG_LEVEL = "WARNING"
FEED_MODE = "append"  # a resumed run adds to its feed
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "websample.driver.feeds.TextOnlyCsvExporter"}
