"""Labelled webs on which the product's own judge and strategies crawl in memory."""

import gzip
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from benchmarks.webs import wikispeedia, wikispeedia_pages
from websample.offline.graph import GraphWeb
from websample.offline.synthetic import SyntheticWeb
from websample.offline.web import OfflineWeb
from websample.pages.document import Document
from websample.pages.outcome import Outcome
from websample.pages.urls import canonical
from websample.strategies.base import Strategy
from websample.strategies.focus.goals import Floats
from websample.strategies.focus.judge import Judge
from websample.strategies.focus.lexicon import Lexicon
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits, Reply
from websample.topics.model import TopicModel
from websample.topics.training import train

CONCURRENCY, HOST_CONCURRENCY = 32, 2  # what a crawl gets with the default settings
_KEPT_PAGES = 5_000  # all of Wikispeedia; a parsed page takes 200 KB


class Arena:
    """`truth` has the labels and links, and `pages` the HTML."""

    def __init__(self, truth: GraphWeb, pages: OfflineWeb, model: TopicModel) -> None:
        self.truth = truth
        self.pages = pages
        self.lexicon = Lexicon(model)
        self.parsed: Callable[[str], tuple[Document, Floats | None]] = lru_cache(_KEPT_PAGES)(
            self._parse
        )

    def _parse(self, url: str) -> tuple[Document, Floats | None]:
        document = self.pages.document(url)
        return document, self.lexicon.model.classify(document).probabilities

    def crawl(
        self, strategy: Strategy, judge: Judge, seeds: Sequence[str], budget: int
    ) -> list[str]:
        """The URLs asked for, in the order of their answers, which take random times."""

        def fetch(url: str) -> Reply:
            reply = self.truth.reply(url)
            if reply.outcome is not Outcome.FETCHED or judge.strategy in ("bfs", "degree"):
                return reply
            document, probabilities = self.parsed(url)
            return replace(
                reply, links=document.links, notes=judge.read(document, probabilities)[1]
            )

        delays = random.Random(0)
        limits = Limits(budget, CONCURRENCY, HOST_CONCURRENCY)
        crawl = crawl_in_memory(
            strategy, fetch, seeds, limits, latency=lambda _: delays.lognormvariate(0, 0.5)
        )
        web = crawl.planner.web
        return [web.urls[page] for page, why in web.outcomes.items() if why != "blocked_by_robots"]


def wikispeedia_arena(data: Path, model: str | Path | None = None) -> Arena:
    """The model learns from a random half of the articles, unless one is given."""
    truth, pages = wikispeedia(data), wikispeedia_pages(data)
    half = len(truth.pages_about()) // 2
    return Arena(truth, pages, TopicModel.load(model) if model else _train(truth, pages, half))


def human_paths(data: Path) -> list[list[str]]:
    """The URLs of the games that people finished without going back (West and Leskovec 2012)."""
    lines = gzip.decompress((data / "wikispeedia/human_paths.txt.gz").read_bytes()).decode()
    url = cache(lambda name: canonical(f"http://schools-wiki.test/wiki/{name}") or name)
    paths = [line.split(";") for line in lines.splitlines() if "<" not in line]
    return [list(map(url, path)) for path in paths if path[0] != path[-1]]


def synthetic_arena(pages: int, seed: int) -> Arena:
    """The model learns from another synthetic web."""
    web, other = SyntheticWeb(pages, seed), SyntheticWeb(20_000, seed=99)
    return Arena(web, web, _train(other, other, 3_000))


def _train(truth: GraphWeb, pages: OfflineWeb, count: int) -> TopicModel:
    urls = truth.pages_about()
    random.Random(0).shuffle(urls)
    documents = map(pages.document, urls[:count])
    return train((truth.topic(page.url) or "", f"{page.title} {page.text}") for page in documents)
