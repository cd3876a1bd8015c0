"""A population broken down by host, or by section of a site."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from websample.analyses.data import RunData
from websample.analyses.estimators.design import Mask
from websample.analyses.estimators.sample import Sample
from websample.analyses.graph import Ids

By = Annotated[
    Literal["auto", "host", "section"],
    "break down by host, or by section; auto divides whatever holds most of the pages",
]

MOST_PARTS = 12
FEWEST_PAGES = 5  # sampled, for a part to be estimated
DEEPEST = 4


@dataclass(frozen=True)
class Part:
    name: str  # a host, or a host and directories
    rows: Mask


def parts_of(run: RunData, sample: Sample, by: By) -> list[Part]:
    """The largest parts, largest first; none if there is only one."""
    graph, weights = run.graph, sample.weights * sample.fetched
    numbers: dict[str, int] = {}

    def numbered(pages: Ids, depth: int) -> Ids:
        names = (_prefix(graph.urls[page], depth) for page in pages)
        return np.fromiter((numbers.setdefault(name, len(numbers)) for name in names), np.int32)

    depth = 2 if by == "section" else 1
    by_row = numbered(graph.pages, depth)
    sizes = np.bincount(by_row, weights)
    while by != "host" and depth < DEEPEST and sizes.max() > sizes.sum() / 2:
        depth += 1
        largest = by_row == sizes.argmax()
        by_row[largest] = numbered(graph.pages[largest], depth)
        sizes = np.bincount(by_row, weights)
    count, names = int(np.count_nonzero(sizes)), list(numbers)
    if count < 2:
        return []
    shown = np.argsort(-sizes, kind="stable")[: min(count, MOST_PARTS)]
    return [
        part
        for part in (Part(names[number], by_row == number) for number in shown)
        if sample.design.exact or np.sum(part.rows & sample.fetched) >= FEWEST_PAGES
    ]


def _prefix(url: str, depth: int) -> str:
    return "/".join(url.partition("?")[0].split("/")[2:-1][:depth])
