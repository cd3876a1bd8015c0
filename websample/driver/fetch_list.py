"""Fetches a list of URLs by the rules of a crawl."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess

from websample.driver.launch import find_crawler, project_settings, run_crawler
from websample.pages.document import Document
from websample.store.open import open_store
from websample.store.run import Run
from websample.strategies.known import MAX_REDIRECTS


def fetch_documents(
    urls: Sequence[str], settings: Mapping[str, Any] | None = None
) -> Iterator[tuple[str, Document]]:
    """Each canonical URL that leads to a readable page, with that page."""
    with TemporaryDirectory() as folder:
        location = str(Path(folder, "pages.db"))
        own = {"WEBSAMPLE_STORE": location, "REDIS_URL": None, "WEBSAMPLE_KEEP_HTML": True}
        process = AsyncCrawlerProcess(project_settings({**(settings or {}), **own}))
        arguments = {"seeds": urls, "depth": 0, "pages": len(urls) * MAX_REDIRECTS, "run": "list"}
        job = run_crawler(process, find_crawler(process, "bfs_levels"), arguments)
        if job and job.crawler.stats.get_value("finish_reason") == "shutdown":
            raise KeyboardInterrupt
        with open_store(location) as store:
            run = Run(store, "list")
            graph = run.graph
            asked: dict[int, list[str]] = {}
            for seed in graph.seeds:
                asked.setdefault(graph.row_of[graph.resolved[seed]], []).append(graph.urls[seed])
            for row, document in run.documents():
                for url in asked.get(row, ()):
                    yield url, document
