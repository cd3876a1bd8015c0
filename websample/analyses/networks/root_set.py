"""The pages that a query picks out for HITS."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.errors import UserError
from websample.topics.words import stem, words

TITLE_REPEATS = 3
K1, B = 1.2, 0.75  # BM25's usual constants


def root_set(run: RunData, query: str, size: int) -> NDArray[np.intp]:
    """The rows of the pages that hold every word of the query, best first by BM25."""
    terms = sorted(set(map(stem, words(query))))
    if not terms:
        raise UserError(f"the query {query!r} has no word to look for: give one such as `volcano`")
    beginnings = {term[0] for term in terms}  # stemming is slow, and keeps a word's first letter
    counts = np.zeros((len(run.graph.pages), len(terms)))
    lengths = np.zeros(len(counts))
    for row, text in _texts(run):
        found = words(text)
        stems = [stem(word) for word in found if word[0] in beginnings]
        counts[row], lengths[row] = [stems.count(term) for term in terms], len(found)
    rows = np.flatnonzero(counts.all(axis=1))
    if not len(rows):
        raise UserError(f"no page of run {run.info.name!r} has every word of {query!r}: use fewer")
    holders = np.count_nonzero(counts, axis=0)
    rarity = np.log1p((np.count_nonzero(lengths) - holders + 0.5) / (holders + 0.5))
    damping = K1 * (1 - B + B * lengths[rows] / lengths[lengths > 0].mean())
    scores = counts[rows] / (counts[rows] + damping[:, None]) @ rarity
    return rows[np.argsort(-scores, kind="stable")[:size]]


def _texts(run: RunData) -> Iterator[tuple[int, str]]:
    """A page whose HTML was not kept is known by its title, or else by its URL."""
    graph = run.graph
    without_html = graph.fetched.copy()
    for row, document in run.documents():
        without_html[row] = False
        yield row, f"{document.title} " * TITLE_REPEATS + document.text
    titles = run.column("title")
    for row in np.flatnonzero(without_html).tolist():
        yield row, titles[row] or graph.urls[graph.pages[row]]
