"""Backlinks from what the user already has: edge lists, WARC and WAT files, and earlier runs."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path

from websample.errors import UserError
from websample.files.lists import read_edges
from websample.pages.outcome import Outcome
from websample.sources.index import IndexedBacklinks, PageLinks
from websample.store.open import open_store
from websample.store.run import Run

# Below these, indexing takes about a second, and nothing is left in the cache.
KEEP_FROM_BYTES = 2**20
KEEP_FROM_PAGES = 5_000

logger = logging.getLogger(__name__)


def file_backlinks(paths: Sequence[Path]) -> IndexedBacklinks:
    for path in paths:
        if not path.is_file():
            raise UserError(f"backlinks must be read again on resuming: {path} is not a plain file")
    state = [(path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    if sum(size for size, _ in state) < KEEP_FROM_BYTES:
        return IndexedBacklinks.temporary(chain.from_iterable(map(_file_links, paths)))

    def pages() -> Iterator[PageLinks]:
        for path in paths:
            logger.info("Indexing the links of %s, which later runs will not need to do", path)
            yield from _file_links(path)

    return IndexedBacklinks.kept([str(path.resolve()) for path in paths], state, pages)


def run_backlinks(name: str, store_location: str | None) -> IndexedBacklinks:
    with open_store(store_location) as store:
        run = Run(store, name)
        info = run.info
        if info.progress.get("spent", 0) < KEEP_FROM_PAGES:
            return IndexedBacklinks.temporary(_run_links(run))
        return IndexedBacklinks.kept(
            [store.location, name], [info.started, info.updated], partial(_run_links, run)
        )


def _file_links(path: Path) -> Iterator[PageLinks]:
    from websample.files.warc import is_warc

    if is_warc(path):
        from websample.sources.archives import archive_links

        yield from archive_links(path)
        return
    for source, edges in groupby(read_edges(path), itemgetter(0)):
        yield PageLinks(source, [target for _, target in edges if target])


def _run_links(run: Run) -> Iterator[PageLinks]:
    graph = run.graph
    urls, redirected = graph.urls, graph.has_outcome(Outcome.REDIRECTED)
    for row, page in enumerate(graph.pages.tolist()):
        nofollow = set(graph.nofollow[row].tolist())
        links = [urls[link] for link in graph.links[row].tolist() if link not in nofollow]
        yield PageLinks(urls[page], links, bool(redirected[row]))
