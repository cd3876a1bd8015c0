"""The most over- and under-represented topics between two runs, or a directory and a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from websample.analyses.data import RunData
from websample.analyses.networks.directory import directory_mix
from websample.analyses.networks.topic_mix import (
    Level,
    Mix,
    Z,
    caveats,
    has_topics,
    population_mix,
    required_topics,
)
from websample.analyses.result import Bars, Chart, Column, Result, Series, Table
from websample.errors import UserError

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Difference:
    topic: str
    share: float
    reference: float
    difference: float
    low: float
    high: float
    p_value: float  # by Holm's method, which allows for testing every topic
    significant: bool


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    name: str
    reference: str
    distance: float  # L1, from 0 to 2
    noise: float  # the distance that sampling alone would give
    topics: list[Difference]  # from the most over-represented to the most under-represented

    def summary(self) -> str:
        clear = [topic for topic in self.topics if topic.significant]
        if not clear:
            return f"No topic's share differs clearly between {self.name} and {self.reference}."
        ends = [("more", clear[0])] if clear[0].difference > 0 else []
        ends += [("less", clear[-1])] if clear[-1].difference < 0 else []
        parts = [f"{how} {t.topic} ({t.share:.0%} against {t.reference:.0%})" for how, t in ends]
        return (
            f"Compared with `{self.reference}`, `{self.name}` has {' and '.join(parts)}. "
            f"In all, {len(clear)} of {len(self.topics)} topics differ by more than chance."
        )

    def methods(self) -> str:
        return (
            "Topic shares by soft counts were compared by two-sided z-tests, adjusted for the "
            f"number of topics as by Holm (1979), at the {SIGNIFICANCE:.0%} level."
        )

    def tables(self) -> list[Table]:
        shares = self.name, self.reference, "Difference", "Low", "High"
        columns = [Column("Topic"), *(Column(name, "share") for name in shares)]
        columns += [Column("Adjusted p", "number"), Column("Significant")]
        rows = [list(vars(topic).values()) for topic in self._largest_first()]
        note = (
            f"The L1 distance is {self.distance:.3f}; sampling alone would give {self.noise:.3f}."
        )
        return [Table("Differences in topic shares", columns, rows, note)]

    def charts(self) -> list[Chart]:
        topics = sorted(self._largest_first()[:24], key=lambda topic: -topic.difference)
        series = Series(
            "Difference",
            [topic.difference for topic in topics],
            low=[topic.low for topic in topics],
            high=[topic.high for topic in topics],
        )
        labels, axis = (
            [t.topic for t in topics],
            f"points of share, {self.name} minus {self.reference}",
        )
        return [Bars("Over- and under-represented topics", labels, [series], axis)]

    def _largest_first(self) -> list[Difference]:
        return sorted(self.topics, key=lambda topic: -abs(topic.difference))


def applies(runs: Sequence[RunData]) -> bool:
    if len(runs) != 2 or not all(map(has_topics, runs)):
        return False
    return runs[0].topics(1).names == runs[1].topics(1).names


def compare(
    runs: Sequence[RunData],
    *,
    directory: Annotated[Path | None, "a table with a topic column, to set beside one run"] = None,
    level: Level = 1,
) -> Comparison:
    """Section 3.3 of Chakrabarti and others (2002). The last run is the reference."""
    if len(runs) != (1 if directory else 2):
        raise UserError("compare takes two runs, or one run and --directory FILE")
    names = required_topics(runs[-1], level).names
    reference = population_mix(runs[-1], level, names)
    if directory:
        mix, warnings = directory_mix(Path(directory), names)
        warnings.append(
            "The run's topics are the model's guesses and the directory's are labels, so the "
            "model's errors also count as differences."
        )
    else:
        mix, warnings = population_mix(runs[0], level, names), []
        if len({run.info.model.identity for run in runs if run.info.model}) > 1:
            warnings.append("The runs used different models, which may be all that differs.")
    return Comparison(
        name=Path(directory).name if directory else runs[0].info.name,
        reference=runs[-1].info.name,
        distance=mix.distance(reference) or 0.0,
        noise=mix.noise(reference) or 0.0,
        topics=sorted(_differences(names, mix, reference), key=lambda topic: -topic.difference),
        warnings=warnings + [caveat for run in runs for caveat in caveats(run)],
    )


def _differences(names: list[str], mix: Mix, reference: Mix) -> list[Difference]:
    gaps = mix.shares - reference.shares
    # A sample that missed a topic shows no spread in it, so assume the other side's share.
    errors = np.hypot(_at_least_binomial(mix, reference), _at_least_binomial(reference, mix))
    p_values = _holm(2 * ndtr(-abs(gaps) / np.maximum(errors, 1e-6)))
    columns = mix.shares, reference.shares, gaps, gaps - Z * errors, gaps + Z * errors, p_values
    return [
        Difference(name, share, other, gap, low, high, p_value, p_value < SIGNIFICANCE)
        for name, (share, other, gap, low, high, p_value) in zip(
            names, np.column_stack(columns).tolist(), strict=True
        )
    ]


def _at_least_binomial(mix: Mix, other: Mix) -> NDArray[np.float64]:
    """The standard errors, or those of the other's share in a sample of the same effective size."""
    variance = np.square(mix.errors).sum() / (np.sum(mix.shares * (1 - mix.shares)) or 1)
    rarer = mix.shares < other.shares
    supposed = np.sqrt(variance * np.maximum(other.shares * (1 - other.shares), 0))
    return np.asarray(np.maximum(mix.errors, rarer * supposed))


def _holm(p_values: NDArray[np.float64]) -> NDArray[np.float64]:
    order = np.argsort(p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
