"""Sampling from the URLs known so far, while exploring to make more of them known."""

import heapq
from array import array
from collections import defaultdict
from collections.abc import Iterable
from random import Random

import numpy as np

from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Record
from websample.strategies.known import KnownWeb
from websample.strategies.sampling.explorer import Explorer, Tally
from websample.strategies.sampling.shapes import Shape, shape_of

GOLDEN_RATIO = (5**0.5 - 1) / 2
EXPLORING_SHARE = 0.6  # at most
LEAST_GAIN = 0.03  # that exploring must promise
DRAW_GAIN_COUNTS = 0.15  # for this much against a folder's promise
LOWEST_RATE = 0.2


class Frontier:
    """Each known URL holds a lottery ticket for good, and a draw takes the lowest one.

    So a URL found late has the same chance as one found early. Tickets step by the golden ratio,
    which spreads the draws evenly over each page's links and each part of a frame.
    """

    def __init__(self, web: KnownWeb, random: Random) -> None:
        self.web = web
        self._random = random
        self._waiting: set[int] = set()
        self._lottery: list[tuple[float, int]] = []
        self._ticket = random.random()
        self._explorer = Explorer()
        self._draw_gain = 0.0
        self._page_shares: defaultdict[str, Tally] = defaultdict(Tally)  # by kind or section
        self._sections: dict[str, int] = {}
        self._folders: dict[str, int] = {}
        self._targets: list[int] = []
        # The record. Times count draws.
        self._found_at: dict[int, int] = {}
        self._rates = array("f")  # in the order found, as are the next two
        self._section_ids, self._folder_ids = array("i"), array("i")
        self._framed = array("i")
        self._draws, self._tickets = array("i"), array("d")
        self._explored_at: dict[int, int] = {}
        self._aliases: dict[int, int] = {}  # by a page that only a redirect led to, the redirect

    def add(self, pages: Iterable[int], *, framed: bool = False) -> float:
        """Take in URLs, and return the explorer's gain from the new ones."""
        gain = 0.0
        for page in pages:
            if page in self._found_at:
                continue
            shape = shape_of(self.web.urls[page])
            rate = self._rate(shape)
            self._found_at[page] = len(self._draws)
            self._rates.append(rate)
            self._section_ids.append(self._sections.setdefault(shape.section, len(self._sections)))
            self._folder_ids.append(self._folders.setdefault(shape.folder, len(self._folders)))
            if self.web.asked(page) or page in self._aliases:
                self._explored_at[page] = len(self._draws)
                continue
            self._ticket = (self._ticket + GOLDEN_RATIO) % 1
            self._waiting.add(page)
            heapq.heappush(self._lottery, (self._ticket / rate, page))
            gain += self._explorer.add(page, shape, framed, self._random.random())
        return gain

    def add_frame(self, pages: Iterable[int]) -> None:
        ordered = sorted(set(pages), key=self.web.urls.__getitem__)
        self._framed.extend(ordered)
        self.add(ordered, framed=True)

    def hear(self, answer: Answer, listed: list[int]) -> None:
        """A redirect's target, if new, takes the redirect's place in the sample."""
        page = self._aliases.get(answer.page, answer.page)
        targets = answer.followable if answer.outcome is Outcome.REDIRECTED else ()
        gain = self.add(other for other in listed if other not in targets)
        if targets and self._is_new(targets[0]):
            self._aliases[targets[0]] = page
            self._targets.append(targets[0])
            return
        shape = shape_of(self.web.urls[page])
        for key in shape.section, shape.kind:
            self._page_shares[key].add(answer.outcome is Outcome.FETCHED)
        self._explorer.hear(page, gain, bool(answer.followable))
        if page not in self._explored_at:
            self._draw_gain += (gain - self._draw_gain) / min(len(self._draws), 50)

    def next_page(self) -> int | None:
        if self._targets:
            return self._targets.pop()
        if not self._waiting:
            return None
        page, explored = None, len(self._explored_at)
        if explored <= EXPLORING_SHARE * (explored + len(self._draws)):
            page = self._explorer.next_page(
                self._waiting, DRAW_GAIN_COUNTS * self._draw_gain + LEAST_GAIN
            )
        if page is None:
            page = self._draw()
        else:
            self._explored_at[page] = len(self._draws)
        self._waiting.remove(page)
        self._explorer.asked(page)
        return page

    def record(self) -> Record:
        return {
            "found": np.array(list(self._found_at), np.int32),
            "found_at": np.array(list(self._found_at.values()), np.int32),
            "rate": np.array(self._rates),
            "section": np.array(self._section_ids),
            "folder": np.array(self._folder_ids),
            "framed": np.array(self._framed),
            "draws": np.array(self._draws),
            "tickets": np.array(self._tickets),
            "explored": np.array(list(self._explored_at.items()), np.int32).reshape(-1, 2),
            "aliases": np.array(list(self._aliases.items()), np.int32).reshape(-1, 2),
        }

    def _draw(self) -> int:
        while True:
            ticket, page = heapq.heappop(self._lottery)
            if page in self._waiting:
                self._draws.append(page)
                self._tickets.append(ticket)
                return page

    def _is_new(self, page: int) -> bool:
        return not (page in self._found_at or page in self._aliases or self.web.asked(page))

    def _rate(self, shape: Shape) -> float:
        """Drawing less from URLs that are seldom new pages (PDFs, aliases) saves fetches."""
        tallies = self._page_shares[shape.section], self._page_shares[shape.kind]
        share = min(tally.mean(3) for tally in tallies)
        return max(LOWEST_RATE, float(share**0.5))
