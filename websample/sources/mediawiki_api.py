"""Talking to a MediaWiki by the etiquette of its Action API."""

import asyncio
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote, urlencode

import orjson

from websample.errors import UserError
from websample.pages.outcome import Outcome
from websample.pages.urls import canonical, host_of, origin_of, typed_url
from websample.sources.base import Http

MAX_LAG = 5  # seconds that the wiki's replicas may be behind before it turns us away
TRIES = 4
MAX_WAIT = 60


@dataclass(frozen=True)
class Site:
    """What turns titles into URLs and back."""

    api: str
    before_title: str  # the canonical URL of an article, up to its title
    articles: int

    def url_of(self, title: str) -> str | None:
        return canonical(self.before_title + quote(title.replace(" ", "_"), safe=";@$!*(),/~:"))

    def title_of(self, url: str) -> str | None:
        """None for a page of another site, and for a view such as an article's history."""
        start, rest = self.before_title.partition("://")[2], url.partition("://")[2]
        title = rest.removeprefix(start)
        if not rest.startswith(start) or ("&" if "?" in start else "?") in title:
            return None
        return unquote(title).replace("_", " ") or None


class WikiApi:
    """One request at a time. `address` is the URL of api.php, or any URL of the wiki."""

    def __init__(self, address: str) -> None:
        url = typed_url(address)
        if not url:
            raise UserError("name the wiki after the colon, as in mediawiki:en.wikipedia.org")
        script = url.partition("?")[0]
        usual = [origin_of(url) + path for path in ("/w/api.php", "/api.php")]
        beside = script.rpartition("/")[0] + "/api.php"
        self._guesses = [script] if script == beside else list(dict.fromkeys([*usual, beside]))
        self._site: Site | None = None
        self._finding, self._turn = asyncio.Lock(), asyncio.Lock()

    async def site(self, http: Http) -> Site:
        async with self._finding:
            while self._site is None and self._guesses:
                self._site = await self._site_at(self._guesses.pop(0), http)
        if self._site is None:
            raise UserError(
                "the wiki's API did not answer. After mediawiki:, give the URL of api.php "
                "that the wiki's page Special:Version shows"
            )
        return self._site

    async def query(self, http: Http, **parameters: str | int) -> dict[str, Any] | None:
        """The answer, or None if the wiki would not give one."""
        return await self._ask((await self.site(http)).api, http, parameters)

    async def _site_at(self, api: str, http: Http) -> Site | None:
        answer = await self._ask(api, http, {"meta": "siteinfo", "siprop": "general|statistics"})
        general = answer["query"].get("general", {}) if answer else {}
        if not answer or "articlepath" not in general:
            return None
        server = canonical(general.get("server", ""), api) or api  # it may lack a scheme
        if host_of(server) == host_of(api):
            server = api
        before_title = origin_of(server) + general["articlepath"].partition("$1")[0]
        return Site(api, before_title, answer["query"].get("statistics", {}).get("articles", 0))

    async def _ask(
        self, api: str, http: Http, parameters: dict[str, str | int]
    ) -> dict[str, Any] | None:
        common = {"action": "query", "format": "json", "maxlag": MAX_LAG, "continue": ""}
        url = f"{api}?{urlencode(common | parameters)}"
        async with self._turn:
            for _ in range(TRIES):
                download = await http.get(url, api=True)
                try:
                    answer = orjson.loads(download.body)
                    if download.outcome is Outcome.FETCHED and "query" in answer:
                        return dict(answer)
                    if answer["error"]["code"] not in ("maxlag", "ratelimited"):
                        return None
                except (orjson.JSONDecodeError, KeyError, TypeError):
                    return None
                wait = download.headers.get("retry-after", "")
                await asyncio.sleep(min(int(wait), MAX_WAIT) if wait.isdecimal() else MAX_LAG)
        return None
