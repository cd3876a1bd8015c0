"""Frames that list their pages: a site's sitemaps, or the user's file."""

import asyncio
import heapq
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import islice

from websample.errors import UserError
from websample.files.lists import read_urls
from websample.files.text import open_bytes
from websample.pages.outcome import Outcome
from websample.pages.urls import canonical, origin_of
from websample.sources.base import FrameSource, Http
from websample.sources.sitemap import MAX_BYTES, Sitemap, parse_sitemap
from websample.strategies.planner import Frame

MAX_SITES = 50
MAX_REQUESTS = 200
MAX_URLS = 500_000
MAX_URLS_READ = 2_000_000
USUAL_PATHS = ("/sitemap.xml", "/sitemap_index.xml")
_PERHAPS_THERE = (Outcome.TOO_LARGE, Outcome.TIMED_OUT, Outcome.THROTTLED)


class FileFrame(FrameSource):
    """A list or table of URLs, or a saved sitemap."""

    def __init__(self, path: str) -> None:
        with open_bytes(path) as stream:
            is_xml = stream.peek(64).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
            sitemap = parse_sitemap(stream.read(MAX_BYTES + 1)) if is_xml else None
        if sitemap is None:
            self._frame = Frame(read_urls(path))
        elif sitemap.index:
            raise UserError(f"{path} is an index of other sitemaps. Give its URL as the frame")
        elif sitemap.cut_off:
            raise UserError(f"{path} is not well-formed XML, or is over 50 MB. Get a whole copy")
        else:
            self._frame = Frame(_canonical_urls(sitemap.urls, None))

    async def frame(self, sites: Sequence[str], draws: int, http: Http) -> Frame:
        return self._frame


class SitemapFrame(FrameSource):
    """The sitemap at `url`, or else those that the sites name in robots.txt or keep where usual."""

    def __init__(self, url: str | None = None) -> None:
        self._named = read_urls(url) if url else []

    async def frame(self, sites: Sequence[str], draws: int, http: Http) -> Frame:
        search = _Search(http)
        for url in self._named:
            if not await search.read(url):
                raise UserError(f"frame={url} gave no sitemap. Check that it opens in a browser")
        seeds = {} if self._named else {origin_of(site): site for site in sites}
        search.cut_off |= len(seeds) > MAX_SITES
        for origin, seed in islice(seeds.items(), MAX_SITES):
            await search.find(origin, seed)
        await search.read_listed()
        cut_off = search.cut_off or len(search.pages) > MAX_URLS
        return Frame(await asyncio.to_thread(_at_most, search.pages, MAX_URLS), cut_off=cut_off)


class _Search:
    def __init__(self, http: Http) -> None:
        self.pages: dict[str, None] = {}
        self.cut_off = False
        self._http = http
        self._requests = self._urls_read = 0
        self._was_sitemap: dict[str, bool] = {}
        self._listed: set[str] = set()  # named by robots.txt or an index, and not yet read

    async def find(self, origin: str, seed: str) -> None:
        if self._spent():
            return
        named = _canonical_urls(await self._http.sitemaps(f"{origin}/"), origin)
        self._listed.update(named)
        if len(named) > 1 or (named and await self.read(named[0])):
            return
        self._listed.difference_update(named)  # robots.txt often names one that has moved
        folder = seed.partition("?")[0].rpartition("/")[0]  # a project's or a manual's own
        for guess in [*(origin + path for path in USUAL_PATHS), folder + USUAL_PATHS[0]]:
            if await self.read(guess):
                return

    async def read_listed(self) -> None:
        """In scrambled order: a site's first sitemaps are often its oldest, or one section."""
        while self._listed and not self._spent():
            url = await asyncio.to_thread(min, self._listed, key=_scrambled)
            self._listed.remove(url)
            if not await self.read(url):
                self.cut_off = True

    async def read(self, url: str) -> bool:
        """Whether there is a sitemap at `url`."""
        if url not in self._was_sitemap and not self._spent():
            self._requests += 1
            download = await self._http.get(url, max_bytes=MAX_BYTES)
            self.cut_off |= download.outcome in _PERHAPS_THERE
            sitemap = None
            if download.outcome is Outcome.FETCHED:
                sitemap = await asyncio.to_thread(parse_sitemap, download.body)
            if sitemap and download.url not in self._was_sitemap:
                await asyncio.to_thread(self._take, sitemap, download.url)
            self._was_sitemap[url] = self._was_sitemap[download.url] = sitemap is not None
        return self._was_sitemap.get(url, False)

    def _take(self, sitemap: Sitemap, base: str) -> None:
        urls = _canonical_urls(sitemap.urls, base)
        self._urls_read += len(urls)
        self.cut_off |= sitemap.cut_off
        if sitemap.index:
            unread = self._listed.union(urls) - self._was_sitemap.keys() - {base}
            self.cut_off |= len(unread) > MAX_REQUESTS
            self._listed = set(_at_most(unread, MAX_REQUESTS))
        else:
            self.pages.update(dict.fromkeys(urls))

    def _spent(self) -> bool:
        """Asked only when there is more to read, so a yes means that the frame is cut off."""
        spent = self._requests >= MAX_REQUESTS or self._urls_read >= MAX_URLS_READ
        self.cut_off |= spent
        return spent


def _canonical_urls(urls: Iterable[str], base: str | None) -> list[str]:
    return list(filter(None, dict.fromkeys(canonical(url, base) for url in urls)))


def _scrambled(url: str) -> bytes:
    return blake2b(url.encode(), digest_size=8).digest()


def _at_most(urls: Iterable[str], count: int) -> list[str]:
    """All of `urls`, or a uniform sample that is the same on every machine."""
    listed = list(urls)
    return listed if len(listed) <= count else heapq.nsmallest(count, listed, key=_scrambled)
