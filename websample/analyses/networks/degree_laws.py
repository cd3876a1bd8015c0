"""A degree distribution with its power law, and how several of them are shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.networks.power_law import PowerLaw, fit_power_law
from websample.analyses.networks.topic_mix import Z
from websample.analyses.result import Cell, Column, Lines, Series, Table
from websample.errors import UserError

POINTS = 60

Minimum = Annotated[int | None, "the degree that power laws start from (default: the best fit)"]


@dataclass(frozen=True)
class DegreeLaw:
    name: str
    mean: float
    median: int
    largest: int
    fit: PowerLaw | None  # None if there is too little to fit
    degrees: list[int]  # evenly spread on a log scale
    at_least: list[float]  # the share with each of `degrees`, or more


def degree_law(
    name: str,
    degrees: NDArray[Any],
    weights: NDArray[Any] | None = None,
    minimum: int | None = None,
) -> DegreeLaw:
    if minimum is not None and minimum < 1:
        raise UserError(f"minimum is {minimum}: a power law starts at a degree of 1 or more")
    mass = np.trim_zeros(np.bincount(degrees, weights), "b")
    at_least = mass[::-1].cumsum()[::-1] / mass.sum()
    seen = np.flatnonzero(mass[1:]) + 1
    if len(seen) > POINTS:
        marks = np.geomspace(seen[0], seen[-1], POINTS).round()
        seen = np.unique(seen[np.searchsorted(seen, marks)])
    return DegreeLaw(
        name=name,
        mean=float(at_least[1:].sum()),
        median=int(np.flatnonzero(at_least >= 0.5)[-1]),
        largest=len(mass) - 1,
        fit=fit_power_law(degrees, weights, minimum=minimum),
        degrees=seen.tolist(),
        at_least=at_least[seen].tolist(),
    )


def laws_table(title: str, heading: str, laws: Sequence[DegreeLaw]) -> Table:
    columns = [Column(heading), Column("Mean", "number")]
    columns += [Column(name, "count") for name in ("Median", "Most")]
    columns += [Column(name, "number") for name in ("Exponent", "Low", "High")]
    columns += [Column("From", "count"), Column("In tail", "count"), Column("Better fit")]
    rows = [[law.name, law.mean, law.median, law.largest, *_fit_cells(law.fit)] for law in laws]
    note = (
        "From: the degree at which the power law starts. In tail: how many lie there or above. "
        "Better fit: the power law against a log-normal."
    )
    return Table(title, columns, rows, note)


def laws_chart(title: str, what: str, laws: Sequence[DegreeLaw], *, fits: bool = True) -> Lines:
    series = [Series(law.name, law.at_least, law.degrees, style="points") for law in laws]
    for law in laws:
        if fits and law.fit:
            span = np.unique(np.geomspace(law.fit.minimum, law.largest, 20).round())
            name = f"{law.name}: exponent {law.fit.exponent:.2f}"
            series.append(
                Series(name, law.fit.at_least(span).tolist(), span.tolist(), style="dashed")
            )
    axis = f"share of {what} with this many or more"
    return Lines(title, series, "links", axis, log_x=True, log_y=True)


def _fit_cells(fit: PowerLaw | None) -> list[Cell]:
    if not fit:
        return [None] * 6
    interval = fit.exponent - Z * fit.standard_error, fit.exponent + Z * fit.standard_error
    return [fit.exponent, *interval, fit.minimum, fit.tail_size, fit.favoured]
