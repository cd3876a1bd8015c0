"""A run's links as arrays."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from websample.pages.outcome import OUTCOME_CODES, Outcome
from websample.pages.urls import host_of
from websample.strategies.base import Record
from websample.strategies.known import MAX_REDIRECTS
from websample.strategies.log import Entry
from websample.strategies.url_table import UrlList

Ids = NDArray[np.int32]


@dataclass(frozen=True)
class Lists:
    """A list of ids for each row, packed as in a CSR matrix."""

    starts: NDArray[np.int64]
    ids: Ids

    def __getitem__(self, row: int) -> Ids:
        return self.ids[self.starts[row] : self.starts[row + 1]]

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    @property
    def rows(self) -> Ids:
        """The row that each of `ids` belongs to."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), self.lengths)


@dataclass(frozen=True)
class Graph:
    """Every known URL has an *id*. Every answered URL also has a *row*, in the order heard."""

    urls: Sequence[str]  # by id
    barred: NDArray[np.bool_]  # by id: out of scope, or a trap
    seeds: Ids
    frame: Ids
    pages: Ids  # by row, the id
    outcomes: NDArray[np.int8]  # by row, as in `OUTCOME_CODES`
    links: Lists  # by row; a redirect's one link is its target
    nofollow: Lists  # by row
    backlinks: Lists  # by row, as the run's backlink source gave them
    backlinks_cut_off: NDArray[np.bool_]  # by row

    @classmethod
    def from_log(cls, log: Iterable[Entry], record: Record) -> "Graph":
        """The graph as it stood when the planner made `record`; all of it if that is empty."""
        urls = UrlList()
        seeds, frame, pages, outcomes, cut_off = (array("i") for _ in range(5))
        lists = [(array("q", [0]), array("i")) for _ in range(3)]
        for entry in islice(log, int(record["entries"]) if "entries" in record else None):
            urls.extend(entry.new)
            if entry.kind == "page":
                pages.append(entry.page)
                outcomes.append(OUTCOME_CODES[Outcome(entry.outcome)])
                cut_off.append(entry.cut_off)
                given = entry.links, entry.nofollow, entry.backlinks
                for (starts, ids), more in zip(lists, given, strict=True):
                    ids.fromlist(more)
                    starts.append(len(ids))
            else:
                (seeds if entry.kind == "seeds" else frame).fromlist(entry.links)
        links, nofollow, backlinks = (
            Lists(np.asarray(starts, np.int64), np.asarray(ids, np.int32)) for starts, ids in lists
        )
        return cls(
            urls=urls,
            barred=record["barred"] >= 0 if "barred" in record else np.zeros(len(urls), bool),
            seeds=np.asarray(seeds, np.int32),
            frame=np.asarray(frame, np.int32),
            pages=np.asarray(pages, np.int32),
            outcomes=np.asarray(outcomes, np.int8),
            links=links,
            nofollow=nofollow,
            backlinks=backlinks,
            backlinks_cut_off=np.asarray(cut_off, bool),
        )

    def has_outcome(self, *outcomes: Outcome) -> NDArray[np.bool_]:
        """By row."""
        return np.isin(self.outcomes, [OUTCOME_CODES[outcome] for outcome in outcomes])

    @cached_property
    def fetched(self) -> NDArray[np.bool_]:
        """By row: whether it is a live HTML page."""
        return self.has_outcome(Outcome.FETCHED)

    @cached_property
    def row_of(self) -> Ids:
        """By id, its row, or -1 if it was never answered."""
        rows = np.full(len(self.urls), -1, np.int32)
        rows[self.pages] = np.arange(len(self.pages))
        return rows

    @cached_property
    def resolved(self) -> Ids:
        """By id, where its known redirects lead."""
        step = np.arange(len(self.urls), dtype=np.int32)
        redirected = np.flatnonzero(self.has_outcome(Outcome.REDIRECTED))
        step[self.pages[redirected]] = self.links.ids[self.links.starts[redirected]]
        targets = step
        for _ in range(MAX_REDIRECTS - 1):
            targets = step[targets]
        return targets

    @cached_property
    def hosts(self) -> tuple[list[str], Ids]:
        """The hosts' names, and by id an index into them."""
        names: dict[str, int] = {}
        indexes = [names.setdefault(host_of(url), len(names)) for url in self.urls]
        return list(names), np.asarray(indexes, np.int32)
