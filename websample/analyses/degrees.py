"""How many links lead to and from pages, overall and by topic, with power-law fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.estimators.population import population_of
from websample.analyses.estimators.sample import sample_of
from websample.analyses.graph import Graph
from websample.analyses.networks.coverage import is_complete
from websample.analyses.networks.degree_laws import (
    DegreeLaw,
    Minimum,
    degree_law,
    laws_chart,
    laws_table,
)
from websample.analyses.networks.page_graph import link_counts, page_graph
from websample.analyses.networks.topic_mix import Level, topics_at
from websample.analyses.result import Chart, Result, Table
from websample.analyses.weights import page_weights

FEWEST_PAGES = 10  # by soft counts, for a topic to be shown
TOPICS_DRAWN = 5

InDegrees = Literal["complete", "backlinks", "seen"]


@dataclass(frozen=True)
class Distribution:
    overall: DegreeLaw
    by_topic: list[DegreeLaw]  # the commonest topic first


@dataclass(frozen=True, kw_only=True)
class Degrees(Result):
    pages: int
    in_degrees_are: InDegrees
    in_degree: Distribution
    out_degree: Distribution
    total_degree: Distribution

    def summary(self) -> str:
        inward, outward = self.in_degree.overall, self.out_degree.overall
        text = f"The typical page has {outward.median:,} links."
        if self.in_degrees_are != "seen":
            text = f"{text[:-1]}, and {inward.median:,} pages link to it."
            if fit := inward.fit:
                verdict = (
                    ", though a log-normal fits better" if fit.favoured == "log-normal" else ""
                )
                text += (
                    f" From {fit.minimum:,} incoming links up, pages thin out as a power law with "
                    f"exponent {fit.exponent:.2f}{verdict}."
                )
        return text

    def methods(self) -> str:
        return (
            "Degrees were weighted by how pages were drawn, and by soft counts within topics. "
            "Discrete power laws were fitted by maximum likelihood and compared with log-normals "
            "by Vuong's test (Clauset, Shalizi and Newman 2009)."
        )

    def tables(self) -> list[Table]:
        kinds = self.in_degree, self.out_degree, self.total_degree
        return [laws_table("Pages' degrees", "Degree", [kind.overall for kind in kinds])] + [
            laws_table(f"{kind.overall.name} by topic", "Topic", kind.by_topic)
            for kind in kinds
            if kind.by_topic
        ]

    def charts(self) -> list[Chart]:
        laws = [self.in_degree.overall, self.out_degree.overall, self.total_degree.overall]
        overall: list[Chart] = [laws_chart("Pages' degrees", "pages", laws)]
        return overall + [
            laws_chart(f"{kind.overall.name} by topic", "pages", drawn, fits=False)
            for kind in (self.out_degree, self.total_degree)
            if len(drawn := kind.by_topic[:TOPICS_DRAWN]) > 1
        ]


def applies(runs: Sequence[RunData]) -> bool:
    return bool(np.count_nonzero(page_weights(runs[0])) >= FEWEST_PAGES)


def degrees(run: RunData, *, level: Level = 1, minimum: Minimum = None) -> Degrees:
    """Section 3.4 of Chakrabarti and others (2002). Out-degree counts every distinct link."""
    graph, topics = run.graph, topics_at(run, level)
    warnings = population_of(run, sample_of(run))[1]
    rows = np.flatnonzero(graph.fetched)
    weights = page_weights(run)[rows]
    counts = (weights > 0) @ topics.probabilities[rows]
    shown = [
        at for at in np.argsort(-weights @ topics.probabilities[rows]) if counts[at] >= FEWEST_PAGES
    ]
    by_topic = np.ascontiguousarray(topics.probabilities[np.ix_(rows, shown)].T)

    def distribution(name: str, values: NDArray[np.intp]) -> Distribution:
        laws = [
            degree_law(topics.names[topic], values, weights * soft, minimum)
            for topic, soft in zip(shown, by_topic, strict=True)
        ]
        return Distribution(degree_law(name, values, weights, minimum), laws)

    basis: InDegrees = "backlinks" if len(graph.backlinks.ids) else "seen"
    if is_complete(run):
        basis = "complete"
    elif basis == "seen":
        warnings.append(
            "In-degrees, and so totals, count only the links seen on fetched pages, and are too "
            "low. Crawl every page, or sample with `backlinks`, for the real ones."
        )
    elif cut := np.count_nonzero(graph.backlinks_cut_off):
        warnings.append(f"The backlinks of {cut:,} pages were cut off, which shortens the tail.")
    seen = " seen" if basis == "seen" else ""
    inward, outward = _in_degrees(graph), graph.links.lengths[rows]
    return Degrees(
        pages=int(np.count_nonzero(weights)),
        in_degrees_are=basis,
        in_degree=distribution(f"In-degree{seen}", inward),
        out_degree=distribution("Out-degree", outward),
        total_degree=distribution(f"Total degree{seen}", inward + outward),
        warnings=warnings,
    )


def _in_degrees(graph: Graph) -> NDArray[np.intp]:
    """By fetched page, the distinct pages known to link to it or to a URL that redirects to it."""
    pages = page_graph(graph)
    inward = np.bincount(pages.matrix.indices, minlength=len(pages.rows))
    if len(graph.backlinks.ids):  # a source that was tried has already told us its real links
        sources = graph.resolved[graph.backlinks.ids]
        untried = graph.row_of[sources] < 0
        targets = graph.resolved[graph.pages[graph.backlinks.rows]]
        reported = link_counts(targets[untried], sources[untried], len(graph.urls))
        inward += np.diff(reported.indptr)[graph.pages[pages.rows]]
    return inward
