"""How the topics of two runs, or of two halves of one, approach each other as they go."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from websample.analyses.data import RunData, TopicMatrix
from websample.analyses.estimators.sample import is_sampling_run, sample_of
from websample.analyses.estimators.strands import Strand, virtual_strands, weighted_strands
from websample.analyses.result import Chart, Column, Lines, Result, Series, Table
from websample.errors import UserError

POINTS = 40
FIRST_POINT = 5
SETTLED = 0.1  # an L1 distance of 0.2, at which the paper's walks levelled off


@dataclass(frozen=True)
class Curve:
    level: int
    stride: int | None  # only for the paper's method
    samples: list[int]  # virtual hops, or pages, on each side
    distance: list[float]  # L1, from 0 to 2

    @property
    def name(self) -> str:
        return f"Stride {self.stride:,}" if self.stride else f"Level {self.level}"


@dataclass(frozen=True, kw_only=True)
class Convergence(Result):
    compared: str
    curves: list[Curve]

    def summary(self) -> str:
        apart = self.curves[0].distance[-1] / 2
        verdict = (
            "Chance has largely evened out, though that cannot show a part that both missed."
            if apart <= SETTLED
            else "The estimate is still rough: fetch more pages if its intervals are too wide."
        )
        return f"By the end, {self.compared} differed on {apart:.0%} of the topic mix. {verdict}"

    def methods(self) -> str:
        return (
            f"Convergence was the L1 distance between the soft topic counts of {self.compared} "
            "(Chakrabarti and others 2002, Figures 2 and 3)."
        )

    def tables(self) -> list[Table]:
        columns = [Column(heading, "count") for heading in ("Level", "Stride", "Samples")]
        columns += [Column("First distance", "number"), Column("Last distance", "number")]
        rows = [
            (curve.level, curve.stride, curve.samples[-1], curve.distance[0], curve.distance[-1])
            for curve in self.curves
        ]
        return [Table("Distance between the two", columns, rows)]

    def charts(self) -> list[Chart]:
        figures: dict[str, list[Series]] = {}
        virtual = self.curves[0].stride is not None
        for curve in self.curves:
            title = f"Convergence at level {curve.level}" if virtual else "Convergence"
            figures.setdefault(title, []).append(Series(curve.name, curve.distance, curve.samples))
        x_axis = "Virtual hops" if virtual else "Pages on each side"
        return [
            Lines(title, series, x_axis, "L1 distance", log_x=True)
            for title, series in figures.items()
        ]


def applies(runs: Sequence[RunData]) -> bool:
    models = {run.info.model and run.info.model.identity for run in runs}
    if len(runs) > 2 or len(models) > 1 or None in models or not all(map(is_sampling_run, runs)):
        return False
    return not any(sample_of(run).design.exact for run in runs)


def convergence(
    runs: Sequence[RunData],
    *,
    strides: Annotated[str, "for method=paper, joined by commas"] = "30000,75000,300000",
    level: Annotated[int | None, "one level of the taxonomy; by default, each"] = None,
) -> Convergence:
    if len(runs) not in (1, 2):
        raise UserError(f"convergence compares two runs, or the halves of one, not {len(runs)}")
    first, last = runs[0], runs[-1]
    leaves, others = (run.info.model.topics if run.info.model else [] for run in (first, last))
    if leaves != others:
        raise UserError("the runs have different topics: crawl both with the same model")
    if level is not None and level < 1:
        raise UserError(f"level 1 is the top of the taxonomy: give 1 or more, not {level}")
    each, given = 3 - len(runs), _strides(strides)
    pairs: dict[int | None, list[Strand]]
    if all(sample_of(run).design.kind == "paper" for run in runs):
        pairs = {
            stride: [strand for run in runs for strand in virtual_strands(run, each, stride)]
            for stride in given
        }
    else:
        pairs = {None: [strand for run in runs for strand in weighted_strands(run, each)]}
    depth = max((leaf.count("/") + 1 for leaf in leaves), default=0)
    curves = []
    for shown in [level] if level else range(1, depth + 1):
        matrices = first.topics(shown), last.topics(shown)
        for stride, strands in pairs.items():
            if distances := _distances(strands, matrices):
                curves.append(Curve(shown, stride, list(distances), list(distances.values())))
    if not curves:
        raise UserError("too few sampled pages have a topic: crawl more, or give a shorter stride")
    return Convergence(
        compared="the two runs" if len(runs) == 2 else "two halves of the run", curves=curves
    )


def _strides(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not words or not all(word.isdecimal() and 0 < int(word) < 10**15 for word in words):
        raise UserError(
            f"strides are whole numbers joined by commas, not {text!r}: try 30000,75000"
        )
    return [int(word) for word in words]


def _distances(strands: Sequence[Strand], matrices: Sequence[TopicMatrix]) -> dict[int, float]:
    """By the number of samples on each side, as far as both go."""
    end = min(strand.samples.max(initial=0) for strand in strands)
    distances = {}
    for samples in map(round, np.geomspace(FIRST_POINT, end, POINTS) if end > FIRST_POINT else ()):
        one, other = (
            strand.weights_at(samples, len(matrix.probabilities)).astype("f") @ matrix.probabilities
            for strand, matrix in zip(strands, matrices, strict=True)
        )
        if one.any() and other.any():
            distances[samples] = float(np.abs(one / one.sum() - other / other.sum()).sum())
    return distances
