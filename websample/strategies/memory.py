"""The driver that runs a strategy over an in-memory web, for tests and benchmarks."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from websample.pages.outcome import Outcome
from websample.strategies.base import Fetch, Strategy
from websample.strategies.log import Entry
from websample.strategies.planner import Frame, Gate, Limits, Planner, Reply


@dataclass(slots=True)
class MemoryCrawl:
    planner: Planner
    log: list[Entry]


def crawl_in_memory(
    strategy: Strategy,
    fetch: Callable[[str], Reply],
    seeds: Sequence[str],
    limits: Limits,
    *,
    backlinks: Callable[[str], tuple[Sequence[str], bool]] | None = None,
    frame: Callable[[int], Frame] | None = None,
    latency: Callable[[str], float] | None = None,
    gate: Gate | None = None,
) -> MemoryCrawl:
    """Run `strategy` to its end. Replies come in the order asked, unless `latency` says otherwise.

    `backlinks` gives a URL's backlinks and whether they were cut off.
    """
    planner = Planner(strategy, gate)
    planner.start(seeds, limits)
    arrivals: list[tuple[float, int, str, bool]] = []
    order, now = count(), 0.0
    while not planner.end_reason:
        requests = planner.take_requests()
        for request in requests:
            if isinstance(request, Fetch):
                url = planner.web.urls[request.page]
                if gate and gate.late_trap(planner.web, request.page):
                    planner.hear(Reply(url, Outcome.TRAP))
                    continue
                due = now + latency(url) if latency else now
                heapq.heappush(arrivals, (due, next(order), url, request.with_backlinks))
            else:
                planner.hear_frame(frame(request.draws) if frame else Frame())
        if arrivals:
            now, _, url, with_backlinks = heapq.heappop(arrivals)
            reply = fetch(url)
            if with_backlinks and backlinks:
                sources, cut_off = backlinks(url)
                reply = replace(reply, backlinks=sources, backlinks_cut_off=cut_off)
            planner.hear(reply)
    return MemoryCrawl(planner, planner.take_log())
