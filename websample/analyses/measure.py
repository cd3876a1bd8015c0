"""The share of pages that pass your own test, or the mean of your own number."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from typing import Annotated

import numpy as np

from websample.analyses.data import RunData
from websample.analyses.estimate import (
    Estimate,
    estimate_mean,
    interval_cells,
    interval_columns,
    mean_if_any,
)
from websample.analyses.estimators.design import Floats
from websample.analyses.estimators.parts import By, parts_of
from websample.analyses.estimators.population import Population, population_of
from websample.analyses.estimators.sample import sample_of
from websample.analyses.result import Bars, Chart, Column, Result, Series, Table
from websample.errors import UserError
from websample.pages.document import Document
from websample.pages.measures import FORMS, Measure, checked, measure_of

EXAMPLES = 10


@dataclass(frozen=True)
class PartMeasure:
    part: str
    estimate: Estimate


@dataclass(frozen=True, kw_only=True)
class Measured(Result):
    measure: str
    share: float | None  # `value`, if every page gave true or false
    value: float
    low: float
    high: float
    least: float | None  # for a share: `low`, if no page without a value passes
    most: float | None
    pages_measured: int
    parts: list[PartMeasure]
    examples: list[str]  # pages that pass, or have the highest values
    population: Population

    def headline(self) -> str:
        shown = _number if self.share is None else "{:.1%}".format
        spread = f" (probably {shown(self.low)} to {shown(self.high)})" * (self.low < self.high)
        if self.share is None:
            return f"The mean of `{self.measure}` is {shown(self.value)}{spread}."
        return f"{shown(self.value)} of the pages{spread} match `{self.measure}`."

    def summary(self) -> str:
        return f"{self.headline()} {self.population.basis()}"

    def methods(self) -> str:
        return f"The measure {self.measure} was applied to the HTML of each page as served."

    def tables(self) -> list[Table]:
        first = Column("Mean", "number") if self.share is None else Column("Share", "share")
        rows = [[part.part, *interval_cells(part.estimate)] for part in self.parts]
        return [
            Table(
                "The measure by host or section",
                [Column("Part"), *interval_columns(first)],
                [["All", self.value, self.low, self.high], *rows],
            ),
            Table("Example pages", [Column("Page", "url")], [[url] for url in self.examples]),
        ]

    def charts(self) -> list[Chart]:
        if not self.parts:
            return []
        value, low, high = np.transpose([astuple(part.estimate) for part in self.parts]).tolist()
        names, is_share = [part.part for part in self.parts], self.share is not None
        axis = "Share of pages" if is_share else "Mean"
        series = Series(axis, value, low=low, high=high)
        return [Bars("The measure by host or section", names, [series], axis, shares=is_share)]


def applies(runs: Sequence[RunData]) -> bool:
    return all(run.info.arguments.get("measure") for run in runs)


def measure(
    run: RunData,
    *,
    measure: Annotated[str | None, f"{FORMS}; by default the run's own"] = None,
    by: By = "auto",
) -> Measured:
    if measure is not None:
        return _measured(run, measure, _from_html(run, measure_of(measure)), by)
    if not applies([run]):
        raise UserError(f"the run {run.info.name} measured nothing: give --measure {FORMS}")
    errors = [error for error in run.column("measure_error") if error]
    values = np.array(run.column("measure"), float)
    if errors and np.isnan(values).all():
        raise UserError(errors[0])
    result = _measured(run, run.info.arguments["measure"], values, by)
    if errors:
        result.warnings.append(f"{len(errors):,} pages have no value: {errors[0]}.")
    return result


def measure_with(run: RunData, function: Callable[[Document], object], by: By = "auto") -> Measured:
    """`measure` for a function in hand, as in a notebook."""
    name = getattr(function, "__name__", "the function")
    return _measured(run, name, _from_html(run, checked(function, name)), by)


def _from_html(run: RunData, function: Measure) -> Floats:
    values, stored = np.full(len(run.graph.pages), np.nan), False
    for row, document in run.documents(np.flatnonzero(sample_of(run).fetched)):
        value, stored = function(document), True
        values[row] = np.nan if value is None else value
    if not stored:
        raise UserError(
            f"the run {run.info.name} kept no HTML to measure: crawl again with -a measure=..."
        )
    return values


def _measured(run: RunData, name: str, values: Floats, by: By) -> Measured:
    sample, graph = sample_of(run), run.graph
    given = sample.fetched & ~np.isnan(values)
    population, warnings = population_of(run, sample, given)
    if not sample.weights @ given > 0:
        raise UserError(f"the measure {name} gave no value for any sampled page: check it")
    found = estimate_mean(run, values)
    is_share = bool(np.isin(values[given], (0, 1)).all())
    least, most = population.bounds(found.low, found.high) if is_share else (None, None)
    parts = [
        PartMeasure(part.name, estimate)
        for part in parts_of(run, sample, by)
        if (estimate := mean_if_any(run, values, part.rows & given))
    ]
    candidates = np.flatnonzero(given & (values != 0))
    best = candidates[np.lexsort((-sample.weights[candidates], -values[candidates]))[:EXAMPLES]]
    return Measured(
        measure=name,
        share=found.value if is_share else None,
        value=found.value,
        low=found.low,
        high=found.high,
        least=least,
        most=most,
        pages_measured=int(given.sum()),
        parts=parts,
        examples=[graph.urls[page] for page in graph.pages[best]],
        population=population,
        warnings=warnings,
    )


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
