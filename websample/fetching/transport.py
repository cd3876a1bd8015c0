"""One HTTP exchange, within limits on address, size and time."""

import errno
import ssl
import time
from functools import cache, cached_property, lru_cache
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings
from yarl import URL

from websample.fetching.failures import FetchFailed
from websample.fetching.guard import AddressGuard, GuardedResolver, refusal
from websample.fetching.headers import RequestHeaders
from websample.pages.outcome import Outcome
from websample.pages.reading import HTML_TYPES, media_type
from websample.pages.urls import host_of, hostname_of

_WORTH_DRAINING = 65536  # an unwanted body this short costs less than a new connection
_KEEP_ALIVE_SECONDS = 4  # longer, and a walk over many hosts runs out of file descriptors
_MAX_HEADER_BYTES = 65536


class _TimedResponse(aiohttp.ClientResponse):
    """Knows when its request left, so that connecting does not eat into a host's delay."""

    sent_at = 0.0
    peer: tuple[str, int] | None = None

    async def start(self, connection: Any) -> aiohttp.ClientResponse:
        self.sent_at = time.monotonic()
        self.peer = connection.transport and connection.transport.get_extra_info("peername")
        return await super().start(connection)


class Transport:
    """Request meta: `pages_only` skips bodies that are not HTML; `truncate` cuts at the limit."""

    def __init__(self, settings: BaseSettings, guard: AddressGuard, headers: RequestHeaders):
        self._guard, self._headers = guard, headers
        self._max_bytes = settings.getint("DOWNLOAD_MAXSIZE")
        self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        self._verify = settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        # Credentials go only to a server that proves its name, unless the user says otherwise.
        self._verify_private = self._verify or not settings.getpriority(
            "DOWNLOAD_VERIFY_CERTIFICATES"
        )
        self._proxies = getproxies() if settings.getbool("HTTPPROXY_ENABLED") else {}
        self._bypass = lru_cache(maxsize=65536)(proxy_bypass) if "no" in self._proxies else None
        self._sessions: list[aiohttp.ClientSession] = []

    async def send(self, request: Request) -> Response:
        url = request.url
        if not self._guard.permits(hostname_of(url)):
            raise refusal()
        proxy = request.meta.get("proxy") or self._proxy_for(url)
        private = self._headers.private(url)
        headers = self._headers.public | private
        if request.headers:
            headers |= request.headers.to_unicode_dict()
        try:
            async with (self._proxied if proxy else self._direct).get(
                URL(url, encoded=True),
                headers=headers,
                proxy=proxy,
                allow_redirects=False,
                ssl=(self._verify_private if private else self._verify) or _unverified(),
            ) as response:
                assert isinstance(response, _TimedResponse)
                request.meta["sent_at"] = response.sent_at
                if response.peer and not proxy:
                    request.meta["ip_address"] = response.peer[0]
                body = await self._body(response, request.meta)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise self._failure(error) from None
        return Response(url, response.status, response.raw_headers, body, request=request)

    async def close(self) -> None:
        for session in self._sessions:
            await session.close()

    @cached_property
    def _direct(self) -> aiohttp.ClientSession:
        return self._session(GuardedResolver(self._guard))

    @cached_property
    def _proxied(self) -> aiohttp.ClientSession:
        return self._session(None)  # the only name resolved here is the user's own proxy

    def _session(self, resolver: GuardedResolver | None) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            resolver=resolver, limit=0, ttl_dns_cache=300, keepalive_timeout=_KEEP_ALIVE_SECONDS
        )
        session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=self._timeout),
            response_class=_TimedResponse,
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
        )
        self._sessions.append(session)
        return session

    def _proxy_for(self, url: str) -> str | None:
        proxy = self._proxies.get(url.partition(":")[0])
        if not proxy or (self._bypass and self._bypass(host_of(url))):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    async def _body(self, response: aiohttp.ClientResponse, meta: dict[str, Any]) -> bytes:
        kind = media_type(response.headers.get("Content-Type", "")) or "text/html"
        wanted = response.status < 300 and (kind in HTML_TYPES or not meta.get("pages_only"))
        limit = meta.get("download_maxsize") or self._max_bytes or float("inf")
        declared = response.content_length
        if not wanted:
            if declared is None or declared > _WORTH_DRAINING:
                return b""
            limit = _WORTH_DRAINING
        strict = wanted and not meta.get("truncate")
        too_large = FetchFailed(Outcome.TOO_LARGE, f"a body over {limit} bytes")
        if strict and (declared or 0) > limit:
            raise too_large
        chunks, size = [], 0
        while chunk := await response.content.readany():
            chunks.append(chunk)
            size += len(chunk)
            if size > limit:
                if strict:
                    raise too_large
                return b"".join(chunks)[: int(limit)]
        return b"".join(chunks)

    def _failure(self, error: Exception) -> FetchFailed:
        """Words of our own: the library's can hold a proxy's password."""
        match error:
            case TimeoutError():
                reason = f"no full answer in {self._timeout:g} s"
                return FetchFailed(Outcome.TIMED_OUT, reason, unreachable=True)
            case aiohttp.ClientProxyConnectionError():
                reason = "the proxy cannot be reached"
                return FetchFailed(Outcome.SERVER_ERROR, reason, unreachable=True, retry=True)
            case aiohttp.ClientHttpProxyError():
                reason = f"the proxy answered {error.status}"
                return FetchFailed(Outcome.SERVER_ERROR, reason, unreachable=True)
            case aiohttp.ClientConnectorCertificateError():
                reason = "an untrusted certificate (see DOWNLOAD_VERIFY_CERTIFICATES)"
                return FetchFailed(Outcome.SERVER_ERROR, reason)
            case aiohttp.ClientSSLError():
                return FetchFailed(Outcome.SERVER_ERROR, "TLS failed")
            case aiohttp.ClientConnectorDNSError():
                return FetchFailed(Outcome.DEAD, "the host name was not found", unreachable=True)
            case aiohttp.ClientConnectorError() if error.errno == errno.ECONNREFUSED:
                return FetchFailed(Outcome.DEAD, "the connection was refused", unreachable=True)
            case aiohttp.ClientConnectionError():
                reason = "the connection failed"
                return FetchFailed(Outcome.SERVER_ERROR, reason, unreachable=True, retry=True)
            case aiohttp.ClientPayloadError():
                return FetchFailed(Outcome.SERVER_ERROR, "a broken body", retry=True)
            case ValueError():
                return FetchFailed(Outcome.DEAD, "a URL that cannot be requested")
        return FetchFailed(Outcome.SERVER_ERROR, "a malformed response")


@cache
def _unverified() -> ssl.SSLContext:
    """aiohttp's own has a trust store, so OpenSSL checks every chain and drops the verdict."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["http/1.1"])
    return context


def header_text(response: Response) -> dict[str, str]:
    """A response's headers, with names in lower case."""
    return {
        name.decode("latin-1").lower(): b", ".join(dict.fromkeys(values)).decode(errors="replace")
        for name, values in dict.items(response.headers)
    }
