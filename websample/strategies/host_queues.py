"""Pages waiting to be asked for, dealt so that a slow host holds up only itself."""

import heapq
from collections import deque
from collections.abc import Iterable

from websample.strategies.known import KnownWeb


class HostQueues:
    """The host with most pages waiting goes first, since it decides when all will be done."""

    def __init__(self, web: KnownWeb) -> None:
        self.web = web
        self.size = 0
        self._queues: dict[int, deque[int]] = {}
        self._ready: list[tuple[int, int, int]] = []
        self._offers = 0  # among equals, first come first served
        self._offered: set[int] = set()

    @property
    def room(self) -> int:
        """How many more pages the budget will cover, even if each redirects once.

        Hosts are served unevenly, so pages left here when it runs out would bias a sample.
        """
        web = self.web
        return (web.budget - web.spent - len(web.in_flight) + 1) // 2 - self.size

    def extend(self, pages: Iterable[int], *, urgent: bool = False) -> None:
        hosts: dict[int, None] = {}
        for page in pages:
            host = self.web.host[page]
            queue = self._queues.get(host) or self._queues.setdefault(host, deque())
            queue.insert(0 if urgent else len(queue), page)
            hosts[host] = None
            self.size += 1
        for host in hosts:
            self._offer(host)

    def answered(self, page: int) -> None:
        """Call this for every answer: the page's host has room again."""
        self._offer(self.web.host[page])

    def pop(self) -> int | None:
        """A page not yet asked for, on a host that has room for it."""
        while self._ready:
            _, _, host = heapq.heappop(self._ready)
            self._offered.remove(host)
            queue = self._queues[host]
            if self.web.host_busy(queue[0]):
                continue
            page = queue.popleft()
            self.size -= 1
            if queue:
                self._offer(host)
            else:
                del self._queues[host]
            if not self.web.asked(page):
                return page
        return None

    def _offer(self, host: int) -> None:
        if host in self._queues and host not in self._offered:
            self._offered.add(host)
            self._offers += 1
            heapq.heappush(self._ready, (-len(self._queues[host]), self._offers, host))
