"""The links that a focused crawl may take next, in arrays of bounded size."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from websample.strategies.known import KnownWeb

_NEW, _ASKED, _SET_ASIDE = -1, -2, -3
_FREE = -1.0


class Frontier:
    """Each waiting page has a *slot*, with a score of 0 or more and a record of `facts`.

    When the slots run out, the worst pages are set aside and their facts are forgotten. They come
    back when another link to them is found, or when nothing else is left.
    """

    def __init__(self, web: KnownWeb, capacity: int, facts: DTypeLike = "u1") -> None:
        self.web = web
        self.capacity = capacity
        self.pages = np.zeros(0, np.int32)
        self.hosts = np.zeros(0, np.int32)
        self.scores = np.zeros(0, np.float32)
        self.facts: NDArray[Any] = np.zeros(0, facts)
        self._free: list[int] = []
        self._slot_of = np.zeros(0, np.int32)  # by page; negative if it has none
        self._set_aside = array("i")

    def __len__(self) -> int:
        return len(self.scores) - len(self._free)

    @property
    def occupied(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.scores != _FREE)

    def admit(self, pages: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Give slots to those of `pages` not yet asked for: their indexes, slots and newness."""
        self._know_all()
        if len(self._free) < len(pages):
            self._make_room(len(pages))
        ids = np.asarray(pages, np.int32)
        indexes = np.flatnonzero(self._slot_of[ids] != _ASKED)
        ids = ids[indexes]
        new = self._slot_of[ids] < 0
        if count := int(new.sum()):
            slots, arrivals = np.array(self._free[-count:]), ids[new]
            del self._free[-count:]
            self._slot_of[arrivals], self.pages[slots] = slots, arrivals
            self.hosts[slots] = [self.web.host[page] for page in arrivals.tolist()]
            self.scores[slots], self.facts[slots] = 0, 0
        return indexes, self._slot_of[ids], new

    def remove(self, page: int) -> None:
        """Call this for every page that is asked for."""
        self._know_all()
        slot = self._slot_of.item(page)
        if slot >= 0:
            self.scores[slot] = _FREE
            self._free.append(slot)
        self._slot_of[page] = _ASKED

    def best(self, patience: float) -> int | None:
        """The best slot on a host with room, unless it scores under `patience` times the best."""
        web, scores = self.web, self.scores
        if not len(self):
            return None
        slot = int(scores.argmax())
        if not web.host_busy(self.pages.item(slot)):
            return slot
        busy = np.zeros(len(web.hosts), bool)
        busy[[web.host[page] for page in web.in_flight if web.host_busy(page)]] = True
        good = np.flatnonzero(scores >= patience * scores[slot])
        good = good[~busy[self.hosts[good]]]
        return int(good[scores[good].argmax()]) if len(good) else None

    def recall(self) -> list[int]:
        """Some of the pages set aside, if no others are waiting."""
        pages: list[int] = []
        while self._set_aside and not pages and not len(self):
            last = dict.fromkeys(self._set_aside[-self.capacity :])
            del self._set_aside[-self.capacity :]
            pages = [page for page in last if self._slot_of[page] == _SET_ASIDE]
        return pages

    def _know_all(self) -> None:
        if len(self._slot_of) < len(self.web.urls):
            more = np.full(len(self.web.urls), _NEW, np.int32)
            self._slot_of = np.concatenate([self._slot_of, more])

    def _make_room(self, needed: int) -> None:
        size = len(self.scores)
        wanted = max(min(max(2 * size, size + needed), self.capacity), needed)
        if wanted > size:
            more = wanted - size
            self.pages, self.hosts, self.facts = (
                np.concatenate([column, np.zeros(more, column.dtype)])
                for column in (self.pages, self.hosts, self.facts)
            )
            self.scores = np.concatenate([self.scores, np.full(more, _FREE, np.float32)])
            self._free += range(wanted - 1, size - 1, -1)
        if len(self._free) < needed:
            slots = self.occupied
            worst = slots[np.argsort(self.scores[slots], kind="stable")]
            worst = worst[: max(needed - len(self._free), len(worst) // 8)]
            self._slot_of[self.pages[worst]], self.scores[worst] = _SET_ASIDE, _FREE
            self._set_aside.fromlist(self.pages[worst].tolist())
            self._free += worst.tolist()
