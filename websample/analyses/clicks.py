"""How far each page is from the seeds, in clicks and average-clicks; what is buried or broken."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.graph import Graph
from websample.analyses.navigation.broken import BrokenLink, broken_links
from websample.analyses.navigation.distances import Distances, shortest_ways
from websample.analyses.result import Bars, Chart, Column, Result, Series, Table
from websample.errors import UserError
from websample.pages.outcome import NON_RESPONSE
from websample.pages.urls import typed_url
from websample.strategies.average_clicks import check_alpha
from websample.strategies.targets import spellings

_MAX_LEVEL = 20  # deeper pages share one row of the table
_HOLDERS_SHOWN = 5


@dataclass(frozen=True)
class PageDistance:
    url: str
    clicks: int
    average_clicks: float
    parent: str | None  # the page before it on the way that is shortest in average-clicks
    exact: bool  # False if pages that were not fetched could shorten `average_clicks`
    clicks_exact: bool


@dataclass(frozen=True)
class PagePath(PageDistance):
    path: list[str]


@dataclass(frozen=True)
class Level:
    clicks: int
    pages: int
    nearest: float
    median: float
    farthest: float


@dataclass(frozen=True, kw_only=True)
class Clicks(Result):
    alpha: float
    starts: list[str]
    target: PagePath | None
    levels: list[Level]
    buried: list[PagePath]
    broken: list[BrokenLink]
    unreached: list[str]  # fetched, yet no known path leads there
    pages: list[PageDistance]  # nearest first

    def summary(self) -> str:
        sentences = [f"Target {_sentence(self.target)}"] if self.target else []
        start = self.starts[0] if len(self.starts) == 1 else f"{len(self.starts):,} seeds"
        sentences.append(f"Links lead from {start} to {len(self.pages):,} fetched pages.")
        if self.buried:
            sentences.append(f"The most buried, {_sentence(self.buried[0], ',')}")
        sentences.append(f"Broken links found: {len(self.broken):,}.")
        return " ".join(sentences)

    def methods(self) -> str:
        return (
            "Distances were shortest paths over the links found, in clicks and in average-clicks "
            f"(Matsuo, Ohsawa and Ishizuka 2003), with α = {self.alpha:g}. Redirects added nothing."
        )

    def tables(self) -> list[Table]:
        spread = [
            Column(f"{name} average-clicks", "number") for name in ("Least", "Median", "Most")
        ]
        levels = [(_label(at), at.pages, at.nearest, at.median, at.farthest) for at in self.levels]
        broken = [
            (link.url, link.problem, len(link.held_by), " ".join(link.held_by[:_HOLDERS_SHOWN]))
            for link in self.broken
        ]
        holders = [Column("Pages holding it", "count"), Column(f"Nearest {_HOLDERS_SHOWN}", "url")]
        tables = [
            _paths_table("Path to the target", [self.target] if self.target else []),
            Table("Pages by clicks", [Column("Clicks"), Column("Pages", "count"), *spread], levels),
            _paths_table("Most buried pages", self.buried),
            Table("Broken links", [Column("Link", "url"), Column("Problem"), *holders], broken),
        ]
        return [table for table in tables if table.rows]

    def charts(self) -> list[Chart]:
        labels = [_label(level) for level in self.levels]
        pages = Series("Pages", [level.pages for level in self.levels])
        return [
            Bars(
                "Pages by clicks from the start",
                labels,
                [pages],
                "pages",
                shares=False,
                label_axis="Clicks",
            )
        ]


def applies(runs: Sequence[RunData]) -> bool:
    """A walk sees too few of the short ways for its distances to mean much."""
    run = runs[0]
    exhaustive = run.info.spider in ("average_clicks", "bfs_levels")
    graph = run.graph
    complete = bool((graph.barred | (graph.row_of >= 0)).all())
    return len(graph.seeds) > 0 and bool(graph.fetched.any()) and (exhaustive or complete)


def clicks(
    run: RunData,
    *,
    start: Annotated[str | None, "the URL to measure from (default: the nearest seed)"] = None,
    target: Annotated[str | None, "a URL to show the path to (default: the run's)"] = None,
    alpha: Annotated[float | None, "the chance of clicking on (default: the run's, or 1)"] = None,
    top: Annotated[int, "how many buried pages to list"] = 10,
) -> Clicks:
    """Shortest paths over the run's links, by the lengths of Matsuo, Ohsawa and Ishizuka (2003)."""
    graph, arguments = run.graph, run.info.arguments
    alpha = arguments.get("alpha", 1.0) if alpha is None else alpha
    check_alpha(alpha)
    if top < 0:
        raise UserError(f"top is {top}: give 0 or more")
    starts = _starts(run, start)
    typed = target or arguments.get("target")
    sought = _find(graph, typed) if typed else []
    if target and not sought:
        raise UserError(f"run {run.info.name} saw no link to {target}: check it, or crawl further")
    average, plain = shortest_ways(graph, starts, alpha, sought)
    ends = [page for page in graph.resolved[sought].tolist() if average.reaches(page)]

    def path_to(page: int) -> PagePath:
        distance = _describe(graph, average, plain, np.array([page]))[0]
        return PagePath(**vars(distance), path=[graph.urls[step] for step in average.path(page)])

    fetched = graph.pages[graph.fetched]
    fetched = fetched[np.argsort(average.distance[fetched], kind="stable")]
    reached = np.isfinite(average.distance[fetched])
    pages = _describe(graph, average, plain, fetched[reached])
    goal = path_to(min(ends, key=lambda page: average.distance[page])) if ends else None
    warnings = _warnings(graph, average, pages)
    if typed and not goal:
        warnings.insert(0, f"No path to {typed} is known among the pages fetched.")
    return Clicks(
        alpha=alpha,
        starts=[graph.urls[page] for page in starts],
        target=goal,
        levels=_levels(plain.distance[fetched[reached]], average.distance[fetched[reached]]),
        buried=[path_to(page) for page in fetched[reached][::-1][:top].tolist()],
        broken=broken_links(run, average.distance),
        unreached=[graph.urls[page] for page in fetched[~reached]],
        pages=pages,
        warnings=warnings,
    )


def _find(graph: Graph, typed: str) -> list[int]:
    """The ids of a URL: itself if the run knows it, else its other spellings."""
    url = typed_url(typed)
    forms = set(spellings(url)) if url else set()
    pages = [page for page, known in enumerate(graph.urls) if known in forms]
    return [page for page in pages if graph.urls[page] == url] or pages


def _starts(run: RunData, start: str | None) -> list[int]:
    graph = run.graph
    pages = _find(graph, start) if start else graph.seeds.tolist()
    if start and not any(graph.row_of[pages] >= 0):
        raise UserError(f"run {run.info.name} did not fetch {start}: start from one of its pages")
    if not pages:
        raise UserError(f"run {run.info.name} has no seeds: name the home page with --start URL")
    return pages


def _describe(
    graph: Graph, average: Distances, plain: Distances, pages: NDArray[np.integer]
) -> list[PageDistance]:
    urls = graph.urls
    columns = (
        [urls[page] for page in pages.tolist()],
        plain.distance[pages].astype(int).tolist(),
        average.distance[pages].tolist(),
        [urls[parent] if parent >= 0 else None for parent in average.parent[pages].tolist()],
        average.exact[pages].tolist(),
        plain.exact[pages].tolist(),
    )
    return list(map(PageDistance, *columns))


def _levels(plain: NDArray[np.float64], average: NDArray[np.float64]) -> list[Level]:
    capped = np.minimum(plain, _MAX_LEVEL)
    groups = ((int(level), average[capped == level]) for level in np.unique(capped))
    return [Level(at, len(some), *np.quantile(some, [0, 0.5, 1]).tolist()) for at, some in groups]


def _warnings(graph: Graph, average: Distances, pages: list[PageDistance]) -> list[str]:
    warnings = []
    if bounded := sum(not page.exact for page in pages):
        warnings.append(
            f"The crawl is partial: the {bounded:,} distances above {average.horizon:.2f} "
            "average-clicks are upper bounds, since a page not fetched may hold a shorter way."
        )
    if bounded := sum(not page.clicks_exact for page in pages):
        warnings.append(f"The crawl is partial: {bounded:,} counts of clicks are upper bounds.")
    unread = average.distance[graph.pages[graph.has_outcome(*NON_RESPONSE)]]
    if pages and (nearer := int((unread < pages[-1].average_clicks).sum())):
        warnings.append(
            f"Pages that could not be read: {nearer:,}. Paths avoid them, so for a visitor who can "
            f"open them, distances above {unread.min():.2f} average-clicks are upper bounds."
        )
    return warnings


def _label(level: Level) -> str:
    return f"{level.clicks}{' or more' * (level.clicks == _MAX_LEVEL)}"


def _sentence(page: PagePath, pause: str = "") -> str:
    return (
        f"{page.url}{pause} is {'at most ' * (not page.exact)}{page.average_clicks:.2f} "
        f"average-clicks away, and {'at most ' * (not page.clicks_exact)}{page.clicks} "
        f"click{'s' * (page.clicks != 1)}."
    )


def _paths_table(title: str, pages: list[PagePath]) -> Table:
    columns = [Column("Page", "url"), Column("Clicks", "count"), Column("Average-clicks", "number")]
    rows = [
        (
            page.url,
            page.clicks,
            page.average_clicks,
            "exact" if page.exact else "upper bound",
            " ".join(page.path),
        )
        for page in pages
    ]
    return Table(title, [*columns, Column("Distance is"), Column("Path", "url")], rows)
