"""Sampling from the URLs known so far, while exploring to make more of them known."""

import heapq
from array import array
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

import numpy as np

from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Record
from websample.strategies.by_page import Numbers
from websample.strategies.known import KnownWeb
from websample.strategies.sampling.explorer import Explorer, View
from websample.strategies.sampling.shapes import Shape, shape_of

GOLDEN_RATIO = (5**0.5 - 1) / 2
LOWEST_RATE = 0.2
_FINENESS = 2**52
# While exploring pays and while it does not: its share of a round, and the odds that a pick needs.
EAGER, IDLE = (0.8, 3), (0.4, 6)
# The views take turns. Each pays if exploring gains this many times what draws do, and a little.
# With backlinks, the draws soon list what a modest hub would.
TURNS: list[tuple[View, float]] = [("hubs", 2.3), ("folders", 2.3)]
TURNS_WITH_BACKLINKS: list[tuple[View, float]] = [
    ("hubs", 6),
    ("folders", 1),
    ("folders", 1),
    ("folders", 1),
]
LEAST_GAIN = 0.03
MOST_EXPLORED, LAST_EXPLORED = 0.6, 0.9  # of the budget


@dataclass(slots=True)
class Tally:
    total: float = 0.0
    count: float = 0.0

    def add(self, value: float) -> None:
        self.total += value
        self.count += 1

    def fade(self, kept: float) -> None:
        self.total *= kept
        self.count *= kept

    def mean(self, doubt: float) -> float:
        """As if `doubt` ones had come first."""
        return (self.total + doubt) / (self.count + doubt)


class Frontier:
    """Each known URL holds a lottery ticket for good, and a draw takes the lowest one.

    So a URL found late has the same chance as one found early. Tickets step by the golden ratio,
    which spreads the draws evenly over each page's links and each part of a frame.

    Work goes in rounds, and the explorer picks first. New URLs get their tickets only then, so that
    a hub is counted for itself and is seldom a draw that stands for many.
    """

    def __init__(self, web: KnownWeb, random: Random, *, backlinks: bool) -> None:
        self.web = web
        self._turns = deque(TURNS_WITH_BACKLINKS if backlinks else TURNS)
        self._waiting = 0  # how many known URLs have not been asked for
        self._lottery: list[int] = []  # a ticket and a page in one number, to save memory
        self._ticket = random.random()
        self._explorer = Explorer()
        self._draw_gain, self._explorer_gain = Tally(), Tally()
        self._newcomers: dict[int, float] = {}  # their rates
        self._picks: list[int] = []
        self._picks_owed = 0.0
        self._draws_due = 0
        self._page_shares: defaultdict[str, Tally] = defaultdict(Tally)  # by kind or section
        self._sections: dict[str, int] = {}
        self._folders: dict[str, int] = {}
        self._targets: list[int] = []
        # The record. Times count draws.
        self._found_at = Numbers()
        self._rates = array("f")  # in the order found, as are the next two
        self._section_ids, self._folder_ids = array("i"), array("i")
        self._framed = array("i")
        self._draws, self._tickets = array("i"), array("d")
        self._explored_at: dict[int, int] = {}
        self._aliases: dict[int, int] = {}  # by a page that only a redirect led to, the redirect

    def add(self, pages: Iterable[int], *, framed: bool = False, finder: int = -1) -> float:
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
            self._waiting += 1
            self._newcomers[page] = rate
            gain += self._explorer.add(page, shape, framed, finder)
        return gain

    def add_frame(self, pages: Iterable[int]) -> None:
        ordered = sorted(set(pages), key=self.web.urls.__getitem__)
        self._framed.extend(ordered)
        self.add(ordered, framed=True)

    def hear(self, answer: Answer, listed: list[int]) -> None:
        """A redirect's target, if new, takes the redirect's place in the sample."""
        page = self._aliases.get(answer.page, answer.page)
        targets = answer.followable if answer.outcome is Outcome.REDIRECTED else ()
        gain = self.add((other for other in listed if other not in targets), finder=page)
        if targets and self._is_new(targets[0]):
            self._aliases[targets[0]] = page
            self._targets.append(targets[0])
            return
        shape = shape_of(self.web.urls[page])
        for key in shape.section, shape.kind:
            self._page_shares[key].add(answer.outcome is Outcome.FETCHED)
        self._explorer.hear(page, gain, listed)
        for tally in self._draw_gain, self._explorer_gain:
            tally.fade(1 - 1 / max(40, len(self._draws) / 4))
        (self._explorer_gain if page in self._explored_at else self._draw_gain).add(gain)

    def next_page(self) -> int | None:
        if self._targets:
            return self._targets.pop()
        if not self._waiting:
            return None
        if not self._picks and (not self._draws_due or self._waiting == len(self._newcomers)):
            self._plan_round()
        if self._picks:
            page = self._picks.pop()
            self._explored_at[page] = len(self._draws)
        else:
            page = self._draw()
        self._waiting -= 1
        self._explorer.asked(page)
        return page

    def record(self) -> Record:
        found, found_at = map(np.array, self._found_at.arrays())
        found_at[list(self._newcomers)] = len(self._draws)
        return {
            "found": found,
            "found_at": found_at[found],
            "rate": np.array(self._rates),
            "section": np.array(self._section_ids),
            "folder": np.array(self._folder_ids),
            "framed": np.array(self._framed),
            "draws": np.array(self._draws),
            "tickets": np.array(self._tickets),
            "explored": np.array(list(self._explored_at.items()), np.int32).reshape(-1, 2),
            "aliases": np.array(list(self._aliases.items()), np.int32).reshape(-1, 2),
        }

    def _plan_round(self) -> None:
        # A ranking reads every known URL, so rounds grow with the run and the site.
        asked = len(self._draws) + len(self._explored_at)
        size = int(4 + asked / 64 + len(self._found_at) / 5000)
        view, paying_ratio = self._turns[0]
        share, least_odds = self._exploring(paying_ratio)
        self._picks_owed += size * share
        count, self._picks_owed = int(self._picks_owed), self._picks_owed % 1
        if count:
            self._picks = self._explorer.best(view, count, least_odds)[::-1]
            self._turns.rotate(-1)
        self._draws_due = size - len(self._picks)
        picked = set(self._picks)
        for page, rate in self._newcomers.items():
            self._found_at[page] = len(self._draws)
            if page not in picked:
                self._ticket = (self._ticket + GOLDEN_RATIO) % 1
                heapq.heappush(self._lottery, int(self._ticket / rate * _FINENESS) << 32 | page)
        self._newcomers = {}

    def _exploring(self, paying_ratio: float) -> tuple[float, float]:
        web = self.web
        if max(len(self._explored_at) / MOST_EXPLORED, web.spent / LAST_EXPLORED) > web.budget:
            return 0, 0
        exploring, drawing = self._explorer_gain.mean(1e-9), self._draw_gain.mean(1e-9)
        return EAGER if exploring > paying_ratio * drawing + LEAST_GAIN else IDLE

    def _draw(self) -> int:
        self._draws_due -= 1
        while True:
            ticket, page = divmod(heapq.heappop(self._lottery), 1 << 32)
            if page not in self._explored_at:
                self._draws.append(page)
                self._tickets.append(ticket / _FINENESS)
                return page

    def _is_new(self, page: int) -> bool:
        return not (page in self._found_at or page in self._aliases or self.web.asked(page))

    def _rate(self, shape: Shape) -> float:
        """Drawing less from URLs that are seldom new pages (PDFs, aliases) saves fetches."""
        tallies = self._page_shares[shape.section], self._page_shares[shape.kind]
        share = min(tally.mean(3) for tally in tallies)
        return max(LOWEST_RATE, float(share**0.5))
