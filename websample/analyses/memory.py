"""A crawl of an in-memory web, in the shape that analyses take."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunInfo, TopicMatrix
from websample.analyses.graph import Graph
from websample.pages.document import Document
from websample.strategies.memory import MemoryCrawl
from websample.topics.card import ModelCard
from websample.topics.levels import roll_up


class MemoryRun:
    """`page` gives the fields of a fetched URL. Its `topic`, one of `topics`, counts as certain."""

    def __init__(
        self,
        crawl: MemoryCrawl,
        topics: list[str],
        page: Callable[[str], Mapping[str, Any]],
        *,
        name: str = "memory",
        spider: str = "sampling_walk",
        arguments: Mapping[str, Any] | None = None,
    ) -> None:
        self.record = crawl.planner.record()
        self.graph = graph = Graph.from_log(crawl.log, self.record)
        card = ModelCard("true labels", "", topics, [1 / len(topics)] * len(topics))
        reason = crawl.planner.end_reason
        self.info = RunInfo(name, spider, dict(arguments or {}), card, {}, "", "", reason)
        self._leaves = topics
        self._pages = [
            page(graph.urls[page_id]) if fetched else {}
            for page_id, fetched in zip(graph.pages, graph.fetched, strict=True)
        ]

    def topics(self, level: int | None = 1) -> TopicMatrix:
        names, matrix = roll_up(self._leaves, level)
        leaves = {leaf: index for index, leaf in enumerate(self._leaves)}
        rows = [leaves.get(topic, -1) for topic in self.column("topic")]
        no_topic = np.zeros((1, len(names)), np.float32)
        return TopicMatrix(names, np.vstack([matrix, no_topic])[rows])

    def column(self, name: str) -> list[Any]:
        return [page.get(name) for page in self._pages]

    def documents(self, rows: NDArray[Any] | None = None) -> Iterator[tuple[int, Document]]:
        for row in range(len(self._pages)) if rows is None else rows.tolist():
            if html := self._pages[row].get("html"):
                yield row, Document(self.graph.urls[self.graph.pages[row]], html)
