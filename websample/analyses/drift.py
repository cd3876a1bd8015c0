"""How fast forward walkers leave the topic they began in, and when they have forgotten it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData, TopicMatrix
from websample.analyses.networks.topic_mix import (
    Background,
    Level,
    Mix,
    Z,
    caveats,
    has_topics,
    population_mix,
    required_topics,
)
from websample.analyses.networks.walks import ALL, FEWEST_WALKERS, Hops, Walks, walks_of, wanders
from websample.analyses.result import Chart, Column, Lines, Result, Series, Table
from websample.errors import UserError

FORGOTTEN = 0.1  # of the memory at hop 0
CURVES_DRAWN = 6


@dataclass(frozen=True)
class Hop:
    hop: int
    walkers: int  # on a page with a topic
    from_start: float | None  # L1 distance from the same group's topics at hop 0
    from_background: float | None
    noise: float | None  # what `from_start` would be by chance alone
    on_topic: float | None  # the starting topic's share
    memory: float | None  # its lead over walkers from other topics, as a share of that at hop 0
    memory_low: float | None
    memory_high: float | None


@dataclass(frozen=True)
class Start:
    start: str
    walkers: int
    memory_lost_at: int | None  # None if it lasts through `hops`, or has nothing to be measured by
    hops: list[Hop]


@dataclass(frozen=True, kw_only=True)
class Drift(Result):
    level: int
    background: str | None
    starts: list[Start]  # most walkers first, and then all walkers together

    def summary(self) -> str:
        measured = [start for start in self.starts if start.hops[0].memory is not None]
        lost = sorted((s.memory_lost_at, s.start) for s in measured if s.memory_lost_at)
        kept = [start for start in measured if not start.memory_lost_at]
        sentences = []
        if lost:
            (soonest, first), (latest, last) = lost[0], lost[-1]
            others = f", and those from {last} by hop {latest}" if len(lost) > 1 else ""
            sentences.append(
                f"Walkers from {first} had forgotten their topic by hop {soonest}{others}."
            )
        if kept:
            more = f" and from {len(kept) - 1} more of the topics" if len(kept) > 1 else ""
            sentences.append(
                f"Walkers from {kept[0].start}{more} still favoured their topic when last seen."
            )
        end = self.starts[-1].hops[-1]
        return " ".join(sentences) or (
            f"At hop {end.hop}, {(end.from_start or 0) / 2:.0%} of the walkers would have had to "
            "change topic to match their seeds."
        )

    def methods(self) -> str:
        return (
            "Walkers followed uniformly chosen forward links, and their pages' topics at each hop "
            "were compared by the L1 distance between soft counts (Chakrabarti and others 2002). "
            "A starting topic counted as forgotten once its lead over its share among other "
            f"walkers, or else in the background, fell below {FORGOTTEN:.0%} of that at hop 0."
        )

    def tables(self) -> list[Table]:
        start, walkers = Column("Starting topic"), Column("Walkers", "count")
        lost = [(s.start, s.walkers, s.memory_lost_at, s.hops[-1].hop) for s in self.starts[:-1]]
        limits = [Column("Memory lost at hop", "count"), Column("Last hop seen", "count")]
        distances = [Column(n, "number") for n in ("From start", "From background", "By chance")]
        shares = [Column(name, "share") for name in ("On topic", "Memory", "Low", "High")]
        by_hop = Table(
            "Drift by hop",
            [start, Column("Hop", "count"), walkers, *distances, *shares],
            [(s.start, *vars(hop).values()) for s in self.starts for hop in s.hops],
            "From: the L1 distance between topic shares, from 0 (the same) to 2. By chance: what "
            "sampling alone would give. Memory: what is left of the starting topic's lead.",
        )
        return [Table("Topic memory", [start, walkers, *limits], lost), by_hop][not lost :]

    def charts(self) -> list[Chart]:
        def lines(title: str, field: str, axis: str) -> Lines:
            series = []
            for start in self.starts[:-1][:CURVES_DRAWN] or self.starts:
                values, low, high = (
                    [getattr(hop, name) for hop in start.hops if hasattr(hop, name)]
                    for name in (field, f"{field}_low", f"{field}_high")
                )
                if None not in values:
                    series.append(Series(start.start, values, range(len(values)), low, high))
            return Lines(title, series, "hop", axis, shares=field == "memory")

        charts = [
            lines("Memory of the starting topic", "memory", "memory left"),
            lines("Distance from the starting topics", "from_start", "L1 distance"),
            lines("Distance from the background", "from_background", "L1 distance"),
        ]
        return [chart for chart in charts if chart.series]


def applies(runs: Sequence[RunData]) -> bool:
    run = runs[0]
    return wanders(run) and len(walks_of(run).at_hop(1)[0]) >= FEWEST_WALKERS and has_topics(run)


def drift(
    run: RunData, *, background: Background = None, level: Level = 1, hops: Hops = 50
) -> Drift:
    """Section 4.1 of Chakrabarti and others (2002), by each seed's likeliest topic."""
    walks, topics = walks_of(run), required_topics(run, level)
    reference = population_mix(background, level, topics.names) if background else None
    groups = {**walks.by_starting_topic(topics), ALL: walks.at_hop(0)[0]}
    follow = _Follower(walks, topics, reference, walks.last_hop(hops))
    starts = [follow.start(name, walkers) for name, walkers in groups.items()]
    if not starts[-1].hops:
        raise UserError(
            f"drift needs at least {FEWEST_WALKERS} walkers whose seeds have a topic: "
            "give wander_walk more seeds, or `-a walkers=100` for each"
        )
    warnings = walks.warnings() + caveats(background)
    if all(start.hops[0].memory is None for start in starts):
        warnings.append(
            "Topic memory has nothing to be measured against: start walkers in several topics, "
            "or name a background run."
        )
    name = background.info.name if background else None
    return Drift(level=level, background=name, starts=starts, warnings=warnings)


class _Follower:
    def __init__(
        self, walks: Walks, topics: TopicMatrix, background: Mix | None, last: int
    ) -> None:
        self.topics, self.background = topics, background
        self.classified = np.asarray(topics.probabilities.any(axis=1))
        self.positions = [walks.at_hop(hop) for hop in range(last + 1)]

    def start(self, name: str, members: NDArray[np.intp]) -> Start:
        """A group's hops, for as long as it has enough walkers."""
        topic = self.topics.names.index(name) if name != ALL else None
        mixes, leads = [], []
        for walkers, rows in self.positions:
            own = np.isin(walkers, members)
            mix = Mix.of(self.topics.probabilities[rows[own]])
            if mix.pages < FEWEST_WALKERS:
                break
            mixes.append(mix)
            leads.append(None if topic is None else self._lead(mix, topic, rows[~own]))

        hops = []
        for hop, (mix, lead) in enumerate(zip(mixes, leads, strict=True)):
            memory = low = high = None
            if lead and leads[0] and leads[0][0] > Z * leads[0][1]:
                memory, margin = lead[0] / leads[0][0], Z * lead[1] / leads[0][0]
                low, high = memory - margin, memory + margin
            distances = mix.distance(mixes[0]), mix.distance(self.background), mix.noise(mixes[0])
            on_topic = None if topic is None else float(mix.shares[topic])
            hops.append(Hop(hop, mix.pages, *distances, on_topic, memory, low, high))
        lost = (hop.hop for hop in hops if hop.memory is not None and hop.memory < FORGOTTEN)
        return Start(name, len(members), next(lost, None), hops)

    def _lead(self, mix: Mix, topic: int, others: NDArray[np.int32]) -> tuple[float, float] | None:
        """How far a topic's share exceeds that among other walkers, and the standard error.

        Forward walks settle on popular pages, not on the background, so that is second best.
        """
        column = self.topics.probabilities[others[self.classified[others]], topic]
        if len(column) >= FEWEST_WALKERS:
            share, error = column.mean(), column.std(ddof=1) / np.sqrt(len(column))
        elif self.background:
            share, error = self.background.shares[topic], self.background.errors[topic]
        else:
            return None
        return float(mix.shares[topic] - share), float(np.hypot(mix.errors[topic], error))
