"""The graph of domains: its degree laws, its top-level domains and a drawing of its core."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.networks.degree_laws import (
    DegreeLaw,
    Minimum,
    degree_law,
    laws_chart,
    laws_table,
)
from websample.analyses.networks.domain_graph import DomainGraph, domain_graph
from websample.analyses.networks.layout import stress_layout
from websample.analyses.result import Bars, Chart, Column, Drawing, Point, Result, Series, Table
from websample.errors import UserError

DOMAINS_DRAWN = 30
EDGES_DRAWN = 2  # for each domain: all of them would be a ball of wool
NO_SUFFIX = "(none)"


@dataclass(frozen=True)
class Domain:
    domain: str
    pages: int  # fetched
    in_degree: int  # other domains seen to link to it
    out_degree: int


@dataclass(frozen=True)
class TopLevelDomain:
    name: str
    domains: int
    share: float  # of domains
    pages: int


@dataclass(frozen=True, kw_only=True)
class Domains(Result):
    domains: int
    visited: int  # domains with a fetched page
    edges: int
    top: list[Domain]  # by total degree
    top_level_domains: list[TopLevelDomain]
    degrees: list[DegreeLaw]
    drawing: Drawing

    def summary(self) -> str:
        if self.domains == 1:
            return f"Every page and link lies within {self.top[0].domain}."
        commonest = self.top_level_domains[0]
        text = (
            f"The run met {self.domains:,} domains, fetched pages from {self.visited:,} of them, "
            f"and saw {self.edges:,} links from one to another."
        )
        if commonest.name != NO_SUFFIX and len(self.top_level_domains) > 1:
            text += f" {commonest.share:.0%} of the domains end in .{commonest.name}."
        return text

    def methods(self) -> str:
        return (
            "Links were merged into a simple directed graph of registered domains, by the public "
            "suffix list (Silvestri 2013). Power laws were fitted to its degrees by maximum "
            "likelihood (Clauset, Shalizi and Newman 2009)."
        )

    def tables(self) -> list[Table]:
        pages = Column("Pages fetched", "count")
        linked = [
            Column("Domain"),
            pages,
            Column("Linked from", "count"),
            Column("Links to", "count"),
        ]
        endings = [Column("Ending"), Column("Domains", "count"), Column("Share", "share"), pages]
        return [
            Table("Most linked domains", linked, [list(vars(one).values()) for one in self.top]),
            Table(
                "Top-level domains",
                endings,
                [list(vars(one).values()) for one in self.top_level_domains],
            ),
            laws_table("Domains' degrees", "Degree", self.degrees),
        ]

    def charts(self) -> list[Chart]:
        endings = self.top_level_domains
        shares = Series("Domains", [one.share for one in endings])
        charts: list[Chart] = [self.drawing]
        if len(endings) > 1:
            names = [one.name for one in endings]
            charts.append(Bars("Top-level domains", names, [shares], "share of domains"))
        if any(law.fit for law in self.degrees):
            charts.append(laws_chart("Domains' degrees", "domains", self.degrees))
        return charts


def applies(runs: Sequence[RunData]) -> bool:
    graph = runs[0].graph
    return bool(graph.fetched.any()) and len(graph.hosts[0]) > 1


def domains(
    run: RunData,
    *,
    top: Annotated[int, "how many domains to list"] = 20,
    walked: Annotated[bool, "count only the links that a wander_walk followed"] = False,
    minimum: Minimum = None,
) -> Domains:
    """Section 3.2 of Silvestri (2013). It describes the domains met, not the web they came from."""
    if top < 1:
        raise UserError(f"top is {top}: give 1 or more")
    if not run.graph.fetched.any():
        raise UserError(f"run {run.info.name!r} fetched no page: see `analyze outcomes`")
    graph = domain_graph(run, walked=walked)
    outward = np.diff(graph.matrix.indptr)
    inward = np.bincount(graph.matrix.indices, minlength=len(outward))
    order = np.lexsort((-graph.pages, -(inward + outward)))
    visited = graph.pages > 0
    unvisited = len(order) - np.count_nonzero(visited)
    warning = (
        f"Degrees count only the links of fetched pages. The {unvisited:,} domains with no fetched "
        "page are left out of the out-degrees."
    )
    return Domains(
        domains=len(order),
        visited=len(order) - int(unvisited),
        edges=graph.matrix.nnz,
        top=[
            Domain(graph.names[node], int(graph.pages[node]), int(inward[node]), int(outward[node]))
            for node in order[:top]
        ],
        top_level_domains=_top_level_domains(graph),
        degrees=[
            degree_law("In", inward, minimum=minimum),
            degree_law("Out", outward[visited], minimum=minimum),
        ],
        drawing=_drawing(graph, order[:DOMAINS_DRAWN], inward + outward),
        warnings=[warning] if unvisited else [],
    )


def _top_level_domains(graph: DomainGraph) -> list[TopLevelDomain]:
    endings = [suffix.rpartition(".")[2] or NO_SUFFIX for suffix in graph.suffixes]
    pages: Counter[str] = Counter()
    for ending, count in zip(endings, graph.pages.tolist(), strict=True):
        pages[ending] += count
    return [
        TopLevelDomain(ending, count, count / len(endings), pages[ending])
        for ending, count in Counter(endings).most_common()
    ]


def _drawing(graph: DomainGraph, nodes: NDArray[np.intp], degrees: NDArray[np.intp]) -> Drawing:
    links = graph.matrix[nodes][:, nodes].toarray()
    links += links.T
    strongest = np.zeros(links.shape, bool)
    np.put_along_axis(strongest, np.argsort(-links, kind="stable")[:, :EDGES_DRAWN], True, axis=1)
    drawn = (strongest | strongest.T) & (links > 0)
    points = [
        Point(graph.names[node], x, y, float(degrees[node]))
        for node, (x, y) in zip(nodes, stress_layout(drawn).tolist(), strict=True)
    ]
    edges = [(one, other) for one, other in np.argwhere(np.triu(drawn)).tolist()]
    return Drawing("The most linked domains and their strongest ties", points, edges)
