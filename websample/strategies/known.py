"""The part of a web that a run knows so far, as compact ids."""

from array import array
from collections.abc import Sequence

from websample.pages.outcome import Outcome
from websample.pages.urls import host_of
from websample.strategies.by_page import Lists
from websample.strategies.url_table import UrlIds, UrlList

MAX_REDIRECTS = 10


class KnownWeb:
    """The planner writes it and strategies read it. Ids count up from 0 in order of discovery."""

    def __init__(self) -> None:
        self.urls = UrlList()
        self.ids = UrlIds(self.urls)
        self.hosts: list[str] = []
        self.host = array("i")  # by page, an index into `hosts`
        self.seeds: list[int] = []
        self.barred: dict[int, Outcome] = {}  # out of scope, or traps
        self.in_flight: set[int] = set()
        self.host_load: list[int] = []  # by host, the pages in flight
        self.outcomes: dict[int, Outcome] = {}  # in the order heard
        self.links = Lists()  # the followable links of fetched pages
        self.redirects: dict[int, int] = {}
        self.budget = 0
        self.spent = 0
        self.concurrency = 1  # requests that the fetchers can work on at once
        self.host_concurrency = 1  # more than this on one host would only queue
        self._host_ids: dict[str, int] = {}

    def add(self, url: str) -> int:
        page = self.ids.add(url)
        name = host_of(url)
        host = self._host_ids.setdefault(name, len(self.hosts))
        if host == len(self.hosts):
            self.hosts.append(name)
            self.host_load.append(0)
        self.host.append(host)
        return page

    def asked(self, page: int) -> bool:
        return page in self.outcomes or page in self.in_flight

    def resolve(self, page: int) -> int:
        """Where the redirects heard so far lead. In a loop the result is still `REDIRECTED`."""
        for _ in range(MAX_REDIRECTS):
            if page not in self.redirects:
                break
            page = self.redirects[page]
        return page

    def admitted(self, pages: Sequence[int]) -> list[int]:
        barred = self.barred
        return [page for page in pages if page not in barred]

    @property
    def busy(self) -> bool:
        """Whether one more request would only wait for a fetcher."""
        return len(self.in_flight) >= self.concurrency

    def host_busy(self, page: int) -> bool:
        """Whether a request for this page would only wait for its host."""
        return self.host_load[self.host[page]] >= self.host_concurrency
