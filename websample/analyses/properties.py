"""Language, domain, content type, dead links, page size and degree, by host or section."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from websample.analyses.data import RunData
from websample.analyses.estimate import (
    Estimate,
    estimate_shares,
    interval_cells,
    interval_columns,
    mean_if_any,
)
from websample.analyses.estimators.design import Mask
from websample.analyses.estimators.parts import By, parts_of
from websample.analyses.estimators.population import Population, population_of
from websample.analyses.estimators.sample import is_sampling_run, sample_of
from websample.analyses.result import Cell, Column, Result, Table
from websample.pages.outcome import Outcome

MOST_CATEGORIES = 10
OTHERS, UNKNOWN = "(others)", "(unknown)"


@dataclass(frozen=True)
class Share:
    name: str
    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Profile:
    """Content types and dead links are shares of URLs in scope; the rest is about HTML pages."""

    part: str
    languages: list[Share]
    domains: list[Share]
    content_types: list[Share]
    dead_links: Estimate | None
    page_bytes: Estimate | None
    links: Estimate | None
    backlinks: Estimate | None  # as the run's backlink source gave them


@dataclass(frozen=True, kw_only=True)
class Properties(Result):
    overall: Profile
    parts: list[Profile]
    population: Population

    def summary(self) -> str:
        overall, sentences = self.overall, []
        if overall.page_bytes and overall.links:
            sentences.append(
                f"A page has on average {overall.page_bytes.value / 1000:,.1f} kB of HTML "
                f"and {overall.links.value:,.0f} links."
            )
        if dead := overall.dead_links:
            spread = f" (probably {dead.low:.1%} to {dead.high:.1%})" * (dead.low < dead.high)
            sentences.append(f"{dead.value:.1%} of the URLs linked to are dead{spread}.")
        return " ".join([*sentences, self.population.basis()])

    def tables(self) -> list[Table]:
        profiles = [self.overall, *self.parts]
        means = [
            *interval_columns(Column("Dead links", "share")),
            *interval_columns(Column("Bytes", "number")),
            *interval_columns(Column("Links", "number")),
            *interval_columns(Column("Backlinks", "number")),
        ]
        return [
            Table("Averages", [Column("Part"), *means], [_means(part) for part in profiles]),
            _shares_table("Language", [(part.part, part.languages) for part in profiles]),
            _shares_table("Content type", [(part.part, part.content_types) for part in profiles]),
            _shares_table("Domain", [(self.overall.part, self.overall.domains)]),
        ]


def applies(runs: Sequence[RunData]) -> bool:
    return all(is_sampling_run(run) and run.graph.fetched.any() for run in runs)


def properties(run: RunData, *, by: By = "auto") -> Properties:
    sample, graph = sample_of(run), run.graph
    population, warnings = population_of(run, sample)
    pages, dead = sample.fetched, graph.has_outcome(Outcome.DEAD)
    files = pages | graph.has_outcome(Outcome.NOT_HTML)
    only_framed = np.isin(graph.pages, graph.frame) & ~np.isin(graph.pages, graph.links.ids)
    tested = files | dead & ~only_framed  # a stale entry of a sitemap is no dead link
    sizes = np.array(run.column("size"), float)
    languages, domains, content_types = (
        _Categories(run, field) for field in ("language", "domain", "content_type")
    )
    has_backlinks = bool(run.info.arguments.get("backlinks"))

    def profile(name: str, rows: Mask) -> Profile:
        return Profile(
            name,
            languages.shares(rows & pages),
            domains.shares(rows & pages),
            content_types.shares(rows & files),
            mean_if_any(run, dead, rows & tested),
            mean_if_any(run, sizes, rows & pages),
            mean_if_any(run, graph.links.lengths, rows & pages),
            mean_if_any(run, graph.backlinks.lengths, rows & pages & has_backlinks),
        )

    return Properties(
        overall=profile("All", np.ones_like(pages)),
        parts=[profile(part.name, part.rows) for part in parts_of(run, sample, by)],
        population=population,
        warnings=warnings,
    )


class _Categories:
    def __init__(self, run: RunData, field: str) -> None:
        self._run = run
        codes: dict[str, int] = {}
        values = (value or UNKNOWN for value in run.column(field))
        self._codes = np.array([codes.setdefault(value, len(codes)) for value in values])
        self._names = list(codes)

    def shares(self, rows: Mask) -> list[Share]:
        sizes = np.bincount(self._codes, sample_of(self._run).weights * rows)
        shown = np.argsort(-sizes)[: min(np.count_nonzero(sizes), MOST_CATEGORIES)]
        matrix = (self._codes[:, None] == shown) & rows[:, None]
        names = [self._names[code] for code in shown]
        if np.count_nonzero(sizes) > MOST_CATEGORIES:
            matrix = np.column_stack([matrix, rows & ~matrix.any(axis=1)])
            names.append(OTHERS)
        found = estimate_shares(self._run, matrix.astype(float))
        return [
            Share(name, *astuple(Estimate.of(found, column))) for column, name in enumerate(names)
        ]


def _means(part: Profile) -> list[Cell]:
    estimates = part.dead_links, part.page_bytes, part.links, part.backlinks
    return [part.part, *(cell for estimate in estimates for cell in interval_cells(estimate))]


def _shares_table(heading: str, parts: list[tuple[str, list[Share]]]) -> Table:
    """Parts are left out when the whole has only one value."""
    parts = parts if len(parts[0][1]) > 1 else parts[:1]
    columns = [Column("Part"), Column(heading), *interval_columns(Column("Share", "share"))]
    rows = [(part, *astuple(share)) for part, shares in parts for share in shares]
    return Table(f"{heading}s", columns, rows)
