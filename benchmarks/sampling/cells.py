"""The webs, sources and budgets on which sampling is judged, and one run on any of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray

from websample.offline.graph import GraphWeb, Links, Oracle
from websample.pages.outcome import OUTCOME_CODES, Outcome
from websample.pages.urls import origin_of
from websample.strategies.base import Record, Strategy
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Frame, Limits, Reply
from websample.strategies.sampling.adaptive import AdaptiveSampling
from websample.strategies.sampling.precision import Precision
from websample.topics.card import ModelCard
from websample.topics.levels import roll_up

SEEDS = 4
HOST_CONCURRENCY = 2  # as in a crawl with the default delay
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Crawled:
    record: Record
    ids: NDArray[np.int64]  # by the run's id, the web's; -1 for a URL that the web lacks
    spent: int

    @property
    def rows(self) -> NDArray[np.int64]:
        return self.ids[self.record["pages"]]


@dataclass(frozen=True, eq=False)
class Cell:
    web: GraphWeb
    budget: int
    oracle: Oracle | None = None
    frame: Callable[[GraphWeb, Random], list[str]] | None = None
    concurrency: int = 32

    def seeds(self, run: int) -> list[str]:
        """Pages of one topic, among those that lead to the bulk of the web."""
        random, pools = Random(run), _seed_pools(self.web)
        return [self.web.urls[page] for page in random.sample(random.choice(pools), SEEDS)]

    def frame_urls(self, run: int) -> list[str]:
        return self.frame(self.web, Random(run)) if self.frame else []

    def population(self, run: int) -> NDArray[np.int64]:
        starts = tuple(url for url in self.frame_urls(run) if url in self.web.ids)
        if starts:
            return self.web.population([*starts, *self.seeds(run)], self.oracle)
        return self._reached

    @cached_property
    def _reached(self) -> NDArray[np.int64]:
        return self.web.population(self.seeds(0), self.oracle)

    def adaptive(self, run: int, precision: float | None = None) -> Strategy:
        tops = roll_up(self.web.topics, 1)[0]
        card = ModelCard("true labels", "", tops, [1 / len(tops)] * len(tops))
        return AdaptiveSampling(
            run,
            backlinks=bool(self.oracle),
            frame=bool(self.frame),
            precision=Precision(precision, card) if precision else None,
        )

    def crawl(self, strategy: Strategy, run: int, budget: int = 0, notes: bool = False) -> Crawled:
        """With `notes`, replies carry the page's topic, as they do for `precision`."""
        web = self.web

        def with_topic(url: str) -> Reply:
            values = topic_matrix(web)[web.ids.get(url, -1)]
            return replace(web.reply(url), notes={"values": values.tolist() * bool(values.any())})

        planner = crawl_in_memory(
            strategy,
            with_topic if notes else web.reply,
            self.seeds(run),
            Limits(budget or self.budget, self.concurrency, HOST_CONCURRENCY),
            backlinks=self.oracle,
            frame=lambda _: Frame(self.frame_urls(run)),
        ).planner
        ids = np.array([web.ids.get(url, -1) for url in planner.web.urls])
        return Crawled(planner.record(), ids, planner.web.spent)


@cache
def topic_matrix(web: GraphWeb) -> Floats:
    """By id, the top-level topic. It ends with a row of zeros, for the id -1."""
    tops = roll_up(web.topics, 1)[1].astype(float)
    return np.vstack([tops[web.labels] * web.live[:, None], np.zeros(tops.shape[1])])


@cache
def _core(web: GraphWeb) -> NDArray[np.int64]:
    """The largest strongly connected component: from any of it, the same pages can be reached."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    links, count = web.links, len(web.urls)
    matrix = csr_array((np.ones(len(links.targets)), links.targets, links.starts), (count, count))
    components = connected_components(matrix, connection="strong")[1]
    return np.flatnonzero((components == np.bincount(components).argmax()) & web.live)


@cache
def _seed_pools(web: GraphWeb) -> list[list[int]]:
    core = _core(web)
    pools = [core[column > 0].tolist() for column in topic_matrix(web)[core].T]
    return [pool for pool in pools if len(pool) >= SEEDS]


def whole_frame(web: GraphWeb, random: Random) -> list[str]:
    return web.pages_about()


def partial_frame(web: GraphWeb, random: Random) -> list[str]:
    """Lacks whole topics that come to about a third of the site; a tenth of it is dead URLs."""
    matrix = topic_matrix(web)[:-1]
    shares = matrix.sum(axis=0) / matrix.sum()
    missing = np.zeros(len(shares))
    while not 0.3 <= missing @ shares <= 0.37:
        missing = np.array([random.random() < 1 / 3 for _ in shares], float)
    listed = [web.urls[page] for page in np.flatnonzero(matrix @ (1 - missing))]
    gone = random.sample(listed, len(listed) // 9)
    return listed + [f"{url.rpartition('/')[0]}/old-{url.rpartition('/')[2]}" for url in gone]


def with_mixed_labels(web: GraphWeb) -> GraphWeb:
    """A third of the folders take another topic, and then a third of the pages do."""
    random, labels = Random(0), web.labels.copy()
    by_folder: dict[str, int] = {}
    for page, url in enumerate(web.urls):
        moved = random.choice(web.labels) if random.random() < 1 / 3 else web.labels[page]
        label = by_folder.setdefault(url.rpartition("/")[0], moved)
        labels[page] = random.choice(web.labels) if random.random() < 1 / 3 else label
    return GraphWeb(web.urls, web.outcomes, web.topics, labels, web.links)


def with_redirects(web: GraphWeb, share: float) -> GraphWeb:
    """That share of the links to each page go through an old URL of it."""
    sources, targets, count = web.links.sources, web.links.targets.copy(), len(web.urls)
    moved = np.random.default_rng(0).random(len(targets)) < share
    pages, aliases = np.unique(targets[moved], return_inverse=True)
    targets[moved] = count + aliases
    urls = web.urls + [f"{origin_of(web.urls[page])}/old/{page}" for page in pages]
    sources = np.append(sources, np.arange(count, len(urls)))
    links = Links.from_pairs(sources, np.append(targets, pages), len(urls))
    outcomes = np.append(web.outcomes, np.full(len(pages), OUTCOME_CODES[Outcome.REDIRECTED]))
    return GraphWeb(urls, outcomes, web.topics, np.append(web.labels, -np.ones_like(pages)), links)
