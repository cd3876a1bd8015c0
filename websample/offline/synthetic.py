"""A seeded web of many hosts whose topics, size and links are known exactly."""

from collections.abc import Callable
from random import Random
from typing import Any, Literal

import numpy as np

from websample.errors import UserError
from websample.offline.graph import GraphWeb
from websample.offline.layout import Layout, Role
from websample.offline.prose import NOUNS, PLAIN_ANCHORS, PLAIN_NOUNS, TOPICS, noun, paragraph
from websample.offline.web import NOT_FOUND, OfflineWeb, Response, redirect
from websample.pages.outcome import OUTCOME_CODES, Outcome
from websample.pages.urls import host_of

MIN_PAGES, MAX_PAGES = 20, 5_000_000
_MALFORMED = ["http://[bad", "http://", "javascript:void(0)", "mailto:nobody", "http://a b.test/"]
_PDF = Response(200, b"%PDF-1.4\n%%EOF\n", "application/pdf")
_IMAGE = Response(200, b'<svg xmlns="http://www.w3.org/2000/svg"/>', "image/svg+xml")
_PRIVATE = Response(200, b"<!doctype html><title>Private</title><p>robots.txt bars this page.")
_OTHER_PATHS = {
    OUTCOME_CODES[Outcome.NOT_HTML]: "files/{}.pdf",
    OUTCOME_CODES[Outcome.BLOCKED_BY_ROBOTS]: "private/{}",
    OUTCOME_CODES[Outcome.REDIRECTED]: "go/{}",
}
_SITEMAP_URLS = 50_000  # the protocol's limit


class SyntheticWeb(GraphWeb, OfflineWeb):
    """`pages` live HTML pages, rendered on demand, with dead links, PDFs and redirects besides.

    `redirects` is the share of links that go through one. `clues` is the chance that a link's
    anchor tells its target's topic, and, independently, that the words before it do.
    """

    def __init__(
        self,
        pages: int = 20_000,
        seed: int = 0,
        *,
        shape: Literal["web", "site"] = "web",
        redirects: float = 0.03,
        farms: int = 5,
        clues: float = 0.5,
    ) -> None:
        if not MIN_PAGES <= pages <= MAX_PAGES:
            raise UserError(f"a synthetic web has {MIN_PAGES} to {MAX_PAGES:,} pages, not {pages}")
        if not 0 <= redirects <= 1:
            raise UserError(f"redirects is a share of links: give 0 to 1, not {redirects}")
        if seed < 0:
            raise UserError(f"a random seed is 0 or more, not {seed}")
        self.seed, self.clues = seed, clues
        self.layout = layout = self._layout_type()(
            pages, seed, one_site=shape == "site", farms=farms, redirects=redirects
        )
        self._leaves: list[int] = layout.topic[layout.owner].tolist()
        self._telling = [self._chance(host, "urls") < 0.6 for host in range(len(layout.sizes))]
        self.hosts = ["www.site.test"] if shape == "site" else self._name_hosts()
        self._host_ids = {name: host for host, name in enumerate(self.hosts)}
        labels = np.where(np.arange(len(layout.owner)) < pages, self._leaves, -1)
        super().__init__(self._name_urls(), layout.outcomes, TOPICS, labels, layout.links)
        largest = np.argsort(-layout.sizes[: len(self.hosts) - layout.farms], kind="stable")
        self.seeds = [self.urls[home] for home in layout.homes[largest[:4]]]

    def _layout_type(self) -> Callable[..., Layout]:
        return Layout

    def _chance(self, number: int, purpose: str) -> float:
        return Random(f"{self.seed} {purpose} {number}").random()

    def _keyword(self, page: int, which: int = 0) -> str:
        nouns = NOUNS[self._leaves[page]]
        return nouns[(page * 2654435761 >> 8 + 8 * which) % len(nouns)]

    def _name_hosts(self) -> list[str]:
        return [
            f"{self._keyword(home) if self._telling[host] else 'site'}{host}.test"
            for host, home in enumerate(self.layout.homes.tolist())
        ]

    def _name_urls(self) -> list[str]:
        """Dead URLs look like live ones. On some hosts, no URL tells anything."""
        layout, urls = self.layout, []
        hosts, sections = layout.host[layout.owner].tolist(), layout.section[layout.owner].tolist()
        for page, outcome in enumerate(layout.outcomes.tolist()):
            host, section = hosts[page], sections[page]
            if outcome in _OTHER_PATHS:
                path = _OTHER_PATHS[outcome].format(page)
            elif self._telling[host]:
                path = f"{self._keyword(section)}/{self._keyword(page)}-{page}.html"
            else:
                path = f"s{section}/{page}.html"
            urls.append(f"http://{self.hosts[host]}/{path}")
        for host, home in zip(self.hosts, layout.homes.tolist(), strict=True):
            urls[home] = f"http://{host}/"
        return urls

    def respond(self, url: str) -> Response:
        page = self.ids.get(url)
        if page is None:
            return self._site_file(url)
        match self.outcome(page):
            case Outcome.FETCHED:
                return Response(200, self.html(url).encode())
            case Outcome.REDIRECTED:
                return redirect(self.urls[self.links[page][0]])
            case Outcome.NOT_HTML:
                return _PDF
            case Outcome.BLOCKED_BY_ROBOTS:
                return _PRIVATE
        return NOT_FOUND

    def _site_file(self, url: str) -> Response:
        name = host_of(url)
        host, path = self._host_ids.get(name), url.removeprefix(f"http://{name}")
        if host is not None and path == "/picture.svg":
            return _IMAGE
        if host is None or not self.layout.has_robots[host]:
            return NOT_FOUND
        if path == "/robots.txt":
            rules = f"User-agent: *\nDisallow: /private/\nSitemap: http://{name}/sitemap.xml\n"
            return Response(200, rules.encode(), "text/plain")
        if path == "/sitemap.xml":
            entries = "".join(f"<url><loc>{url}</loc></url>\n" for url in self.sitemap(name))
            xml = (
                f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>'
            )
            return Response(200, xml.encode(), "application/xml")
        return NOT_FOUND

    def sitemap(self, host: str) -> list[str]:
        """What a host's sitemap lists, if it has one: 80% of its pages and of its dead URLs."""
        layout, number = self.layout, self._host_ids[host]
        listable = self.live | (self.outcomes == OUTCOME_CODES[Outcome.DEAD])
        pages = np.flatnonzero(listable & (layout.host[layout.owner] == number))
        listed = pages[np.random.default_rng([self.seed, number]).random(len(pages)) < 0.8]
        return [self.urls[page] for page in listed[: _SITEMAP_URLS * layout.has_robots[number]]]

    def title(self, page: int) -> str:
        return f"{self._keyword(page).capitalize()} and {self._keyword(page, 1)}"

    def lacks_alt_text(self, url: str) -> bool:
        """Whether a page has an image without alt text. Hosts differ in how careless they are."""
        page = self.ids[url]
        return self._chance(page, "alt") < 0.6 * self._chance(self.layout.host[page], "care")

    def fields(self, url: str) -> dict[str, Any]:
        return {**super().fields(url), "title": self.title(self.ids[url])}

    def html(self, url: str) -> str:
        """A live page. Its links are those of `reply(url)`, in the same order."""
        page = self.ids[url]
        random, topic = Random(self.seed << 32 | page), self._leaves[page]
        origin, title = f"http://{host_of(url)}/", self.title(page)
        parts: list[list[str]] = [[] for _ in Role]
        roles = self.layout.roles[self.links.starts[page] : self.links.starts[page + 1]].tolist()
        for target, role in zip(self.links[page], roles, strict=True):
            href = self.urls[target].replace(origin, "/")
            parts[role].append(self._link(random, page, target, href, role))
        menu, breadcrumbs, children, mentions = ("\n".join(part) for part in parts)
        alt = "" if self.lacks_alt_text(url) else f' alt="{self._keyword(page)}"'
        broken = f'<a href="{random.choice(_MALFORMED)}">Share</a>' * (random.random() < 0.05)
        return (
            f'<!doctype html>\n<html lang="en"><head><title>{title}</title></head><body>\n'
            f'<nav>{menu}</nav>\n<nav aria-label="Breadcrumbs">{breadcrumbs}</nav>\n'
            f'<main><h1>{title}</h1>\n<img src="/picture.svg"{alt}>\n'
            f"<p>{paragraph(random, topic, random.randint(3, 7))}</p>\n<ul>{children}</ul>\n"
            f"<p>{paragraph(random, topic, random.randint(3, 7))}</p>\n{mentions}"
            f"{self._remarks(page)}</main>\n"
            f"<footer>{broken} A synthetic page.</footer></body></html>\n"
        )

    def _remarks(self, page: int) -> str:
        return ""

    def _link(self, random: Random, page: int, target: int, href: str, role: int) -> str:
        named = self.layout.owner[target].item()
        telling = random.random() < self.clues
        anchor = self.title(named) if telling else random.choice(PLAIN_ANCHORS)
        link = f'<a href="{href}">{anchor}</a>'
        if role < Role.CHILD:
            return link
        if random.random() < self.clues:
            first, second = noun(random, self._leaves[named]), noun(random, self._leaves[named])
        else:
            first, second = random.choice(PLAIN_NOUNS), noun(random, self._leaves[page])
        if role == Role.CHILD:
            return f"<li>{link}, on the {first} and the {second}</li>"
        return f"<p>For the {first} and the {second}, see {link}.</p>"
