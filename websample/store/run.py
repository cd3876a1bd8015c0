"""A stored run, in the shape that analyses take."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import TopicMatrix
from websample.analyses.graph import Graph
from websample.pages.outcome import Outcome
from websample.store.base import Store, StoredPage
from websample.store.codec import batches
from websample.store.making import UNFINISHED, unfinished
from websample.strategies.base import Record
from websample.strategies.log import unpack_entries, unpack_record
from websample.topics.levels import roll_up

if TYPE_CHECKING:
    from websample.pages.document import Document

_OUTCOMES = [outcome.value for outcome in Outcome]
# Read in one pass, since a report wants them all, and their few distinct values take little room.
_SMALL_COLUMNS = (
    *("status", "content_type", "size", "domain", "language", "topic", "unclassified", "reason"),
)


class Run:
    """A run as it stood when its graph was first read, though its crawl may go on.

    Each part is loaded when it is first used, and kept. A page that the log does not name was
    never committed, and is left out.
    """

    def __init__(self, store: Store, name: str) -> None:
        info = store.run_info(name)
        if info is None:
            raise store.no_such_run(name)
        if info.progress.get(UNFINISHED):
            raise unfinished(name)
        self.store, self.info = store, info
        self._columns: dict[str, list[Any]] = {}
        self._topics: dict[int | None, TopicMatrix] = {}

    @cached_property
    def record(self) -> Record:
        data = self.store.blob(self.info.name, "record")
        return unpack_record(data) if data else {}

    @cached_property
    def graph(self) -> Graph:
        record = self.record  # first, so that the log is at least as new
        return Graph.from_log(unpack_entries(self.store.log(self.info.name)), record)

    def topics(self, level: int | None = 1) -> TopicMatrix:
        """A run without a model has no topics: the matrix has no columns."""
        if level not in self._topics:
            self._topics[level] = self._read_topics(level)
        return self._topics[level]

    def column(self, name: str) -> list[Any]:
        if name == "url":
            return list(self._rows)
        if name == "outcome":
            return [_OUTCOMES[code] for code in self.graph.outcomes.tolist()]
        if name not in self._columns:
            self._read_columns(_SMALL_COLUMNS if name in _SMALL_COLUMNS else [name])
        return list(self._columns[name])

    def documents(self, rows: NDArray[Any] | None = None) -> Iterator[tuple[int, "Document"]]:
        from websample.pages.document import Document

        fetched = self.graph.fetched
        for row, page in self.stored_pages(rows, fields=(), html=True):
            if page.html is not None and fetched[row]:
                yield row, Document(page.fields["url"], page.html.decode(errors="replace"))

    def stored_pages(
        self,
        rows: NDArray[Any] | None = None,
        *,
        fields: Sequence[str] | None = None,
        probabilities: bool = False,
        html: bool = False,
    ) -> Iterator[tuple[int, StoredPage]]:
        """Stream the pages of all rows, or of these, each with its row, in any order."""
        graph, row_of = self.graph, self._rows
        urls = None if rows is None else [graph.urls[page] for page in graph.pages[rows].tolist()]
        for page in self.store.pages(
            self.info.name, fields=fields, probabilities=probabilities, html=html, urls=urls
        ):
            if (row := row_of.get(page.fields["url"])) is not None:
                yield row, page

    @cached_property
    def _rows(self) -> dict[str, int]:
        urls = self.graph.urls
        return {urls[page]: row for row, page in enumerate(self.graph.pages.tolist())}

    def _read_columns(self, names: Sequence[str]) -> None:
        columns: dict[str, list[Any]] = {name: [None] * len(self.graph.pages) for name in names}
        shared: dict[str, str] = {}
        for row, page in self.stored_pages(fields=names):
            del page.fields["url"]
            for name, value in page.fields.items():
                columns[name][row] = (
                    shared.setdefault(value, value) if type(value) is str else value
                )
        self._columns |= columns

    def _read_topics(self, level: int | None) -> TopicMatrix:
        count = len(self.graph.pages)
        if self.info.model is None:
            return TopicMatrix([], np.zeros((count, 0), np.float32))
        names, to_level = roll_up(self.info.model.topics, level)
        matrix = np.zeros((count, len(names)), np.float32)
        pages = self.stored_pages(fields=(), probabilities=True)
        known = ((row, page.probabilities) for row, page in pages if page.probabilities is not None)
        for batch in batches(known, 4096):  # all the leaves of a large run would not fit in memory
            rows, leaves = zip(*batch, strict=True)
            matrix[list(rows)] = np.array(leaves) @ to_level
        matrix[~self.graph.fetched] = 0
        return TopicMatrix(names, matrix)
