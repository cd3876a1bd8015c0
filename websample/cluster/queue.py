"""A scrapy-redis queue that paces hosts across workers and leases what it gives out."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

import orjson
from scrapy import Request
from scrapy_redis.queue import Base

from websample.cluster import scripts
from websample.cluster.connection import Link
from websample.fetching.turns import Pace, Turns

_POLL_SECONDS = (0.005, 0.1)
_CARRIED_META = ("fields", "witnesses", "trap", "retry_times")


class LeasedHostQueue(Base, Turns):  # type: ignore[misc]
    """Requests travel as JSON. `room` says how many more this worker can start."""

    def __init__(
        self, link: Link, spider: Any, pace: Pace, lease: float, room: Callable[[], int]
    ) -> None:
        super().__init__(link.server, spider, link.key("tickets").replace("%", "%%"), orjson)
        self._link, self._pace, self._lease, self._room = link, pace, lease, room
        self._taken: deque[Request] = deque()
        self._released: list[str] = []
        self._poll = _POLL_SECONDS[0]
        self.held: set[str] = set()  # leased, and not yet answered
        self.lanes = [""]

    def __len__(self) -> int:
        return int(self.server.hlen(self.key))

    def publish(self, requests: Iterable[Request], version: int) -> None:
        """Queue the planner's requests, but none that is already out."""
        batch: list[Any] = []
        for request in requests:
            lane = request.meta["fields"].get("node", "")
            batch += request.url, lane, self._encode_request(request)
            if len(batch) >= 3000:
                self._link.run(scripts.PUBLISH, -1, *batch)
                batch = []
        self._link.run(scripts.PUBLISH, version, *batch)

    def push(self, request: Request) -> None:
        self.held.discard(request.url)
        with self._link.if_reachable():
            self._send_releases()
            self._link.run(scripts.RETURN, request.url, self._encode_request(request))

    def pop(self, timeout: int = 0) -> Request | None:
        if not self._taken:
            with self._link.if_reachable():
                self._send_releases()
                self._take()
        return self._taken.popleft() if self._taken else None

    def idle_seconds(self) -> float:
        self._poll = min(1.1 * self._poll, _POLL_SECONDS[1])
        return self._poll

    def release(self, request: Request, *, used: bool) -> None:
        # Sent with the `pop` that the freed place in the downloader brings on.
        self._released += request.url, "" if used else request.meta["turn"]

    def reserve(self, host: str) -> float:
        with self._link.if_reachable():
            return float(self._link.run(scripts.RESERVE, host, self._pace.delay))
        return self._pace.delay

    def hold(self, host: str, seconds: float, delay: float) -> None:
        with self._link.if_reachable():
            self._link.run(scripts.HOLD, host, seconds, delay)

    def recall(self, key: str) -> bytes | None:
        with self._link.if_reachable():
            known: bytes | None = self.server.get(self._link.key(f"known:{key}"))
            return known
        return None

    def share(self, key: str, value: bytes, seconds: float) -> None:
        with self._link.if_reachable():
            self.server.set(self._link.key(f"known:{key}"), value, ex=int(seconds))

    def clear(self) -> None:
        self._link.wipe()

    def _take(self) -> None:
        pace = self._pace
        self.lanes.append(self.lanes.pop(0))  # so that no node starves the others
        taken = self._link.run(
            scripts.POP, pace.delay, pace.max_concurrency, self._lease, self._room(), *self.lanes
        )
        for ticket, turn in zip(taken[::2], taken[1::2], strict=True):
            request = self._decode_request(ticket)
            if request.url in self.held:  # handed out again after Redis lost its leases
                self._released += request.url, turn.decode()
                continue
            request.meta["turn"] = turn.decode()
            self.held.add(request.url)
            self._taken.append(request)
            self._poll = _POLL_SECONDS[0]

    def _send_releases(self) -> None:
        if self._released:
            self._link.run(scripts.RELEASE, *self._released)
            self._released = []

    def _encode_request(self, request: Request) -> bytes:
        meta = {name: request.meta[name] for name in _CARRIED_META if name in request.meta}
        return orjson.dumps([request.url, meta])

    def _decode_request(self, encoded_request: bytes) -> Request:
        url, meta = orjson.loads(encoded_request)
        carried = {name: meta[name] for name in _CARRIED_META if name in meta}
        request: Request = self.spider.request_for(url, carried)
        return request
