"""The crawlers that websample is compared with, each written as its documentation suggests.

    python -m benchmarks.crawling.peers stock|obvious|crawlee SEEDS_FILE PAGES FOLDER

With one seed they follow links within its host. With more they fetch only the seeds.
"""

import asyncio
import os
import pickle
import re
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit


def stock(seeds: list[str], pages: int, folder: Path, *, whole_job: bool = False) -> None:
    import scrapy
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.linkextractors import LinkExtractor

    class Follower(scrapy.Spider):
        name, start_urls = "follower", seeds
        allowed_domains = [urlsplit(seed).netloc for seed in seeds]  # noqa: RUF012
        extractor = LinkExtractor()

        def parse(self, response: Any, **kwargs: Any) -> Iterator[Any]:
            if not isinstance(response, scrapy.http.HtmlResponse):
                return
            links = [link.url for link in self.extractor.extract_links(response)]
            if whole_job:
                words = response.xpath("//body//text()[not(ancestor::script|ancestor::style)]")
                text = " ".join(words.getall())
                yield {"url": response.url, "links": links, "text": text, "html": response.body}
            if len(seeds) == 1 and pages > 1:
                yield from map(scrapy.Request, links)

    # The count takes in robots.txt, so it would end a list of many hosts halfway.
    count = pages if len(seeds) == 1 and pages > 1 else 0
    settings: dict[str, Any] = {"LOG_LEVEL": "ERROR", "CLOSESPIDER_PAGECOUNT": count}
    settings |= {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    if whole_job:
        settings |= {"ROBOTSTXT_OBEY": True, "ITEM_PIPELINES": {_obvious_pipeline(folder): 100}}
    process = AsyncCrawlerProcess(settings)
    process.crawl(Follower)
    process.start()


def _obvious_pipeline(folder: Path) -> type:
    import tldextract

    vectorizer, model = pickle.loads((folder / "model.pickle").read_bytes())
    extract = tldextract.TLDExtract(suffix_list_urls=())
    database = sqlite3.connect(folder / f"{os.getpid()}.db")
    database.execute("CREATE TABLE pages (url, domain, topic, links, html)")

    class Pipeline:
        def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
            topic = int(model.predict_proba(vectorizer.transform([stems(item["text"])])).argmax())
            domain = extract(item["url"]).top_domain_under_public_suffix
            row = item["url"], domain, topic, "\n".join(item["links"]), item["html"]
            with database:
                database.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?)", row)
            return item

    return Pipeline


def stems(text: str) -> str:
    from nltk.stem import PorterStemmer

    return " ".join(map(PorterStemmer().stem, re.findall(r"\w+", text.lower())))


def train_obvious_model(folder: Path) -> None:
    """Twelve classes over 20,000 words. Only its size bears on the timing."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    texts = [" ".join(f"w{n}" for n in range(topic, 20_000, 12)) for topic in range(12)]
    vectorizer = CountVectorizer()
    model = MultinomialNB().fit(vectorizer.fit_transform(texts), range(12))
    (folder / "model.pickle").write_bytes(pickle.dumps((vectorizer, model)))


async def crawlee(seeds: list[str], pages: int) -> None:
    from crawlee.crawlers import ParselCrawler
    from crawlee.proxy_configuration import ProxyConfiguration
    from crawlee.storage_clients import MemoryStorageClient

    crawler = ParselCrawler(
        max_requests_per_crawl=pages,
        storage_client=MemoryStorageClient(),
        proxy_configuration=ProxyConfiguration(proxy_urls=[os.environ["http_proxy"]]),
        configure_logging=False,
    )

    async def follow(context: Any) -> None:
        await context.enqueue_links()

    crawler.router.default_handler(follow)
    await crawler.run(seeds)


if __name__ == "__main__":
    peer, seeds_file, budget, scratch = sys.argv[1:]
    urls = Path(seeds_file).read_text().split()
    if peer == "crawlee":
        asyncio.run(crawlee(urls, int(budget)))
    else:
        stock(urls, int(budget), Path(scratch), whole_job=peer == "obvious")
