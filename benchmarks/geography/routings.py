"""The seven routings on a synthetic web with places: 100 cities on 5 + 1 nodes.

python -m benchmarks.geography.routings [--webs 3] [--budgets 1500 3000] [--per-host 2]

Pages are rendered and read as in a real crawl. The judge is the town that each was written about.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from typing import cast, get_args

import numpy as np

from websample.offline.geographic import SIGNALS, GeoWeb
from websample.pages.document import Document
from websample.pages.outcome import NEVER_REQUESTED, Outcome
from websample.places.clues import ClueFinder, Routing
from websample.places.reading import PageReading, read_page
from websample.places.territory import ELSEWHERE, Territory
from websample.places.typed import read_places
from websample.strategies.geo.crawl import GeoCrawl
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits, Reply

ROUTINGS: tuple[Routing, ...] = get_args(Routing)
CONCURRENCY = 32


class Arena:
    """A web and the places wanted from it. Each page is read once, for all the routings."""

    def __init__(self, web: GeoWeb, territory: Territory) -> None:
        self.web, self.territory = web, territory
        self._read: Callable[[str], tuple[Document, PageReading]] = cache(self._read_anew)

    def _read_anew(self, url: str) -> tuple[Document, PageReading]:
        document = Document(url, self.web.html(url), keep_markup=True)
        words = SimpleNamespace(title=document.title, text=document.text)  # without the heavy tree
        return cast(Document, words), read_page(document, "en")

    def is_wanted(self, url: str) -> bool:
        place = self.web.place(url)
        return place is not None and self.territory.target(place.id) != ELSEWHERE

    def collected(
        self, routing: Routing, budgets: list[int], per_host: int = CONCURRENCY
    ) -> list[int]:
        """No routing looks at the budget, so the start of one run stands for each smaller run."""
        web, finder = self.web, ClueFinder(routing, self.territory)

        def fetch(url: str) -> Reply:
            reply = web.reply(url)
            if reply.outcome is not Outcome.FETCHED or routing in ("url", "hash"):
                return reply
            server = web.server_place(url).id if routing == "ip" else None
            return replace(reply, notes=finder.clues(*self._read(url), server))

        limits = Limits(max(budgets), CONCURRENCY, per_host)
        strategy = GeoCrawl(self.territory, routing)
        known = crawl_in_memory(strategy, fetch, web.seeds, limits).planner.web
        requested = [page for page, why in known.outcomes.items() if why not in NEVER_REQUESTED]
        hits = [self.is_wanted(known.urls[page]) for page in requested]
        return [sum(hits[:budget]) for budget in budgets]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--pages", type=int, default=60_000)
    add("--budgets", type=int, nargs="+", default=[1500, 3000, 6000, 9000])
    add("--webs", type=int, default=3)
    add("--first-seed", type=int, default=1, help="web 0 was used for tuning")
    add("--signals", nargs="+", choices=SIGNALS, default=list(SIGNALS))
    add("--per-host", type=int, default=CONCURRENCY, help="requests in flight to one host")
    arguments = parser.parse_args()
    budgets = arguments.budgets
    territory = Territory([choice.place for choice in read_places(None)], nodes=5)
    print(f"Pages about the target places, mean of {arguments.webs} webs")
    comparisons = "over best single (by web)", "over hash"
    print("signal", "requests", "there are", *ROUTINGS, *comparisons, sep=" | ")
    for signal in arguments.signals:
        counts, existing = [], []
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.webs):
            arena = Arena(GeoWeb(arguments.pages, seed, signal=SIGNALS[signal]), territory)
            existing.append(sum(map(arena.is_wanted, arena.web.urls)))
            counts.append([arena.collected(way, budgets, arguments.per_host) for way in ROUTINGS])
        for budget, by_web in zip(budgets, np.array(counts).transpose(2, 0, 1), strict=True):
            means = by_web.mean(axis=0)
            best = 1 + means[1:].argmax()
            each = ", ".join(f"{ratio:.2f}" for ratio in by_web[:, 0] / by_web[:, best])
            ratios = f"{means[0] / means[best]:.2f} ({each})", f"{means[0] / means[-1]:.1f}"
            cells = signal, budget, round(np.mean(existing)), *map(round, means), *ratios
            print(*cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
