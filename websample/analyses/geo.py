"""How well geographic crawls kept to their places, by run, node and place."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from websample.analyses.data import RunData
from websample.analyses.geography.measures import RunMeasures, measure_run
from websample.analyses.result import Bars, Chart, Column, Drawing, Point, Result, Series, Table
from websample.places.outlines import outlines_around

_DIVERSITY, _COVERAGE = Column("Diversity", "number"), Column("Geo-coverage", "share")
_FOCUS, _CENTRALITY = Column("Geo-focus", "share"), Column("Geo-centrality", "number")
_LINKED = Column("Same town, linked", "share")
_MEASURES = [
    Column("Pages", "count"),
    Column("About the places", "count"),
    Column("Overlap", "share"),
    _DIVERSITY,
    Column("URLs sent a page", "number"),
    *(_COVERAGE, _FOCUS, _CENTRALITY, _LINKED),
    Column("Same town, unlinked", "share"),
]
_BY_PLACE = [
    Column("Place"),
    Column("Node"),
    *(Column(name, "count") for name in ("Pages about", "With address", "Addresses", "Routed")),
    *(_DIVERSITY, _COVERAGE, _FOCUS, _CENTRALITY, _LINKED),
]
_KEY = (
    "Overlap: fetches that would repeat another node's without a shared seen set. Diversity: "
    "domains a page. Geo-coverage: pages with an address. Geo-focus: geographic nodes' pages with "
    "an address in one of that node's places. Geo-centrality: the mean of 1 / (1 + clicks to a "
    "page with an address in one of the places)."
)


@dataclass(frozen=True, kw_only=True)
class GeoResult(Result):
    runs: list[RunMeasures]

    def summary(self) -> str:
        best = max(self.runs, key=lambda run: run.measures.pages_about_places / run.measures.pages)
        found = sum(place.pages_about > 0 for place in best.places)
        reach = f", and they cover {found:,} of the {len(best.places):,}" * (len(best.places) > 1)
        lead = f"Of {len(self.runs)} runs, {best.run} kept best to its places. "
        return (
            f"{lead * (len(self.runs) > 1)}{best.measures.pages_about_places:,} of "
            f"{best.measures.pages:,} pages fetched are about {best.wanted}{reach}. The crawl "
            f"found {sum(place.addresses for place in best.places):,} different addresses there."
        )

    def methods(self) -> str:
        return (
            "URLs were routed among geographic and general nodes following Gao, Lee and Miao "
            "(2006), with place names from GeoNames. Geo-coverage, geo-focus and geo-centrality "
            "were judged by the addresses extracted from pages, and locality by the town that a "
            "page's text was most about."
        )

    def tables(self) -> list[Table]:
        places, nodes = [], []
        for run in self.runs:
            by_place = [(place.place, str(place.node), *astuple(place)[4:]) for place in run.places]
            note = "The measures after Routed describe the pages that were fetched for the place."
            places.append(Table(self._title("Places", run), _BY_PLACE, by_place, note))
            by_node = [
                (str(node.node), str(node.places or "general"), *astuple(node.measures))
                for node in run.nodes
            ]
            columns = [Column("Node"), Column("Places"), *_MEASURES]
            nodes.append(Table(self._title("Nodes", run), columns, by_node))
        by_run = [(run.run, run.strategy, *astuple(run.measures)) for run in self.runs]
        runs = Table("Runs", [Column("Run"), Column("Strategy"), *_MEASURES], by_run, _KEY)
        return [runs, *places, *nodes] if len(self.runs) > 1 else [*places, runs, *nodes]

    def charts(self) -> list[Chart]:
        charts: list[Chart] = []
        if len(self.runs) > 1:
            measures = [run.measures for run in self.runs]
            series = [
                Series("About the places", [m.pages_about_places / m.pages for m in measures]),
                Series("Geo-coverage", [m.geo_coverage or 0 for m in measures]),
                Series("Geo-focus", [m.geo_focus or 0 for m in measures]),
            ]
            names = [run.run for run in self.runs]
            charts.append(
                Bars("How well each run kept to its places", names, series, "Share of pages")
            )
        for run in self.runs:
            shown = [place for place in run.places if place.pages_about] or run.places
            points = [
                Point(
                    place.place.partition(",")[0],
                    place.longitude,
                    place.latitude,
                    place.pages_about,
                )
                for place in shown
            ]
            outlines = outlines_around([(point.x, point.y) for point in points])
            charts.append(Drawing(self._title("Pages about each place", run), points, (), outlines))
        return charts

    def _title(self, title: str, run: RunMeasures) -> str:
        return f"{title}: {run.run}" if len(self.runs) > 1 else title


def applies(runs: Sequence[RunData]) -> bool:
    return all(run.info.spider == "geo_crawl" and "targets" in run.record for run in runs)


def geo(runs: Sequence[RunData]) -> GeoResult:
    """The measures of Gao, Lee and Miao (2006), with several runs side by side."""
    measured = [measure_run(run) for run in runs]
    warnings = [
        f"{run.run} found no address, so its geo-focus says nothing. Addresses are read from "
        "running text only for the United States, and elsewhere from schema.org markup."
        for run in measured
        if not run.measures.geo_coverage
    ]
    if len({frozenset(place.place for place in run.places) for run in measured}) > 1:
        warnings.append("These runs were after different places, so they do not compare fairly.")
    return GeoResult(runs=measured, warnings=warnings)
