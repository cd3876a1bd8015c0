"""An HTTP/1.1 proxy on loopback that answers from an offline web and forwards nothing."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import responses
from threading import Thread

from websample.offline.certificate import self_signed_context
from websample.offline.web import OfflineWeb, Response
from websample.pages.urls import canonical, host_of, origin_of

Latency = float | Callable[[str], float]  # seconds, or seconds by host
_BAD_REQUEST = Response(400, b"This proxy takes GET and HEAD for http and https.\n", "text/plain")


@dataclass(frozen=True, slots=True)
class Hit:
    """A request, as it arrived."""

    time: float  # seconds since the epoch
    url: str  # as sent, not made canonical
    status: int
    user_agent: str


class Server:
    """Keeps each request in `log`, unless `on_hit` takes them instead."""

    def __init__(
        self, web: OfflineWeb, latency: Latency = 0, on_hit: Callable[[Hit], None] | None = None
    ) -> None:
        self.web = web
        self.log: list[Hit] = []
        self.port = 0
        self._latency = latency
        self._on_hit = on_hit or self.log.append

    @property
    def proxy(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def pages_requested(self) -> list[str]:
        """The logged URLs, without robots.txt."""
        return [hit.url for hit in self.log if not hit.url.endswith("/robots.txt")]

    async def listen(self, port: int = 0) -> asyncio.Server:
        listener = await asyncio.start_server(self._connect, "127.0.0.1", port, backlog=1024)
        self.port = listener.sockets[0].getsockname()[1]
        return listener

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with suppress(OSError, EOFError, asyncio.LimitOverrunError, asyncio.CancelledError):
                await self._converse(reader, writer)
        finally:
            writer.close()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        tunnel = ""
        while True:
            first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split("\r\n")
            method, _, rest = first.partition(" ")
            target, _, version = rest.rpartition(" ")
            fields = (line.partition(":") for line in lines)
            headers = {name.lower(): value.strip() for name, _, value in fields}
            if method == "CONNECT" and not tunnel:
                tunnel = f"https://{target.removesuffix(':443')}"
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
                await writer.start_tls(self_signed_context())
                continue
            if target.startswith("/"):
                target = (tunnel or self._origin(headers.get("host", ""))) + target
            url = canonical(target) if method in ("GET", "HEAD") else None
            response = self.web.respond(url) if url else _BAD_REQUEST
            self._on_hit(Hit(time.time(), target, response.status, headers.get("user-agent", "")))
            if url and (latency := self._latency):
                await asyncio.sleep(latency(host_of(url)) if callable(latency) else latency)
            last = not url or version != "HTTP/1.1" or headers.get("connection") == "close"
            writer.write(_head(response, last) + (b"" if method == "HEAD" else response.body))
            await writer.drain()
            if last:
                return

    def _origin(self, host: str) -> str:
        """A browser that opens the proxy's own address sees the first seed's site."""
        own = host in (f"127.0.0.1:{self.port}", f"localhost:{self.port}")
        return origin_of(self.web.seeds[0]) if own else f"http://{host}"


def _head(response: Response, last: bool) -> bytes:
    lines = [
        f"HTTP/1.1 {response.status} {responses.get(response.status, '')}",
        f"Content-Type: {response.content_type}",
        f"Content-Length: {len(response.body)}",
        f"Connection: {'close' if last else 'keep-alive'}",
        *(f"{name}: {value}" for name, value in response.headers.items()),
    ]
    return ("\r\n".join(lines) + "\r\n\r\n").encode()


@contextmanager
def serve_in_thread(
    web: OfflineWeb,
    *,
    latency: Latency = 0,
    port: int = 0,
    on_hit: Callable[[Hit], None] | None = None,
) -> Iterator[Server]:
    """Serve `web` while the block runs."""
    server = Server(web, latency, on_hit)
    started: Future[Callable[[], object]] = Future()

    async def serve() -> None:
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        try:
            listener = await server.listen(port)
        except OSError as error:
            started.set_exception(error)
            return
        started.set_result(lambda: loop.call_soon_threadsafe(stop.set))
        await stop.wait()
        listener.close()

    thread = Thread(target=asyncio.run, args=[serve()], daemon=True)
    thread.start()
    stop_serving = started.result()
    try:
        yield server
    finally:
        stop_serving()
        thread.join()
