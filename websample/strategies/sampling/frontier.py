"""Sampling from the URLs known so far, while exploring to make more of them known."""

import heapq
from array import array
from collections.abc import Iterable
from random import Random

import numpy as np

from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Record
from websample.strategies.known import KnownWeb
from websample.strategies.sampling.explorer import Explorer
from websample.strategies.sampling.shapes import shape_of

GOLDEN_RATIO = (5**0.5 - 1) / 2
EXPLORING_SHARE = 0.7
PROBING_SHARE = 0.05
LOWEST_RATE = 0.2
YIELD_MEMORY = 0.98


class Frontier:
    """Each known URL holds a lottery ticket for good, and a draw takes the lowest one.

    So a URL found late has the same chance as one found early. Tickets step by the golden ratio,
    which spreads the draws evenly over each page's links and each part of a frame.
    """

    def __init__(self, web: KnownWeb, random: Random) -> None:
        self.web = web
        self.waiting: dict[int, float] = {}  # by URL not yet asked for, its ticket
        self.explorer = Explorer(random)
        self._lottery: list[tuple[float, int]] = []
        self._ticket = random.random()
        self._sections: dict[str, int] = {}
        self._tallies: dict[str, list[int]] = {}  # by kind or section: answers, and pages
        # In the order found. Times count draws.
        self._found: dict[int, int] = {}
        self._rates, self._section_ids = array("f"), array("i")
        self._framed = array("i")
        self._draws, self._tickets = array("i"), array("d")
        self._explored: dict[int, int] = {}
        self._aliases: dict[int, int] = {}  # by a redirect's new target, the redirect
        self._targets: list[int] = []
        self._explorer_yield, self._draw_yield = 1.0, 0.0

    def add(self, pages: Iterable[int]) -> int:
        """Take in URLs, and return how many were new."""
        found = self._found
        new = [page for page in pages if page not in found]
        for page in new:
            section, folder, kind = shape_of(self.web.urls[page])
            # Drawing less from URLs that are seldom pages (PDFs, aliases) saves fetches.
            rate = max(LOWEST_RATE, min(self._page_share(section), self._page_share(kind)) ** 0.5)
            found[page] = len(self._draws)
            self._rates.append(rate)
            self._section_ids.append(self._sections.setdefault(section, len(self._sections)))
            if self.web.asked(page) or page in self._aliases:
                self._explored[page] = len(self._draws)
                continue
            self._ticket = (self._ticket + GOLDEN_RATIO) % 1
            self.waiting[page] = ticket = self._ticket / rate
            heapq.heappush(self._lottery, (ticket, page))
            self.explorer.add(page, (folder, kind))
        return len(new)

    def add_frame(self, pages: Iterable[int]) -> None:
        ordered = sorted(set(pages), key=self.web.urls.__getitem__)
        self._framed.extend(ordered)
        self.add(ordered)

    def hear(self, answer: Answer, listed: list[int]) -> None:
        page = answer.page
        section, _, kind = shape_of(self.web.urls[page])
        for key in section, kind:
            tally = self._tallies.setdefault(key, [0, 0])
            tally[0] += 1
            tally[1] += answer.outcome is Outcome.FETCHED or self._leads_somewhere_new(answer)
        if self._leads_somewhere_new(answer):
            target = answer.followable[0]
            self._aliases[target] = self._aliases.get(page, page)
            self._targets.append(target)
            self.add(other for other in listed if other != target)
            return
        if answer.outcome is Outcome.REDIRECTED:
            listed = [other for other in listed if other not in answer.followable]
        revealed = self.add(listed)
        page = self._aliases.get(page, page)
        self.explorer.hear(page, revealed)
        if page in self._explored:
            self._explorer_yield += (1 - YIELD_MEMORY) * (revealed - self._explorer_yield)
        else:
            self._draw_yield += (1 - YIELD_MEMORY) * (revealed - self._draw_yield)

    def next_page(self) -> int | None:
        while self._targets:
            if not self.web.asked(target := self._targets.pop()):
                return target
        if not self.waiting:
            return None
        page = self.explorer.next_page(self.waiting) if self._should_explore() else None
        if page is None:
            while (page := heapq.heappop(self._lottery)[1]) not in self.waiting:
                pass
            self._draws.append(page)
            self._tickets.append(self.waiting[page])
        else:
            self._explored[page] = len(self._draws)
        del self.waiting[page]
        self.explorer.asked(page)
        return page

    def record(self) -> Record:
        return {
            "found": np.array(list(self._found), np.int32),
            "found_at": np.array(list(self._found.values()), np.int32),
            "rate": np.array(self._rates),
            "section": np.array(self._section_ids),
            "framed": np.array(self._framed),
            "draws": np.array(self._draws),
            "tickets": np.array(self._tickets),
            "explored": np.array(list(self._explored.items()), np.int32).reshape(-1, 2),
            "aliases": np.array(list(self._aliases.items()), np.int32).reshape(-1, 2),
        }

    def _should_explore(self) -> bool:
        pays = self._explorer_yield > 1.5 * self._draw_yield + 0.1
        share = EXPLORING_SHARE if pays else PROBING_SHARE
        return len(self._explored) < share * (len(self._explored) + len(self._draws))

    def _leads_somewhere_new(self, answer: Answer) -> bool:
        if answer.outcome is not Outcome.REDIRECTED or not answer.followable:
            return False
        target = answer.followable[0]
        return not (target in self._found or target in self._aliases or self.web.asked(target))

    def _page_share(self, key: str) -> float:
        answers, pages = self._tallies.get(key, (0, 0))
        return (pages + 3) / (answers + 3)
