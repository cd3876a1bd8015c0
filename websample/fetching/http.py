"""The client as sources and spiders see it."""

from websample.fetching.client import Client
from websample.fetching.guard import AddressGuard
from websample.pages.outcome import Outcome
from websample.pages.urls import canonical, hostname_of
from websample.sources.base import Download


class CountedHttp:
    """Implements `Http`, counting its requests under `purpose`."""

    def __init__(self, client: Client, guard: AddressGuard, purpose: str) -> None:
        self._client, self._guard, self._purpose = client, guard, purpose

    async def get(self, url: str, *, max_bytes: int | None = None, api: bool = False) -> Download:
        address = canonical(url)
        if address is None:
            return Download(url, Outcome.DEAD, None, {}, b"")
        if api:
            self._guard.names.add(hostname_of(address))
        return await self._client.get(
            address, self._purpose, max_bytes=max_bytes, obey_robots=not api
        )

    async def sitemaps(self, url: str) -> list[str]:
        named = (await self._client.rules(url)).sitemaps()
        return [address for sitemap in named if (address := canonical(sitemap, url))]
