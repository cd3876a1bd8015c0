"""Relevant pages against fetches, and when they were found, for one crawl or several."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.navigation import relevance as judging
from websample.analyses.result import Chart, Column, Lines, Result, Series, Table
from websample.errors import UserError
from websample.pages.outcome import NEVER_REQUESTED
from websample.strategies.focus.goals import THRESHOLDS, find_topic, is_under
from websample.topics.examples import read_url_labels

_CURVE_POINTS = 200
_BEST_PAGES = 20


@dataclass(frozen=True)
class Find:
    url: str
    title: str | None
    relevance: float
    fetch: int


@dataclass(frozen=True)
class RunHarvest:
    run: str
    strategy: str
    goal: str
    min_relevance: float
    fetches: int  # every request, redirects and dead links included
    relevant: int
    harvest_rate: float
    late_rate: float  # in the last fifth of the fetches: what more budget would bring
    discovery_times: list[int]  # for each relevant page, the fetch that brought it
    best: list[Find]

    def fetches_until(self, share: float) -> int | None:
        times = self.discovery_times
        return times[max(int(np.ceil(share * len(times))) - 1, 0)] if times else None


@dataclass(frozen=True, kw_only=True)
class Harvest(Result):
    judge: str
    runs: list[RunHarvest]

    def summary(self) -> str:
        return " ".join(
            f"{f'Run {one.run}' if len(self.runs) > 1 else 'The crawl'} found {one.relevant:,} "
            f"page{'s' * (one.relevant != 1)} relevant to {one.goal}: {one.harvest_rate:.0%} of "
            f"its {one.fetches:,} fetches, and {one.late_rate:.0%} of the last fifth."
            for one in self.runs
        )

    def methods(self) -> str:
        return (
            f"Relevance was judged by {self.judge}. The harvest rate was the share of all "
            "requests that brought a relevant page (Chakrabarti, van den Berg and Dom 1999)."
        )

    def tables(self) -> list[Table]:
        columns = [
            *map(Column, ["Run", "Strategy"]),
            *(Column(name, "count") for name in ["Fetches", "Relevant"]),
            *(Column(name, "share") for name in ["Harvest rate", "In the last fifth"]),
            *(Column(name, "count") for name in ["First at fetch", "Half by fetch"]),
        ]
        rows = [
            (
                *(one.run, one.strategy, one.fetches, one.relevant),
                *(one.harvest_rate, one.late_rate, one.fetches_until(0), one.fetches_until(0.5)),
            )
            for one in self.runs
        ]
        about = [Column("Page", "url"), Column("Title"), Column("Relevance", "number")]
        best = [
            Table(
                f"Most relevant pages of {one.run}",
                [*about, Column("Fetch", "count")],
                [(page.url, page.title, page.relevance, page.fetch) for page in one.best],
            )
            for one in self.runs
            if one.best
        ]
        return [Table("Harvest", columns, rows), *best]

    def charts(self) -> list[Chart]:
        curves, times = list(map(_curve, self.runs)), list(map(_discoveries, self.runs))
        return [
            Lines("Relevant pages against fetches", curves, "fetches", "relevant pages"),
            Lines("Discovery times", times, "fetches", "relevant pages a fetch", log_x=True),
        ]


def applies(runs: Sequence[RunData]) -> bool:
    goals = [judging.goal_of(run) for run in runs]
    return all(goals) and all(run.graph.fetched.any() for run in runs)


def harvest(
    runs: Sequence[RunData],
    *,
    topic: Annotated[str | None, "judge every run by this topic (default: its own goal)"] = None,
    min_relevance: Annotated[float | None, "default: 0.5, or 0.1 for `like`"] = None,
    labels: Annotated[Path | None, "judge by a file of true labels, with url and topic"] = None,
) -> Harvest:
    """A run that is not a focused crawl is judged by the topic of the first that is."""
    judging.check_relevance(min_relevance)
    goals = [judging.goal_of(run) for run in runs]
    shared = topic or next((goal[1] for goal in goals if goal and goal[0] == "topic"), None)
    known = read_url_labels(labels) if labels else None
    results, warnings = [], []
    for run, own in zip(runs, goals, strict=True):
        if own and not topic and (known is None or own[0] == "topic"):
            kind, goal = own
        elif shared:
            kind, goal = "topic", shared
        else:
            raise UserError(
                f"run {run.info.name} was not steered by a topic: name one with --topic"
            )
        if known is not None:
            relevance = _labelled_relevance(run, goal, known)
            if unlabelled := int((np.isnan(relevance) & run.graph.fetched).sum()):
                warnings.append(
                    f"Pages of {run.info.name} without a label: {unlabelled:,}. "
                    "They count as irrelevant."
                )
        elif (kind, goal) == own:
            relevance = judging.own_relevance(run)
        else:
            relevance = judging.topic_relevance(run, goal)
        least = THRESHOLDS[kind] if min_relevance is None else min_relevance
        results.append(_measure(run, goal if kind == "topic" else f"“{goal}”", relevance, least))
        if kind == "like" and min_relevance is None and results[-1].harvest_rate > 0.8:
            warnings.append(
                f"Nearly every page of {run.info.name} resembles the example, as the pages of one "
                "site may. A higher `--min-relevance` keeps only the closest."
            )
    if len({one.goal.casefold() for one in results}) > 1:
        warnings.append("The runs had different goals. `--topic` judges them all by one.")
    judge = "true labels" if labels else "the crawl's own measure, and not checked"
    return Harvest(judge=judge, runs=results, warnings=warnings)


def _labelled_relevance(run: RunData, topic: str, labels: dict[str, str]) -> NDArray[np.float64]:
    graph, topic = run.graph, find_topic(sorted(set(labels.values())), topic, "the labels file")
    given = (labels.get(graph.urls[page]) for page in graph.pages)
    relevance = [np.nan if label is None else is_under(label, topic) for label in given]
    return np.where(graph.fetched, relevance, np.nan)


def _measure(run: RunData, goal: str, relevance: NDArray[np.float64], least: float) -> RunHarvest:
    graph, titles = run.graph, run.column("title")
    clock = np.cumsum(~graph.has_outcome(*NEVER_REQUESTED))
    fetches, rows = int(clock.max(initial=0)), np.flatnonzero(relevance >= least)
    late = max(fetches // 5, 1)
    best = rows[np.argsort(-relevance[rows], kind="stable")[:_BEST_PAGES]].tolist()
    return RunHarvest(
        run=run.info.name,
        strategy=run.info.arguments.get("strategy", run.info.spider),
        goal=goal,
        min_relevance=least,
        fetches=fetches,
        relevant=len(rows),
        harvest_rate=len(rows) / max(fetches, 1),
        late_rate=int((clock[rows] > fetches - late).sum()) / late,
        discovery_times=clock[rows].tolist(),
        best=[
            Find(graph.urls[graph.pages[row]], titles[row], relevance.item(row), clock.item(row))
            for row in best
        ],
    )


def _curve(one: RunHarvest) -> Series:
    fetches = np.unique(np.linspace(0, one.fetches, _CURVE_POINTS).round())
    found = np.searchsorted(one.discovery_times, fetches, side="right")
    return Series(one.run, found.tolist(), fetches.tolist())


def _discoveries(one: RunHarvest) -> Series:
    """The distribution of discovery times, in bins that double in width."""
    edges = [0, *(2**power for power in range(2, 32) if 2**power * 1.25 < one.fetches)]
    edges.append(max(one.fetches, 1))
    found = np.diff(np.searchsorted(one.discovery_times, edges, side="right"))
    middles = [(low + high + 1) / 2 for low, high in pairwise(edges)]
    return Series(one.run, (found / np.diff(edges)).tolist(), middles)
