"""How many forward walkers are still alive at each hop, and what stopped the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.networks.topic_mix import Level, topics_at
from websample.analyses.networks.walks import ALL, Hops, Walks, walks_of, wanders
from websample.analyses.result import Chart, Column, Lines, Result, Series, Table
from websample.pages.outcome import Outcome
from websample.strategies.wander_walk import Fate

CURVES_DRAWN = 7


@dataclass(frozen=True)
class Curve:
    start: str  # the topic of the walkers' seeds
    walkers: int
    alive: list[int]  # by hop, the walkers seen to get there
    share: list[float]  # by hop; it allows for walkers that the end of the run stopped
    half_life: int | None  # the first hop that no more than half reach


@dataclass(frozen=True, kw_only=True)
class Survival(Result):
    curves: list[Curve]  # all walkers first
    endings: dict[str, int]

    def summary(self) -> str:
        curve = self.curves[0]
        half = f" Half had stopped by hop {curve.half_life}." if curve.half_life else ""
        return (
            f"Of {curve.walkers:,} walkers that followed random links, {curve.share[-1]:.1%} "
            f"were still going at hop {len(curve.share) - 1}.{half}"
        )

    def methods(self) -> str:
        return (
            "Walkers followed uniformly chosen forward links (Chakrabarti and others 2002). "
            "Survival was estimated as by Kaplan and Meier (1958)."
        )

    def tables(self) -> list[Table]:
        everyone = self.curves[0]
        by_hop = [
            [hop, alive, *(c.share[hop] if hop < len(c.share) else None for c in self.curves)]
            for hop, alive in enumerate(everyone.alive)
        ]
        shares = [Column(curve.start, "share") for curve in self.curves]
        walkers = Column("Walkers", "count")
        return [
            Table("Walkers alive by hop", [Column("Hop", "count"), walkers, *shares], by_hop),
            Table("How walks ended", [Column("Ending"), walkers], list(self.endings.items())),
        ]

    def charts(self) -> list[Chart]:
        drawn = self.curves[:CURVES_DRAWN]
        series = [Series(curve.start, curve.share, range(len(curve.share))) for curve in drawn]
        return [Lines("Walkers alive, by starting topic", series, "hop", "alive", shares=True)]


def applies(runs: Sequence[RunData]) -> bool:
    return wanders(runs[0])


def survival(run: RunData, *, level: Level = 1, hops: Hops = 50) -> Survival:
    """Section 4 of Chakrabarti and others (2002). Hop 0 is a seed that was read."""
    walks = walks_of(run)
    last = walks.last_hop(hops)
    groups = {ALL: walks.at_hop(0)[0], **walks.by_starting_topic(topics_at(run, level))}
    curves = [_curve(start, walks, walkers, last) for start, walkers in groups.items()]
    return Survival(curves=curves, endings=_endings(run, walks), warnings=walks.warnings())


def _curve(start: str, walks: Walks, walkers: NDArray[np.intp], last: int) -> Curve:
    ends = np.minimum(walks.visits.lengths[walkers], last + 1)  # the first hop not reached
    died = np.isin(walks.fates[walkers], [Fate.DEAD_END, Fate.BROKEN_LINK])
    alive = len(walkers) - np.bincount(ends, minlength=last + 2).cumsum()[: last + 1]
    tried = alive + np.bincount(ends[died], minlength=last + 2)[: last + 1]
    alive, tried = alive[tried > 0], tried[tried > 0]
    share = np.cumprod(alive / tried).tolist()
    half_life = next((hop for hop, left in enumerate(share) if left <= 0.5), None)
    return Curve(start, len(walkers), alive.tolist(), share, half_life)


def _endings(run: RunData, walks: Walks) -> dict[str, int]:
    graph, outcomes = run.graph, list(Outcome)
    words = {
        Fate.WALKING: "stopped with the run",
        Fate.FINISHED: "took all its steps",
        Fate.DEAD_END: "no link to follow",
    }
    endings: Counter[str] = Counter()
    rows = graph.row_of[graph.resolved[walks.targets]]
    for fate, row, length in zip(walks.fates, rows, walks.visits.lengths, strict=True):
        outcome = outcomes[graph.outcomes[row]] if row >= 0 else Outcome.OUT_OF_SCOPE
        what = outcome.replace("_", " ").replace("html", "HTML")
        failure = f"{'link' if length else 'seed'} not read: {what}"
        endings[words.get(fate, failure)] += 1
    return dict(endings.most_common())
