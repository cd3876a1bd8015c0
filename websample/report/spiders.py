"""How a report speaks of each spider's runs."""

from dataclasses import dataclass

from websample.analyses.data import RunInfo
from websample.store.liveness import INTERRUPTED


@dataclass(frozen=True)
class Kind:
    noun: str
    method: str  # completes "Pages were collected by ..."
    leads: tuple[str, ...] = ("topics",)  # the analyses that answer the question it was run for


KINDS = {
    "sampling_walk": Kind("Survey", "sampling", ("measure", "topics", "size")),
    "wander_walk": Kind("Random walks", "random walks along forward links", ("survival", "drift")),
    "bfs_levels": Kind("Breadth-first crawl", "a breadth-first crawl", ("levels",)),
    "focused_crawl": Kind("Focused crawl", "a focused crawl", ("harvest",)),
    "average_clicks": Kind("Click distances", "a search in order of average-clicks", ("clicks",)),
    "geo_crawl": Kind("Geographic crawl", "a geographically focused crawl", ("geo",)),
    "import": Kind("Imported pages", "importing an earlier crawl"),
}


def kind_of(info: RunInfo) -> Kind:
    return KINDS.get(info.spider, Kind("Crawl", f"the spider {info.spider}"))


def is_finished(info: RunInfo) -> bool:
    return not (info.end_reason or INTERRUPTED).startswith(INTERRUPTED)


def ending(info: RunInfo) -> str:
    if info.end_reason is None:
        return "is still going, or was killed"
    if not is_finished(info):
        return f"was {info.end_reason}"
    return f"ended: {info.end_reason.rstrip('.')}"
