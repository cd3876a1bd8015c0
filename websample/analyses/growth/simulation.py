"""Grow model webs, and set their in-degrees beside a run's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.growth.mixture_fit import fit_psi
from websample.analyses.growth.settings import MODELS, Growth, Model
from websample.analyses.networks.page_graph import page_graph
from websample.analyses.networks.power_law import PowerLaw, fit_power_law
from websample.analyses.result import Chart, Column, Lines, Result, Series, Table
from websample.errors import UserError


@dataclass(frozen=True)
class Degrees:
    name: str
    pages: int
    links: int
    largest: int
    tail: PowerLaw | None
    psi: float  # of the mixture model that fits best
    theory: float | None  # the exponent of an endless graph
    distance_to_run: float | None  # Kolmogorov-Smirnov
    in_degrees: list[int]  # those that occur
    at_least: list[float]  # the share of pages with each of them, or more


@dataclass(frozen=True, kw_only=True)
class Simulation(Result):
    growth: Growth
    models: list[Degrees]
    run: Degrees | None

    def summary(self) -> str:
        words = (
            f"Each model grew {self.growth.pages:,} pages with {self.growth.links} links a page."
        )
        if self.run and len(self.models) > 1:
            nearest = min(self.models, key=lambda model: model.distance_to_run or 0)
            words += f" The in-degrees of {self.run.name} are nearest those of {nearest.name}."
        return words

    def tables(self) -> list[Table]:
        columns = [
            Column("Graph"),
            *(Column(name, "count") for name in ("Pages", "Largest in-degree", "Tail from")),
            *(Column(name, "number") for name in ("Exponent", "Standard error")),
            *(Column(name, "number") for name in ("ψ", "1 + 1/ψ", "Theory", "Distance to run")),
        ]
        rows = [
            (
                *(one.name, one.pages, one.largest),
                *((tail.minimum, tail.exponent, tail.standard_error) if tail else [None] * 3),
                *(one.psi, 1 + 1 / one.psi if one.psi > 0.02 else None),
                *(one.theory, one.distance_to_run),
            )
            for one in self._graphs
            for tail in [one.tail]
        ]
        note = (
            "Exponent is that of a pure power law fitted to the tail. ψ is that of the mixture "
            "model fitted to all in-degrees, whose tail tends to the exponent 1 + 1/ψ."
        )
        return [Table("In-degrees", columns, rows, note)]

    def charts(self) -> list[Chart]:
        series = [
            Series(
                one.name,
                one.at_least,
                one.in_degrees,
                style="points" if one is self.run else "line",
            )
            for one in self._graphs
        ]
        return [
            Lines("In-degrees", series, "in-degree k", "share of pages with k or more", True, True)
        ]

    @property
    def _graphs(self) -> list[Degrees]:
        return [*self.models, self.run] if self.run else self.models


def simulate(models: Sequence[Model], *, run: RunData | None = None, **settings: Any) -> Simulation:
    """`settings` are fields of `Growth`. With a run, its size and mean degree are the defaults."""
    if unknown := [model for model in models if model not in MODELS]:
        raise UserError(f"there is no model {unknown[0]!r}: choose from {', '.join(MODELS)}")
    observed, warnings = None, []
    if run:
        graph = run.graph
        matrix = page_graph(graph).matrix
        if not matrix.nnz:
            raise UserError(f"run {run.info.name} has no links between its pages: crawl further")
        observed = np.bincount(matrix.indices, minlength=matrix.shape[0])
        links = max(round(float(observed.mean())), 1)
        settings = {"pages": max(len(observed), 4 * links), "links": links} | settings
        if (~graph.barred & (graph.row_of < 0)).any():
            warnings.append(
                f"{run.info.name} is a partial crawl: its in-degrees count only the links "
                "between the pages that it fetched."
            )
    growth, grown = Growth(**settings), []
    for model in dict.fromkeys(models):
        degrees = np.bincount(growth.grow(model)[1], minlength=growth.pages)
        grown.append(_describe(model, degrees, growth.theory(model), observed))
    real = _describe(run.info.name, observed) if run and observed is not None else None
    return Simulation(growth=growth, models=grown, run=real, warnings=warnings)


def measured_distances(run: RunData) -> list[tuple[float, float]]:
    """A run's lexical distances with their shares, for `Growth.distances`."""
    from websample.analyses.locality import locality

    bins = locality(run, pages=2_000).distances
    return [((one.low + (one.high or one.low)) / 2, one.share) for one in bins if one.share]


def _describe(
    name: str,
    degrees: NDArray[Any],
    theory: float | None = None,
    observed: NDArray[Any] | None = None,
) -> Degrees:
    values = np.unique(degrees[degrees > 0])
    distance = None
    if observed is not None:
        either = np.union1d(degrees, observed)
        distance = float(np.abs(_at_least(degrees, either) - _at_least(observed, either)).max())
    return Degrees(
        name=name,
        pages=len(degrees),
        links=int(degrees.sum()),
        largest=int(values[-1]),
        tail=fit_power_law(degrees),
        psi=fit_psi(degrees),
        theory=theory,
        distance_to_run=distance,
        in_degrees=values.tolist(),
        at_least=_at_least(degrees, values).tolist(),
    )


def _at_least(degrees: NDArray[Any], values: NDArray[Any]) -> Any:
    return 1 - np.searchsorted(np.sort(degrees), values) / len(degrees)
