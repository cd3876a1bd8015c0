"""Keeps a crawl away from its user's own machine and network."""

import socket
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp import DefaultResolver
from aiohttp.abc import AbstractResolver, ResolveResult

from websample.fetching.failures import FetchFailed
from websample.pages.outcome import Outcome

_CARRY_IPV4 = [ip_network(prefix) for prefix in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]
_GLOBAL_UNICAST = ip_network("2000::/3")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in prefix for prefix in _CARRY_IPV4):
            return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
        if address.sixtofour:
            return is_public(address.sixtofour)
        return address in _GLOBAL_UNICAST and address.is_global
    return address.is_global and not address.is_multicast


class AddressGuard:
    """`allowed` holds host names, addresses and networks such as `10.0.0.0/8`."""

    def __init__(self, allowed: Iterable[str]) -> None:
        self.names: set[str] = set()
        self._networks = []
        for entry in allowed:
            try:
                self._networks.append(ip_network(entry.strip(), strict=False))
            except ValueError:
                self.names.add(entry.strip().lower())

    def permits(self, hostname: str, resolved: str | None = None) -> bool:
        """Judge a URL's host as it is written, or with the address that DNS gave for it."""
        if hostname in self.names:
            return True
        address = _address(resolved or hostname)
        if address is None:
            return True
        return is_public(address) or any(address in network for network in self._networks)


@lru_cache(maxsize=4096)
def _address(host: str) -> IPv4Address | IPv6Address | None:
    # A proxy would resolve `localhost` out of the guard's sight.
    if host == "localhost" or host.endswith(".localhost"):
        return IPv4Address("127.0.0.1")
    try:
        return ip_address(host)
    except ValueError:
        return None


def refusal() -> FetchFailed:
    return FetchFailed(
        Outcome.GUARDED_ADDRESS, "a private address that WEBSAMPLE_ALLOW_ADDRESSES does not allow"
    )


class GuardedResolver(AbstractResolver):
    """Filters the very addresses that are connected to, so DNS cannot change after the check."""

    def __init__(self, guard: AddressGuard, resolver: AbstractResolver | None = None) -> None:
        self._guard = guard
        self._resolver = resolver or DefaultResolver()

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answers = await self._resolver.resolve(host, port, family)
        permitted = [answer for answer in answers if self._guard.permits(host, answer["host"])]
        if not permitted:
            raise refusal()
        return permitted

    async def close(self) -> None:
        await self._resolver.close()
