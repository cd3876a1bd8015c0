"""Whose turn it is: a queue of requests that keeps each host to its pace."""

import heapq
import math
import time
from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass
from itertools import count

from scrapy import Request
from scrapy.settings import BaseSettings

from websample.pages.urls import host_of


@dataclass(frozen=True)
class Pace:
    delay: float
    max_concurrency: int

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> "Pace":
        concurrency = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        return cls(settings.getfloat("DOWNLOAD_DELAY"), max(1, concurrency))

    def concurrency(self, delay: float) -> int:
        """A host with a delay of a second or more gets one request at a time."""
        return min(self.max_concurrency, math.ceil(1 / delay)) if delay else self.max_concurrency


class Turns(ABC):
    """One machine keeps this in memory, and a cluster in Redis."""

    @abstractmethod
    def push(self, request: Request) -> None:
        """Queue a request. One that has had a turn before goes to the front."""

    @abstractmethod
    def pop(self, timeout: int = 0) -> Request | None:
        """A request whose host is ready. Its turn lasts until `release`."""

    @abstractmethod
    def idle_seconds(self) -> float | None:
        """After an empty `pop`, when to try again; None to wait for a `push` or `release`."""

    @abstractmethod
    def release(self, request: Request, *, used: bool) -> None:
        """End a turn. If it was not used, the host need not wait."""

    @abstractmethod
    def reserve(self, host: str) -> float:
        """Take a host's next turn for a request outside the queue. Returns the seconds to wait."""

    @abstractmethod
    def hold(self, host: str, seconds: float, delay: float) -> None:
        """Send the host nothing for this long, and keep to `delay` afterwards."""

    def recall(self, key: str) -> bytes | None:
        """What another worker has learned of a host."""
        return None

    def share(self, key: str, value: bytes, seconds: float) -> None:  # noqa: B027
        """Spare other workers a request."""


@dataclass(slots=True)
class _Host:
    delay: float
    waiting: deque[Request] | None = None
    ready_at: float = 0.0
    active: int = 0
    listed: int = -1  # its live entry in the heap


class LocalTurns(Turns):
    """A heap of hosts by the time that they are ready, so the number of hosts hardly matters."""

    def __init__(self, pace: Pace) -> None:
        self._pace = pace
        self._hosts: dict[str, _Host] = {}
        self._heap: list[tuple[float, int, _Host]] = []
        self._order = count()

    def push(self, request: Request) -> None:
        host = self._host(host_of(request.url))
        if host.waiting is None:
            host.waiting = deque()
        (host.waiting.appendleft if "turn" in request.meta else host.waiting.append)(request)
        if host.listed < 0:
            self._list(host)

    def pop(self, timeout: int = 0) -> Request | None:
        now = time.monotonic()
        while self._heap and self._heap[0][0] <= now:
            _, entry, host = heapq.heappop(self._heap)
            if entry != host.listed:
                continue
            if host.ready_at > now or not host.waiting or self._full(host):
                self._list(host)
                continue
            request = host.waiting.popleft()
            host.waiting = host.waiting or None
            host.active += 1
            host.ready_at = request.meta["turn"] = now + host.delay
            self._list(host)
            return request
        return None

    def idle_seconds(self) -> float | None:
        return max(0.0, self._heap[0][0] - time.monotonic()) if self._heap else None

    def release(self, request: Request, *, used: bool) -> None:
        host = self._hosts[host_of(request.url)]
        host.active -= 1
        refund = not used and host.ready_at == request.meta["turn"]
        if refund:
            host.ready_at = time.monotonic()
        if refund or host.listed < 0:
            self._list(host)

    def reserve(self, host: str) -> float:
        state, now = self._host(host), time.monotonic()
        start = max(now, state.ready_at)
        state.ready_at = start + state.delay
        return start - now

    def hold(self, host: str, seconds: float, delay: float) -> None:
        state = self._host(host)
        state.ready_at = max(state.ready_at, time.monotonic() + seconds)
        state.delay = delay

    def _host(self, name: str) -> _Host:
        if name not in self._hosts:
            self._hosts[name] = _Host(self._pace.delay)
        return self._hosts[name]

    def _full(self, host: _Host) -> bool:
        return host.active >= self._pace.concurrency(host.delay)

    def _list(self, host: _Host) -> None:
        host.listed = -1
        if host.waiting and not self._full(host):
            host.listed = next(self._order)
            heapq.heappush(self._heap, (host.ready_at or time.monotonic(), host.listed, host))
