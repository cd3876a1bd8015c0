"""Links that lead nowhere, with the pages that hold them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.pages.outcome import Outcome

_PROBLEMS = {
    Outcome.DEAD: "dead",
    Outcome.SERVER_ERROR: "server error",
    Outcome.REDIRECTED: "redirects without end",
}


@dataclass(frozen=True)
class BrokenLink:
    url: str  # as the pages spell it
    problem: str
    held_by: list[str]  # nearest first


def broken_links(run: RunData, distance: NDArray[np.float64]) -> list[BrokenLink]:
    """The most often held first. `distance` is by id."""
    graph = run.graph
    failed = np.zeros(len(graph.urls), bool)
    failed[graph.pages[graph.has_outcome(*_PROBLEMS)]] = True
    rows, links = graph.links.rows, graph.links.ids
    broken = failed[graph.resolved[links]] & graph.fetched[rows]
    holders, links = graph.pages[rows[broken]], links[broken]
    order = np.argsort(distance[holders], kind="stable")
    held_by: dict[int, list[str]] = {}
    for link, holder in zip(links[order].tolist(), holders[order].tolist(), strict=True):
        held_by.setdefault(link, []).append(graph.urls[holder])
    statuses = run.column("status") if held_by else []
    outcomes = list(Outcome)

    def problem(link: int) -> str:
        end = graph.resolved[link]
        outcome, status = outcomes[graph.outcomes[graph.row_of[end]]], statuses[graph.row_of[end]]
        if outcome is Outcome.REDIRECTED:
            return _PROBLEMS[outcome]
        words = f"{_PROBLEMS[outcome]} ({status})" if status else _PROBLEMS[outcome]
        return words if end == link else f"{words}, after a redirect to {graph.urls[end]}"

    found = [BrokenLink(graph.urls[link], problem(link), pages) for link, pages in held_by.items()]
    return sorted(found, key=lambda link: (-len(link.held_by), link.url))
