"""Two real link graphs as in-memory webs, from the folder of public data."""

import gzip
import re
from collections import Counter
from pathlib import Path

from websample.offline.graph import GraphWeb
from websample.offline.replay import WarcWeb
from websample.pages.outcome import OUTCOME_CODES, Outcome
from websample.pages.urls import canonical

_NOT_HTML = re.compile(r"\.(pdf|jpg|doc|xls|mov|gif|pp[ts]|png|mtw|xml|wmf|js|dot)$", re.IGNORECASE)


def wikispeedia(data: Path) -> GraphWeb:
    """Articles labelled by first subject (West and Leskovec 2012). Those without one are dead."""
    labels = {_url(url): topic for url, topic in _rows(data / "wikispeedia/labels.tsv")}
    return GraphWeb.from_edges(_edges(data / "wikispeedia/links.tsv.gz"), labels)


def wikispeedia_pages(data: Path) -> WarcWeb:
    """The same articles with their text."""
    return WarcWeb(data / "wikispeedia/pages.warc.gz")


def hollins(data: Path, *, html_only: bool = False) -> GraphWeb:
    """A university's site, labelled by top directory: the 11 largest, and "other".

    Every URL counts as a page, unless `html_only` makes PDFs, images and the like `NOT_HTML`.
    """
    edges = _edges(data / "hollins/links.tsv.gz")
    directories = {url: _top_directory(url) for edge in edges for url in edge}
    largest = dict(Counter(filter(None, directories.values())).most_common(11))
    labels = {
        url: directory if directory in largest else "other"
        for url, directory in directories.items()
        if not (html_only and _NOT_HTML.search(url))
    }
    web = GraphWeb.from_edges(edges, labels)
    web.outcomes[~web.live] = OUTCOME_CODES[Outcome.NOT_HTML]
    return web


def _top_directory(url: str) -> str:
    parts = url.partition("?")[0].split("/")
    return parts[3].lower() if len(parts) > 4 else ""


def _edges(path: Path) -> list[tuple[str, str]]:
    return [(_url(source), _url(target)) for source, target in _rows(path)]


def _url(text: str) -> str:
    return canonical(text) or text


def _rows(path: Path) -> list[list[str]]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line.split("\t") for line in content.decode().splitlines()[1:]]
