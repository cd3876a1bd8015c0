"""Finds the known URLs most likely to lead to pages not yet known."""

from array import array
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from websample.strategies.by_page import Numbers
from websample.strategies.sampling.shapes import Shape

CONCAVITY = 0.6  # a folder of n known URLs is worth n to this power, so new folders count most
OPTIMISM = 4  # an untried folder is hoped to give this many times the usual gain

Column = NDArray[Any]
View = Literal["hubs", "folders"]


class Explorer:
    """A page's *gain* is the worth of the new URLs that it lists.

    There are two views of which URLs will gain most, since each alone is lost on some sites: one
    looks for hubs, as flat sites have, and the other works through the folders of a deep tree.
    """

    def __init__(self) -> None:
        self._slots = Numbers()
        self._groups: dict[Hashable, int] = {}
        self._folder_sizes: Counter[int] = Counter()
        self._urls = array("i")  # by slot, the columns of `_Clues`
        self._asked = array("i")
        self._answers = array("f")  # in the order heard: gain, whether it had links
        self._heard = array("i")
        self._mentions = array("i")  # since `_cited` was counted
        self._cited = np.zeros(0, np.int64)

    def add(self, page: int, shape: Shape, framed: bool, finder: int) -> float:
        """Take in a new URL, and return its worth. `finder` is the page that listed it, or -1."""
        groups = self._groups
        folder = groups.setdefault((shape.folder, shape.kind, framed), len(groups))
        section = groups.setdefault(shape.section, len(groups))
        kind = groups.setdefault(shape.kind, len(groups))
        self._slots[page] = len(self._slots)
        name = shape.folder.count("/"), shape.hub_name, shape.name_length
        self._urls.extend((page, folder, section, kind, finder + 1, *name))
        self._folder_sizes[folder] = size = self._folder_sizes[folder] + 1
        return float(size**CONCAVITY - (size - 1) ** CONCAVITY)

    def asked(self, page: int) -> None:
        self._asked.append(self._slots[page])

    def hear(self, page: int, gain: float, listed: Sequence[int]) -> None:
        self._mentions.extend(listed)
        if page in self._slots:
            self._heard.append(self._slots[page])
            self._answers.extend((gain, bool(listed)))

    def best(self, view: View, count: int, least_odds: float) -> list[int]:
        """Up to `count` URLs not yet asked for, with `least_odds` times the average one's.

        Each lowers the odds of the rest of its family.
        """
        clues = _Clues(self._urls, self._asked, self._heard, self._answers)
        if view == "hubs":
            odds = clues.hub_odds(self._count_mentions(clues.page))
            family = clues.folder.astype(np.int64) << 32 | clues.finder
        else:
            odds, family = clues.folder_odds(), clues.folder
        waiting = clues.asked == 0
        likely = np.flatnonzero(waiting & (odds >= least_odds * odds[waiting].mean()))
        taken: Counter[int] = Counter()
        ranked = []
        for slot in likely[np.argsort(-odds[likely], kind="stable")[: 100 * count]].tolist():
            taken[family[slot]] += 1
            ranked.append((-odds[slot] / taken[family[slot]], int(clues.page[slot])))
        return [page for _, page in sorted(ranked)[:count]]

    def _count_mentions(self, pages: Column) -> Column:
        cited = np.bincount(self._mentions, minlength=max(pages.max() + 1, len(self._cited)))
        cited[: len(self._cited)] += self._cited
        self._cited, self._mentions = cited, array("i")
        return np.asarray(cited[pages])


class _Clues:
    """What is known of each URL, by slot. Recent answers count most."""

    def __init__(self, *arrays: "array[Any]") -> None:
        urls, asked, self._heard, answers = map(np.array, arrays)
        columns = urls.reshape(-1, 8).T
        self.page, self.folder, self.section, self.kind, self.finder = columns[:5]
        self.depth, self.hub_name, self.name_length = columns[5:]
        self.asked = np.bincount(asked, minlength=len(self.page))
        gains, self._linking = answers.reshape(-1, 2).T
        self._recency = np.arange(1, len(gains) + 1) / max(len(gains), 1)
        self._gains = gains * (self._recency.sum() + 1) / (self._recency @ gains + 1)

    def hub_odds(self, cited: Column) -> Column:
        """The powers are rounded from a fit to what each URL led to, on ten sites."""
        untried = self._tried(self.folder) == 0
        return np.asarray(
            np.exp(1.1 * self.hub_name + 0.7 * untried)
            * (1 + cited) ** 0.3
            * (1 + self.depth) ** -1.3
            * (1 + self._size(self.folder)) ** -0.4
            * (1 + self._tried(self.finder)) ** 0.2
            * self._mean(self._gains, self.finder) ** 0.9
            * self._mean(self._gains, self.section) ** 0.2
            * (self._mean(self._gains, self.kind) * self._mean(self._linking, self.kind)) ** 0.7
        )

    def folder_odds(self) -> Column:
        """A folder's gain, with a fading hope. Small, shallow folders and short names go first."""
        hope = OPTIMISM * np.minimum(1, 2 * self._mean(self._linking, self.kind))
        hope /= np.sqrt(1 + self._tried(self.folder))
        gain = self._mean(self._gains, self.folder, hope, 1)
        crowding = (1 + self.depth) * self._size(self.folder) ** 0.45
        return np.asarray(gain / crowding / (1 + self.name_length) ** 0.05)

    def _size(self, group: Column) -> Column:
        return np.asarray(np.bincount(group)[group])

    def _tried(self, group: Column) -> Column:
        return np.asarray(np.bincount(group, self.asked)[group])

    def _mean(
        self, values: Column, group: Column, prior: Column | float = 1.0, doubt: float = 0.5
    ) -> Column:
        """Over the answers of each URL's group, as if `doubt` answers of `prior` had come first."""
        heard, size = group[self._heard], group.max() + 1
        total = np.bincount(heard, self._recency * values, size)[group]
        count = np.bincount(heard, self._recency, size)[group]
        return np.asarray((total + prior * doubt) / (count + doubt))
