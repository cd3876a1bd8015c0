"""A population broken down by host, or by section of a site."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from websample.analyses.data import RunData
from websample.analyses.estimators.design import Mask
from websample.analyses.estimators.sample import Sample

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
    graph, weights = run.graph, (sample.weights * sample.fetched).tolist()
    paths = [graph.urls[page].partition("?")[0].split("/")[2:-1] for page in graph.pages.tolist()]
    depth = 2 if by == "section" else 1
    names = ["/".join(path[:depth]) for path in paths]
    sizes = _sizes(names, weights)
    while by != "host" and depth < DEEPEST and max(sizes.values()) > sizes.total() / 2:
        depth += 1
        [(largest, _)] = sizes.most_common(1)
        names = [
            "/".join(path[:depth]) if name == largest else name
            for name, path in zip(names, paths, strict=True)
        ]
        sizes = _sizes(names, weights)
    return list(_largest(sample, names, +sizes)) if len(+sizes) > 1 else []


def _sizes(names: Sequence[str], weights: Sequence[float]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for name, weight in zip(names, weights, strict=True):
        sizes[name] += weight  # type: ignore[assignment]
    return sizes


def _largest(sample: Sample, names: Sequence[str], sizes: Counter[str]) -> Iterator[Part]:
    by_row = np.array(names, object)
    for name, _ in sizes.most_common(MOST_PARTS):
        rows = by_row == name
        if sample.design.exact or np.sum(rows & sample.fetched) >= FEWEST_PAGES:
            yield Part(name, rows)
