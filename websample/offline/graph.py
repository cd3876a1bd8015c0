"""A web whose whole link graph and topics are known, so that an estimate can be judged."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.files.output import atomic_text
from websample.pages.outcome import OUTCOME_CODES, Outcome
from websample.strategies.planner import Reply
from websample.topics.levels import at_level

Ids = NDArray[Any]
_OUTCOMES = list(Outcome)


@dataclass(frozen=True)
class Links:
    """Adjacency lists: those of id `i` are `targets[starts[i]:starts[i + 1]]`."""

    starts: Ids
    targets: Ids

    @classmethod
    def from_pairs(cls, sources: Ids, targets: Ids, count: int) -> "Links":
        starts = np.concatenate([[0], np.bincount(sources, minlength=count).cumsum()])
        return cls(starts, targets[np.argsort(sources, kind="stable")].astype(np.int32))

    def __getitem__(self, source: int) -> list[int]:
        return list(self.targets[self.starts[source] : self.starts[source + 1]].tolist())

    @property
    def sources(self) -> Ids:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))


@dataclass(frozen=True)
class Oracle:
    """A backlink source. Called with a URL, it gives the linking URLs and whether it cut them off.

    Like a real index, it files a link that goes through a redirect under the old URL.
    """

    web: "GraphWeb"
    backlinks: Links
    cut_off: NDArray[np.bool_]

    def __call__(self, url: str) -> tuple[list[str], bool]:
        page = self.web.ids.get(url)
        if page is None:
            return [], False
        return [self.web.urls[source] for source in self.backlinks[page]], bool(self.cut_off[page])

    def edges(self) -> Iterator[tuple[str, str]]:
        """Every (source, target) that it knows."""
        urls = self.web.urls
        for page, url in enumerate(urls):
            for source in self.backlinks[page]:
                yield urls[source], url

    def write(self, path: Path) -> None:
        """As an edge list, for a crawl's `backlinks`."""
        write_pairs(path, ("source", "target"), self.edges())


class GraphWeb:
    """By id: `urls`, `outcomes` (as codes), `labels` (an index into `topics`, or -1), `links`."""

    def __init__(
        self, urls: list[str], outcomes: Ids, topics: list[str], labels: Ids, links: Links
    ) -> None:
        self.urls = urls
        self.outcomes = outcomes
        self.topics = topics
        self.labels = labels
        self.links = links
        self.live: NDArray[np.bool_] = outcomes == OUTCOME_CODES[Outcome.FETCHED]

    @staticmethod
    def from_edges(edges: Iterable[tuple[str, str]], labels: Mapping[str, str]) -> "GraphWeb":
        """Labelled URLs are live pages, and any other is dead. URLs must be canonical."""
        ids = {url: page for page, url in enumerate(labels)}
        pairs = [
            (ids[source], ids.setdefault(target, len(ids)))
            for source, target in dict.fromkeys(edges)
            if source != target and source in labels
        ]
        topics = sorted(set(labels.values()))
        leaves = np.array([topics.index(labels[url]) if url in labels else -1 for url in ids])
        outcomes = np.where(leaves < 0, OUTCOME_CODES[Outcome.DEAD], OUTCOME_CODES[Outcome.FETCHED])
        sources, targets = np.array(pairs, int).reshape(-1, 2).T
        links = Links.from_pairs(sources, targets, len(ids))
        return GraphWeb(list(ids), outcomes, topics, leaves, links)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {url: page for page, url in enumerate(self.urls)}

    def outcome(self, page: int) -> Outcome:
        return _OUTCOMES[int(self.outcomes[page])]

    def reply(self, url: str) -> Reply:
        """What a fetcher would tell the planner, for a crawl in memory."""
        page = self.ids.get(url)
        if page is None:
            return Reply(url, Outcome.DEAD)
        return Reply(url, self.outcome(page), [self.urls[link] for link in self.links[page]])

    def topic(self, url: str, level: int | None = None) -> str | None:
        """The true topic of a live page."""
        page = self.ids.get(url)
        if page is None or not self.live[page]:
            return None
        return at_level(self.topics[self.labels[page]], level)

    def fields(self, url: str) -> dict[str, Any]:
        """A fetched page's true fields, as `MemoryRun` takes them."""
        return {"url": url, "topic": self.topic(url)}

    def pages_about(self, topic: str = "") -> list[str]:
        """The live pages at or under a topic; by default, all."""
        under = [not topic or f"{leaf}/".startswith(f"{topic}/") for leaf in self.topics]
        chosen = self.live & np.array(under)[self.labels]
        return [self.urls[page] for page in np.flatnonzero(chosen).tolist()]

    def write_labels(self, path: Path) -> None:
        write_pairs(path, ("url", "topic"), ((url, self.topic(url)) for url in self.pages_about()))

    def complete_oracle(self) -> Oracle:
        sources = self.links.sources
        on_page = self.live[sources]
        return self._oracle(sources[on_page], self.links.targets[on_page], len(self.urls))

    def partial_oracle(self, seed: int = 0, *, stale: float = 0.05, limit: int = 500) -> Oracle:
        """Indexes 40-80% of pages, by top-level topic. A `stale` share of its links are gone."""
        random = np.random.default_rng(seed)
        tops, top_of = np.unique([at_level(leaf, 1) for leaf in self.topics], return_inverse=True)
        coverage = random.permutation(np.linspace(0.4, 0.8, len(tops)))[top_of]
        indexed = self.live & (random.random(len(self.urls)) < coverage[self.labels])
        sources = self.links.sources
        known = random.permutation(np.flatnonzero(indexed[sources]))
        sources, targets = sources[known], self.links.targets[known]
        gone = random.random(len(sources)) < stale
        sources[gone] = random.choice(np.flatnonzero(indexed), gone.sum())
        kept = distinct_links(sources, targets)
        return self._oracle(sources[kept], targets[kept], limit)

    def _oracle(self, sources: Ids, targets: Ids, limit: int) -> Oracle:
        count = len(self.urls)
        full = Links.from_pairs(targets, sources, count)
        pages = full.sources
        given = np.arange(len(pages)) - full.starts[pages] < limit
        backlinks = Links.from_pairs(pages[given], full.targets[given], count)
        return Oracle(self, backlinks, np.diff(full.starts) > limit)

    def population(self, seeds: Sequence[str], oracle: Oracle | None = None) -> Ids:
        """The ids of the live pages that links, redirects and the oracle lead to from `seeds`."""
        from scipy.sparse import csr_array

        count = len(self.urls)
        steps = [
            csr_array((np.ones(len(way.targets), bool), way.targets, way.starts), (count, count))
            for way in ([self.links, oracle.backlinks] if oracle else [self.links])
        ]
        reached = np.zeros(count, bool)
        frontier: Ids = np.array([self.ids[seed] for seed in seeds])
        while len(frontier):
            reached[frontier] = True
            found = np.zeros(count, bool)
            for step in steps:
                found[step[frontier].indices] = True
            frontier = np.flatnonzero(found & ~reached)
        return np.flatnonzero(reached & self.live)

    def shares(
        self, seeds: Sequence[str], oracle: Oracle | None = None, level: int | None = 1
    ) -> dict[str, float]:
        """The true share of each topic in that population, by name."""
        pages = self.population(seeds, oracle)
        counts: Counter[str] = Counter()
        by_leaf = np.bincount(self.labels[pages], minlength=len(self.topics)).tolist()
        for leaf, count in zip(self.topics, by_leaf, strict=True):
            counts[at_level(leaf, level)] += count
        return {topic: counts[topic] / len(pages) for topic in sorted(counts)}


def distinct_links(sources: Ids, targets: Ids) -> Ids:
    """The position of each link's first copy, in order, without links from a page to itself."""
    first = np.sort(np.unique(sources.astype(np.int64) << 32 | targets, return_index=True)[1])
    return np.compress(sources[first] != targets[first], first)


def write_pairs(path: Path, heading: tuple[str, str], rows: Iterable[tuple[str, Any]]) -> None:
    with atomic_text(path) as file:
        csv.writer(
            file, "excel" if path.suffix == ".csv" else "excel-tab", lineterminator="\n"
        ).writerows(chain([heading], rows))
