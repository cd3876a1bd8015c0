"""Offline sites with sitemaps, a wiki that follows the Action API's manual, and a plain client."""

import json
from html import escape
from random import Random
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from protego import Protego

from websample.offline.web import NOT_FOUND, OfflineWeb, Response
from websample.pages.reading import status_outcome
from websample.sources.base import Download

SITE = "http://site.test"
WIKI = "http://wiki.test"


class DirectHttp:
    """Asks an offline web without a socket."""

    def __init__(self, web):
        self.web, self.asked = web, []

    async def get(self, url, *, max_bytes=None, api=False):
        self.asked.append(url)
        got = self.web.respond(url)
        headers = {name.lower(): value for name, value in got.headers.items()}
        return Download(url, status_outcome(got.status), got.status, headers, got.body)

    async def sitemaps(self, url):
        return list(Protego.parse(self.web.respond(f"{url}robots.txt").body.decode()).sitemaps)


class Site(OfflineWeb):
    """`files` by path. Any path under /p is a page without links."""

    def __init__(self, files):
        self.files, self.seeds = files, [f"{SITE}/p"]

    def respond(self, url):
        path = url.removeprefix(SITE)
        if body := self.files.get(path):
            return Response(200, body if isinstance(body, bytes) else body.encode(), "text/plain")
        return html(path, []) if path.startswith("/p") else NOT_FOUND


def html(title, hrefs):
    links = "".join(f'<a href="{escape(href)}">link</a>' for href in hrefs)
    return Response(200, f"<title>{escape(title)}</title><p>On {escape(title)}{links}".encode())


def sitemap(urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{escape(url)}</loc></{entry}>" for url in urls)
    start = f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{start}{entries}</{root}>'


def index(urls):
    return sitemap(urls, "sitemapindex", "sitemap")


class Wiki(OfflineWeb):
    """`links` and `redirects` are by title. The first `lagged` API requests are turned away."""

    def __init__(self, links, redirects=None, article_path="/wiki/$1", lagged=0):
        self.links, self.redirects = links, redirects or {}
        self.article_path, self.lagged = article_path, lagged
        self.seeds = [self.url(next(iter(links)))]
        self.shuffled = Random(0).sample(list(links), len(links))

    def url(self, title):
        name = quote(title.replace(" ", "_"), safe=";@$!*(),/~:'")
        return WIKI + self.article_path.replace("$1", name)

    def respond(self, url):
        parts = urlsplit(url)
        if parts.path == "/robots.txt":
            return Response(200, b"User-agent: *\nDisallow: /w/\n", "text/plain")
        if parts.path == "/w/api.php":
            return self._api(dict(parse_qsl(parts.query, keep_blank_values=True)))
        title = unquote(url.removeprefix(self.url(""))).replace("_", " ")
        return html(title, map(self.url, self.links[title])) if title in self.links else NOT_FOUND

    def _api(self, query):
        assert (query["action"], query["format"], query["maxlag"]) == ("query", "json", "5")
        if self.lagged:
            self.lagged -= 1
            answer = {"error": {"code": "maxlag", "info": "Waiting for a database server"}}
        elif query.get("meta") == "siteinfo":
            general = {"server": "//wiki.test", "articlepath": self.article_path}
            answer = {"query": {"general": general, "statistics": {"articles": len(self.links)}}}
        else:
            answer = self._list(query)
        return Response(200, json.dumps(answer).encode(), "application/json", {"Retry-After": "0"})

    def _list(self, query):
        name = query["list"]
        prefix = {"backlinks": "bl", "allpages": "ap", "random": "rn"}[name]
        most = 250 if "blredirect" in query else 500
        limit = most if query.get(f"{prefix}limit") == "max" else 10
        if name == "backlinks":
            rows = self._linking_to(query["bltitle"])
            for title in (t for t, to in self.redirects.items() if to == query["bltitle"]):
                through = {"redirlinks": self._linking_to(title)} if "blredirect" in query else {}
                rows.append({"ns": 0, "title": title, "redirect": "", **through})
        else:
            titles = self.shuffled if name == "random" else sorted(self.links)
            rows = [{"ns": 0, "title": title} for title in titles]
        start = int(query.get(f"{prefix}continue", 0))
        answer = {"batchcomplete": "", "query": {name: rows[start : start + limit]}}
        if start + limit < len(rows):
            answer["continue"] = {f"{prefix}continue": str(start + limit), "continue": "-||"}
        return answer

    def _linking_to(self, target):
        return [{"ns": 0, "title": title} for title, to in self.links.items() if target in to]
