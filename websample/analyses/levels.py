"""How topics change from one breadth-first level to the next, and from the background."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.networks.coverage import is_complete
from websample.analyses.networks.topic_mix import (
    Background,
    Level,
    Mix,
    caveats,
    population_mix,
    topics_at,
)
from websample.analyses.result import Bars, Chart, Column, Heatmap, Lines, Result, Series, Table
from websample.errors import UserError

LEVELS_COMPARED = 24  # pagination can make thousands, and pairs grow as the square


@dataclass(frozen=True)
class BfsLevel:
    level: int
    urls: int  # known at this distance
    tried: int  # fewer than `urls` in a level that was sampled
    pages: int  # live and read
    from_seeds: float | None  # L1 distance between topic shares
    from_previous: float | None
    from_background: float | None
    noise: float | None  # what `from_background`, or else `from_seeds`, would be by chance alone
    shares: list[float]  # in the order of `topics`; empty if no page has a topic


@dataclass(frozen=True, kw_only=True)
class Levels(Result):
    background: str | None
    topics: list[str]
    levels: list[BfsLevel]
    distances: list[list[float | None]]  # between the first levels

    def summary(self) -> str:
        widest, last = max(self.levels, key=lambda at: at.pages), self.levels[-1]
        text = (
            f"The fetched pages lie up to {last.level} links from the seeds. "
            f"Level {widest.level} holds {widest.pages:,} pages, the most."
        )
        if widest.level and widest.from_seeds is not None:
            moved = widest.from_seeds / 2
            text += f" {moved:.0%} of them would have to change topic to match the seeds"
            if widest.from_background is not None:
                text += f", and {widest.from_background / 2:.0%} to match the background"
            text += "."
        return text

    def methods(self) -> str:
        return (
            "Pages were grouped by link distance from the seeds, a redirect adding none, and the "
            "groups compared by the L1 distance between soft counts (Chakrabarti and others 2002)."
        )

    def tables(self) -> list[Table]:
        counts = [Column(name, "count") for name in ("Level", "URLs", "Tried", "Pages")]
        names = "From seeds", "From previous", "From background", "By chance"
        distances = [Column(name, "number") for name in names]
        rows = [list(vars(at).values())[:-1] for at in self.levels]
        note = (
            "From: the L1 distance between topic shares, from 0 (the same) to 2. "
            "By chance: the distance that sampling alone would give."
        )
        tables = [Table("Breadth-first levels", counts + distances, rows, note)]
        if self.distances:
            others = [Column(f"To {at}", "number") for at in range(len(self.distances))]
            pairs = [[at, *row] for at, row in enumerate(self.distances)]
            tables.append(Table("Distances between levels", [counts[0], *others], pairs))
        return tables

    def charts(self) -> list[Chart]:
        labels = [str(at.level) for at in self.levels]
        pages = Series("Pages", [at.pages for at in self.levels])
        charts: list[Chart] = [
            Bars("Pages by level", labels, [pages], "pages", shares=False, label_axis="Level")
        ]
        if self.distances:
            shown, labels = self.levels[:LEVELS_COMPARED], labels[:LEVELS_COMPARED]
            series = [Series("From the seeds", _drawn([at.from_seeds for at in shown]))]
            if self.background:
                away = _drawn([at.from_background for at in shown])
                series.append(Series("From the background", away))
            values = [_drawn(row) for row in self.distances]
            charts += [
                Lines("Topic distance by level", series, "level", "L1 distance"),
                Heatmap("Topic distance between levels", labels, labels, values, "level", "level"),
            ]
        return charts


def applies(runs: Sequence[RunData]) -> bool:
    return "level" in runs[0].record and bool(runs[0].graph.fetched.any())


def levels(run: RunData, *, background: Background = None, level: Level = 1) -> Levels:
    """Section 3.2 of Chakrabarti and others (2002)."""
    graph, topics = run.graph, topics_at(run, level)
    by_id = link_distances(run)
    by_row = by_id[graph.pages]
    pages = np.bincount(by_row[graph.fetched & (by_row >= 0)])
    if not len(pages):
        raise UserError(f"no seed of run {run.info.name!r} was fetched: see `analyze outcomes`")
    urls, tried = np.bincount(by_id[by_id >= 0]), np.bincount(by_row[by_row >= 0])
    order = np.argsort(by_row, kind="stable")
    groups = np.split(order, np.searchsorted(by_row[order], np.arange(len(pages) + 1)))[1:-1]
    mixes = [
        Mix.of(topics.probabilities[rows], unseen=1 - tried[at] / urls[at])
        for at, rows in enumerate(groups)
    ]
    reference = population_mix(background, level, topics.names) if background else None
    found = [
        BfsLevel(
            level=at,
            urls=int(urls[at]),
            tried=int(tried[at]),
            pages=int(pages[at]),
            from_seeds=mix.distance(mixes[0]),
            from_previous=mix.distance(mixes[at - 1]) if at else None,
            from_background=mix.distance(reference),
            noise=mix.noise(reference or mixes[0]),
            shares=mix.shares.tolist() if mix.pages else [],
        )
        for at, mix in enumerate(mixes)
    ]
    compared = mixes[:LEVELS_COMPARED] if any(mix.pages for mix in mixes) else []
    return Levels(
        background=background.info.name if background else None,
        topics=topics.names,
        levels=found,
        distances=[[mix.distance(other) for other in compared] for mix in compared],
        warnings=caveats(background)
        + [
            f"Level {at.level} is a sample: {at.tried:,} of its {at.urls:,} URLs were tried."
            for at in found
            if at.tried < at.urls
        ],
    )


def link_distances(run: RunData) -> NDArray[np.int32]:
    """By id, the links from the nearest seed, or -1 if that is not known."""
    if "level" in run.record:
        return run.record["level"]
    graph = run.graph
    if not len(graph.seeds) or not is_complete(run):
        raise UserError(
            f"run {run.info.name!r} does not know its pages' distances from the seeds: "
            "crawl with the spider bfs_levels, or import a graph with seeds"
        )
    from scipy.sparse.csgraph import dijkstra

    from websample.analyses.networks.page_graph import page_graph

    pages = page_graph(graph)
    seeds = pages.node_of[graph.seeds]
    by_id = np.full(len(graph.urls), -1, np.int32)
    if (seeds >= 0).any():
        hops = dijkstra(pages.matrix, indices=seeds[seeds >= 0], unweighted=True, min_only=True)
        by_id[graph.pages[pages.rows]] = np.nan_to_num(hops, posinf=-1)
    return by_id


def _drawn(values: Sequence[float | None]) -> list[float]:
    return [np.nan if value is None else value for value in values]
