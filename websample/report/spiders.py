"""How a report speaks of each spider's runs."""

from dataclasses import dataclass

from websample.analyses.data import RunInfo


@dataclass(frozen=True)
class Kind:
    noun: str
    method: str  # completes "Pages were collected by ..."
    leads: tuple[str, ...] = ("topics",)  # the analyses that answer the question it was run for


KINDS = {
    "sampling_walk": Kind("Survey", "a sampling random walk", ("measure", "topics", "size")),
    "wander_walk": Kind("Random walks", "random walks along forward links", ("survival",)),
    "bfs_levels": Kind("Breadth-first crawl", "a breadth-first crawl", ("levels",)),
    "link_sample": Kind("Link sample", "following random links of sampled pages", ("citations",)),
    "focused_crawl": Kind("Focused crawl", "a focused crawl", ("harvest",)),
    "average_clicks": Kind("Click distances", "a search in order of average-clicks", ("clicks",)),
    "geo_crawl": Kind("Geographic crawl", "a geographically focused crawl", ("geo",)),
    "import": Kind("Imported pages", "importing an earlier crawl"),
}


def kind_of(info: RunInfo) -> Kind:
    return KINDS.get(info.spider, Kind("Crawl", f"the spider {info.spider}"))


def ending(info: RunInfo) -> str:
    if info.end_reason is None:
        return "is still going, or was killed"
    return f"ended: {info.end_reason.rstrip('.')}"
