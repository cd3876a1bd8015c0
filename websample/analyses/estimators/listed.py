"""The arrays that every sampling record holds."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from websample.pages.outcome import OUTCOME_CODES, Outcome
from websample.strategies.base import Record


class Listed:
    """Each pair of `sources` (a row) and `targets` (an id) is a link or a backlink."""

    def __init__(self, record: Record) -> None:
        self.pages = record["pages"]
        self.host = record["host"]
        self.targets = record["listed"]
        self.lengths = np.diff(record["starts"])
        self.sources = np.repeat(np.arange(len(self.pages), dtype=np.int32), self.lengths)
        self.fetched = record["outcomes"] == OUTCOME_CODES[Outcome.FETCHED]
        self.redirected = record["outcomes"] == OUTCOME_CODES[Outcome.REDIRECTED]
        self.row_of = np.full(len(self.host), -1, np.int32)
        self.row_of[self.pages] = np.arange(len(self.pages))

    @cached_property
    def votes(self) -> NDArray[np.float64]:
        """How much each source says about its target: most on its own host, and with few links."""
        same_host = self.host[self.pages][self.sources] == self.host[self.targets]
        return np.asarray(np.where(same_host, 10, 1) / self.lengths[self.sources])
