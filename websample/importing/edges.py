"""A run from edge lists. Every URL in them counts as a live page, without text."""

from array import array
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from websample.analyses.graph import Lists
from websample.files.lists import read_edges
from websample.importing.labels import Labels
from websample.importing.log import ImportLog
from websample.pages.domains import domain_of
from websample.pages.outcome import Outcome
from websample.pages.reading import unread
from websample.store.base import StoredPage
from websample.store.codec import batches


def import_edges(
    log: ImportLog, paths: Sequence[Path], base: str | None, labels: Labels | None
) -> None:
    links, urls = _read_links(log, paths, base), log.ids.urls
    for batch in batches(range(len(urls)), 2000):
        pages = []
        for page in batch:
            targets = dict.fromkeys(links[page].tolist())
            targets.pop(page, None)
            log.add_page(page, Outcome.FETCHED, list(targets))
            fields = unread(urls[page], Outcome.FETCHED, None, domain=domain_of(urls[page])).fields
            pages.append(StoredPage(fields | {"links": [urls[target] for target in targets]}))
            if labels:
                labels.apply(pages[-1])
        log.store.put_pages(log.run, pages)
        log.beat()


def _read_links(log: ImportLog, paths: Sequence[Path], base: str | None) -> Lists:
    """By id, its targets in the files' order. A page's links need not stand together there."""
    ids, ends = log.ids, array("i")
    for path in paths:
        for batch in batches(read_edges(path, base), 10_000):
            pairs = ((source, target or source) for source, target in batch)
            ends.fromlist(ids.of(chain.from_iterable(pairs)))
            log.beat()
    sources, targets = np.asarray(ends, np.int32).reshape(-1, 2).T
    starts = np.concatenate([[0], np.bincount(sources, minlength=len(ids)).cumsum()])
    return Lists(starts, targets[np.argsort(sources, kind="stable")])
