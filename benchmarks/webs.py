"""Real link graphs as in-memory webs."""

import gzip
import re
from collections import Counter
from pathlib import Path

from websample.offline.folder import FolderWeb
from websample.offline.graph import GraphWeb
from websample.offline.replay import WarcWeb
from websample.pages.document import Document
from websample.pages.outcome import OUTCOME_CODES, Outcome
from websample.pages.urls import canonical, host_of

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


def manual(folder: Path) -> GraphWeb:
    """A folder of HTML, as reached from its home page. Topics are 12 clusters of its texts."""
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer

    served = FolderWeb(folder)
    queue, links, texts = list(served.seeds), {}, []
    known = set(queue)
    for url in queue:
        response = served.respond(url)
        if response.status == 200 and response.content_type.startswith("text/html"):
            document = Document.from_bytes(url, response.body)
            links[url] = [link for link in document.links if host_of(link) == host_of(url)]
            texts.append(document.text[:5000])
            queue += [link for link in links[url] if link not in known]
            known.update(links[url])
    vectors = TfidfVectorizer(sublinear_tf=True, max_features=5000).fit_transform(texts)
    clusters = KMeans(12, n_init=1, random_state=0).fit_predict(vectors)
    labels = {url: f"cluster {cluster}" for url, cluster in zip(links, clusters, strict=True)}
    return GraphWeb.from_edges(((url, link) for url in links for link in links[url]), labels)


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
