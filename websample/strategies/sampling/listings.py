"""What each answered URL revealed: its links and its backlinks, as one list."""

from array import array

import numpy as np

from websample.pages.outcome import OUTCOME_CODES
from websample.strategies.base import Answer, Record
from websample.strategies.known import KnownWeb


class Listings:
    """The part of a sampling run's record that all its designs share. Rows are in order heard."""

    def __init__(self, web: KnownWeb) -> None:
        self.web = web
        self.pages = array("i")
        self.outcomes = array("b")
        self.starts = array("q", [0])
        self.listed = array("i")

    def add(self, answer: Answer) -> list[int]:
        """Note an answer, and return the distinct other URLs that it lists."""
        listed = dict.fromkeys([*answer.followable, *answer.backlinks])
        listed.pop(answer.page, None)
        self.pages.append(answer.page)
        self.outcomes.append(OUTCOME_CODES[answer.outcome])
        self.listed.extend(listed)
        self.starts.append(len(self.listed))
        return list(listed)

    def __len__(self) -> int:
        return len(self.pages)

    def __getitem__(self, row: int) -> "array[int]":
        return self.listed[self.starts[row] : self.starts[row + 1]]

    def record(self) -> Record:
        return {
            "pages": np.array(self.pages),
            "outcomes": np.array(self.outcomes),
            "starts": np.array(self.starts),
            "listed": np.array(self.listed),
            "host": np.array(self.web.host, np.int32),
            "seeds": np.array(self.web.seeds, np.int32),
        }
