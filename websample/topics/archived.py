"""The pages of web archives, read by the same rules as a crawl's."""

from collections.abc import Iterable, Iterator, Sequence

from websample.files.text import FileName
from websample.files.warc import WarcResponse, read_warc
from websample.pages.document import Document
from websample.pages.reading import REDIRECT_STATUSES, read_response
from websample.pages.urls import canonical

_MOST_HOPS = 5


def document_of(response: WarcResponse) -> Document | None:
    return read_response(response.url, response.status, response.headers, response.body).document


def archived_documents(
    paths: Sequence[FileName], urls: Iterable[str]
) -> Iterator[tuple[str, Document]]:
    """Each of the URLs that the archives hold a page for, directly or through redirects."""
    asked_as = {url: [url] for url in urls}
    redirects: dict[str, str] = {}
    yield from _one_pass(paths, asked_as, redirects)
    targets: dict[str, list[str]] = {}
    for url in asked_as.keys() & redirects.keys():
        target = url
        for _ in range(_MOST_HOPS):
            target = redirects.get(target, target)
        targets.setdefault(target, []).append(url)
    if targets:
        yield from _one_pass(paths, targets, {})


def _one_pass(
    paths: Sequence[FileName], asked_as: dict[str, list[str]], redirects: dict[str, str]
) -> Iterator[tuple[str, Document]]:
    """Removes from `asked_as` the pages that it finds, and notes every redirect."""
    for path in paths:
        for response in read_warc(path):
            if response.status in REDIRECT_STATUSES:
                if target := canonical(response.headers.get("location", ""), response.url):
                    redirects[response.url] = target
            elif response.url in asked_as and (document := document_of(response)):
                yield from ((url, document) for url in asked_as.pop(response.url))
