"""Backlinks and random articles from a MediaWiki."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any

from websample.sources.base import BacklinkSource, FrameSource, Http
from websample.sources.cache import AnswerCache
from websample.sources.mediawiki_api import Site, WikiApi
from websample.strategies.planner import Frame

BACKLINK_REQUESTS = 2  # for one page; each gives up to 250 direct links and 250 through redirects
LIST_UP_TO = 10_000  # articles
LIST_REQUESTS = 60


class WikiBacklinks(BacklinkSource):
    """The API lists the oldest pages first, so a list that is cut off leans towards them."""

    def __init__(self, address: str) -> None:
        self._api = WikiApi(address)
        self._cache = AnswerCache()

    async def backlinks(self, url: str, http: Http) -> tuple[Sequence[str], bool]:
        site = await self._api.site(http)
        if not (title := site.title_of(url)):
            return [], False
        key = f"{site.api} backlinks {title}"
        if cached := self._cache.get(key):
            return cached[0], cached[1]
        query = {"list": "backlinks", "bltitle": title, "blredirect": 1, "bllimit": "max"}
        listing = _Listing(self._api, query)
        await listing.read(http, BACKLINK_REQUESTS)
        links = [link for link in _urls(site, _linking_pages(listing.rows)) if link != url]
        if not listing.failed:
            self._cache.put(key, [links, not listing.ended])
        return links, not listing.ended

    def close(self) -> None:
        self._cache.close()


class WikiFrame(FrameSource):
    """All the articles of a small wiki, or random ones of a large wiki."""

    def __init__(self, address: str) -> None:
        self._api = WikiApi(address)
        self._random = _Listing(self._api, {"list": "random", "rnnamespace": 0, "rnlimit": "max"})
        self._drawn: list[str] = []

    async def frame(self, sites: Sequence[str], draws: int, http: Http) -> Frame:
        site = await self._api.site(http)
        if site.articles > LIST_UP_TO:
            return await self._draw(site, draws, http)
        query = {"list": "allpages", "apfilterredir": "nonredirects", "aplimit": "max"}
        listing = _Listing(self._api, query)
        await listing.read(http, LIST_REQUESTS)
        return Frame(_urls(site, listing.rows), cut_off=not listing.ended)

    async def _draw(self, site: Site, draws: int, http: Http) -> Frame:
        """The API walks a shuffled list and so never repeats itself. Draws with replacement would,
        and estimates of size count on it: repeats are put back at the rate that the wiki's own
        count of articles gives."""
        unused = self._random.rows
        for _ in range(LIST_REQUESTS):
            if len(unused) < draws:
                await self._random.read(http, 1)
        urls: list[str] = []
        chance = Random(unused[-1]["title"] if unused else 0)
        while len(urls) < draws and unused:
            if (index := chance.randrange(site.articles)) < len(self._drawn):
                urls.append(self._drawn[index])
            elif url := site.url_of(unused.pop()["title"]):
                self._drawn.append(url)
                urls.append(url)
        return Frame(urls, drawn=True, cut_off=self._random.failed)


class _Listing:
    """The rows of a `list=` query, read as far as wanted."""

    def __init__(self, api: WikiApi, query: dict[str, Any]) -> None:
        self.rows: list[dict[str, Any]] = []
        self.ended = self.failed = False
        self._api, self._query = api, query
        self._continuation: dict[str, str] = {}

    async def read(self, http: Http, requests: int) -> None:
        for _ in range(requests):
            if self.ended or self.failed:
                return
            answer = await self._api.query(http, **self._query | self._continuation)
            if answer is None:
                self.failed = True
                return
            self.rows += answer["query"].get(self._query["list"], ())
            self._continuation = answer.get("continue", {})
            self.ended = not self._continuation


def _linking_pages(rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A redirect is no page: those that link to it stand in its place."""
    for row in rows:
        yield from (page for page in [row, *row.get("redirlinks", ())] if "redirect" not in page)


def _urls(site: Site, rows: Iterable[dict[str, Any]]) -> list[str]:
    return list(filter(None, dict.fromkeys(site.url_of(row["title"]) for row in rows)))
