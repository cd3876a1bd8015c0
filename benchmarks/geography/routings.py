"""The seven routings on a synthetic web with places: 100 cities on 5 + 1 nodes.

python -m benchmarks.geography.routings [--webs 3] [--budgets 1500 3000 6000]

Pages are rendered and read as in a real crawl. The judge is the town that each was written about.
"""

import argparse
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from websample.offline.geographic import SIGNALS, GeoWeb
from websample.pages.document import Document
from websample.pages.outcome import NEVER_REQUESTED, Outcome
from websample.places.clues import ClueFinder, Routing
from websample.places.reading import read_page
from websample.places.territory import ELSEWHERE, Territory
from websample.places.typed import read_places
from websample.strategies.geo.crawl import GeoCrawl
from websample.strategies.memory import MemoryCrawl, crawl_in_memory
from websample.strategies.planner import Limits, Reply

ROUTINGS: tuple[Routing, ...] = get_args(Routing)


def crawl(
    web: GeoWeb, territory: Territory, routing: Routing, budget: int
) -> tuple[MemoryCrawl, dict[str, dict[str, Any]]]:
    """The crawl, and the fields of its fetched pages. Only `ip` is given an IP database."""
    finder, pages = ClueFinder(routing, territory), {}

    def fetch(url: str) -> Reply:
        reply = web.reply(url)
        if reply.outcome is not Outcome.FETCHED:
            return reply
        document = Document(url, web.html(url), keep_markup=True)
        reading = read_page(document, "en")
        pages[url] = reading.fields()
        server = web.server_place(url).id if routing == "ip" else None
        return replace(reply, notes=finder.clues(document, reading, server))

    limits = Limits(budget, concurrency=32, host_concurrency=2)
    return crawl_in_memory(GeoCrawl(territory, routing), fetch, web.seeds, limits), pages


def collected(web: GeoWeb, territory: Territory, routing: Routing, budgets: list[int]) -> list[int]:
    """No routing looks at the budget, so the start of one run stands for each smaller run."""
    known = crawl(web, territory, routing, max(budgets))[0].planner.web
    requested = [page for page, why in known.outcomes.items() if why not in NEVER_REQUESTED]
    hits = [is_wanted(web, territory, known.urls[page]) for page in requested]
    return [sum(hits[:budget]) for budget in budgets]


def is_wanted(web: GeoWeb, territory: Territory, url: str) -> bool:
    place = web.place(url)
    return place is not None and territory.target(place.id) != ELSEWHERE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=60_000)
    parser.add_argument("--budgets", type=int, nargs="+", default=[1500, 3000, 6000])
    parser.add_argument("--webs", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=1, help="web 0 was used for tuning")
    parser.add_argument("--signals", nargs="+", choices=SIGNALS, default=list(SIGNALS))
    arguments = parser.parse_args()
    territory = Territory([choice.place for choice in read_places(None)], nodes=5)
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.webs)
    print(f"Pages about the target places, mean of {arguments.webs} webs")
    headings = (
        "signal",
        "requests",
        "there are",
        *ROUTINGS,
        "over best single (by web)",
        "over hash",
    )
    print(*headings, sep=" | ")
    for signal in arguments.signals:
        counts, existing = [], []
        for seed in seeds:
            web = GeoWeb(arguments.pages, seed, signal=SIGNALS[signal])
            existing.append(sum(is_wanted(web, territory, url) for url in web.urls))
            counts.append([collected(web, territory, way, arguments.budgets) for way in ROUTINGS])
        for budget, by_web in zip(
            arguments.budgets, np.array(counts).transpose(2, 0, 1), strict=True
        ):
            means = by_web.mean(axis=0)
            best = 1 + means[1:].argmax()
            each = ", ".join(f"{ratio:.2f}" for ratio in by_web[:, 0] / by_web[:, best])
            ratios = f"{means[0] / means[best]:.2f} ({each})", f"{means[0] / means[-1]:.1f}"
            cells = signal, budget, round(np.mean(existing)), *map(round, means), *ratios
            print(*cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
