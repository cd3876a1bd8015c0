"""How many pages a web has, in all and by host or section."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from websample.analyses.data import RunData
from websample.analyses.estimate import interval_columns
from websample.analyses.estimators.intervals import counts
from websample.analyses.estimators.parts import By, parts_of
from websample.analyses.estimators.population import Population, population_of, roughly
from websample.analyses.estimators.sample import is_sampling_run, sample_of
from websample.analyses.result import Bars, Chart, Column, Result, Series, Table
from websample.errors import UserError


@dataclass(frozen=True)
class PartSize:
    part: str
    pages: int
    low: int
    high: int


@dataclass(frozen=True, kw_only=True)
class Size(Result):
    pages: int
    low: int
    high: int | None  # None while the web is still growing
    parts: list[PartSize]
    population: Population

    def headline(self) -> str:
        if self.population.census:
            unread = ", besides URLs that could not be read" * (self.population.non_response > 0)
            return f"The crawl was complete, and found {self.pages:,} pages{unread}."
        if self.high is None:
            return (
                f"There are at least {roughly(self.low)} pages. More were still being found, so "
                f"there may be far more than the best guess of {roughly(self.pages)}."
            )
        low, high = roughly(self.low), roughly(self.high)
        spread = f" (probably {low} to {high})" * (low != high)
        return f"There are about {roughly(self.pages)} pages{spread}."

    def summary(self) -> str:
        return f"{self.headline()} {self.population.basis()}"

    def methods(self) -> str:
        if self.population.census:
            return ""
        return "The number of pages was the sum of the weights, with a log-normal 95% interval."

    def tables(self) -> list[Table]:
        columns = [Column("Part"), *interval_columns(Column("Pages", "count"))]
        rows = [(part.part, part.pages, part.low, part.high) for part in self.parts]
        return [
            Table("Number of pages", columns, [("All", self.pages, self.low, self.high), *rows])
        ]

    def charts(self) -> list[Chart]:
        if not self.parts:
            return []
        names, pages, low, high = zip(*map(astuple, self.parts), strict=True)
        series = Series("Pages", pages, low=low, high=high)
        return [Bars("The largest hosts or sections", names, [series], "Pages", shares=False)]


def applies(runs: Sequence[RunData]) -> bool:
    return all(is_sampling_run(run) and _has_size(run) for run in runs)


def size(run: RunData, *, by: By = "auto") -> Size:
    sample = sample_of(run)
    population, warnings = population_of(run, sample)
    if not _has_size(run):
        raise UserError(
            f"the run {run.info.name} cannot tell its web's size: "
            "that takes a sampling_walk with method=adaptive, and enough pages to meet some twice"
        )
    parts = parts_of(run, sample, by)
    members = np.column_stack([sample.fetched, *(part.rows & sample.fetched for part in parts)])
    found = counts(sample.design, members[sample.rows])
    figures = np.rint([found.value, found.low, found.high]).astype(int).T.tolist()
    pages, low, high = figures[0]
    sizes = [PartSize(part.name, *row) for part, row in zip(parts, figures[1:], strict=True)]
    return Size(
        pages=pages,
        low=low,
        high=high if population.whole else None,
        parts=sorted(sizes, key=lambda part: -part.pages),
        population=population,
        warnings=warnings,
    )


def _has_size(run: RunData) -> bool:
    design = sample_of(run).design
    return design.sized and design.kind != "no sample"
