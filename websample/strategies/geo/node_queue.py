"""One crawling node's waiting pages."""

import heapq

from websample.strategies.known import KnownWeb

TOP_RANK = 1000
_PAGE_BITS = 32


class NodeQueue:
    """The highest rank goes first, then the earliest found. Pages of a busy host stand aside."""

    def __init__(self, web: KnownWeb) -> None:
        self.web = web
        self._heap: list[int] = []
        self._aside: dict[int, list[int]] = {}  # heaps, by host

    @property
    def held_up(self) -> bool:
        """Whether pages are waiting for a busy host."""
        return bool(self._aside)

    def push(self, page: int, rank: int) -> None:
        heapq.heappush(self._heap, (TOP_RANK - rank) << _PAGE_BITS | page)

    def pop(self) -> int | None:
        while self._heap:
            entry = heapq.heappop(self._heap)
            page = entry % (1 << _PAGE_BITS)
            if self.web.host_busy(page):
                heapq.heappush(self._aside.setdefault(self.web.host[page], []), entry)
            else:
                self.recall(self.web.host[page])
                return page
        return None

    def recall(self, host: int) -> None:
        """Bring back a host's best page. Taking that one brings back the next."""
        if waiting := self._aside.get(host):
            heapq.heappush(self._heap, heapq.heappop(waiting))
            if not waiting:
                del self._aside[host]
