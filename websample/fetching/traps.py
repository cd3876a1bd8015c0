"""Endless families of URLs, which would take over a budget and an estimate."""

import re
from collections import Counter
from collections.abc import Container
from itertools import combinations

from websample.pages.identity import without_tokens
from websample.pages.urls import host_of

MAX_PATH_DEPTH = 20
_STERILE_PAGES = 8

_MONTH = r"(?:0?[1-9]|1[0-2])"
_DATE = re.compile(
    rf"(?<!\d)(?:[12]\d{{3}}[-/_.]{_MONTH}(?:[-/_.][0-3]?\d)?|[12]\d{{3}}[01]\d[0-3]\d)(?!\d)"
    r"|(?<=[?&])\w*(?:year|month|week|day|date)=[^&]*|(?<=[?&])[ymd]=-?\d+(?=&[ymd]=)(?:&[ymd]=\d+)+"
    r"|(?:(?<=calendar[/?])|(?<=/cal[/?]))[\w=&/-]*\d[\w=&/-]*",
    re.I,
)
# Parameters that name a page, and so never count as filters.
_NAMING = re.compile(r"(?:\w*id|page|paged|pg|p|start|offset|from|skip|lang\w*|hl|locale)=", re.I)


def runs_away(url: str) -> bool:
    """Whether the path is too deep, or repeats itself as a wrong relative link makes it do."""
    if url.count("/") < 5:
        return False
    segments = url.partition("?")[0].split("/")[3:]
    if len(segments) > MAX_PATH_DEPTH:
        return True
    return len(set(segments)) < len(segments) - 1 and any(
        times >= (3 if len(segment) > 2 else 4) and not segment.isdigit()
        for segment, times in Counter(segments).items()
    )


def breaks_paper_rules(url: str) -> bool:
    """Chakrabarti and others (2002), section 2.1, which leaves the two limits open."""
    return "?" in url or "&" in url or "cgi-bin" in url or url.count("/") > 12 or len(url) > 256


class Facets:
    """Filters that combine freely: `?a&b` is a trap once `?a`, `?b` and the bare page are known."""

    def __init__(self) -> None:
        self._known: set[str] = set()

    def combines(self, url: str, known_urls: Container[str]) -> bool:
        page, _, query = url.partition("?")
        parameters = sorted(query.split("&"))
        self._known.add(f"{page}?{'&'.join(parameters)}")

        def known_without(*dropped: str) -> bool:
            rest = "&".join(kept for kept in parameters if kept not in dropped)
            return f"{page}?{rest}" in self._known if rest else page in known_urls

        if not 2 <= len(parameters) <= 30:
            return False
        filters = [one for one in parameters if not _NAMING.match(one) and known_without(one)]
        return any(known_without(*pair) for pair in combinations(filters, 2))


class Calendars:
    """Dated URLs of one pattern are a trap once a run of them has led to nothing but more dates.

    Only those first found on a dated page are refused: an index or sitemap vouches for its own.
    """

    def __init__(self) -> None:
        self._fruitless: dict[str, int] = {}  # by pattern, its latest pages that led nowhere new
        self._chained: dict[str, str] = {}  # by URL, its pattern

    def learn(self, url: str, found: list[str]) -> None:
        """Take in a fetched page and the admitted URLs that it was first to link to."""
        own = _pattern(url)
        if own is None:
            return
        fruitful = False
        for link in found:
            pattern = _pattern(link)
            if pattern:
                self._chained[link] = pattern
            fruitful |= pattern is None or (pattern != own and not self._sterile(pattern))
        if not self._sterile(own):
            self._fruitless[own] = 0 if fruitful else self._fruitless.get(own, 0) + 1

    def endless(self, url: str) -> bool:
        return url in self._chained and self._sterile(self._chained[url])

    def _sterile(self, pattern: str) -> bool:
        return self._fruitless.get(pattern, 0) >= _STERILE_PAGES


def _pattern(url: str) -> str | None:
    start = url.index("/", 8)
    pattern, dates = _DATE.subn(lambda date: re.sub(r"-?\d+", "0", date[0]), url[start:])
    return url[:start] + pattern if dates else None


class Sessions:
    """Session ids under unknown names, learned from pages that turned out to be copies."""

    def __init__(self) -> None:
        self._copies: dict[str, int] = {}  # by host
        self._asked: set[str] = set()

    def learn(self, url: str, original: str) -> None:
        if without_tokens(url) == without_tokens(original):
            self._copies[host_of(url)] = self._copies.get(host_of(url), 0) + 1

    def fetched(self, url: str) -> None:
        if (masked := without_tokens(url)) != url:
            self._asked.add(masked)

    def repeats(self, url: str) -> bool:
        return self._copies.get(host_of(url), 0) >= 3 and without_tokens(url) in self._asked
