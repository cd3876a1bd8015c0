"""Every pair of pages, counted by lexical distance, semantic distance and shared neighbourhood."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from websample.analyses.data import RunData
from websample.analyses.graph import Graph
from websample.topics.vocabulary import GrowingVocabulary
from websample.topics.words import chunks

THRESHOLDS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)  # λ
_PER_DECADE, _LOWEST_DECADE, _DECADES = 8, -2, 6
# The first bin of ρ also holds all below it, and one more holds all above the last, with infinity.
EDGES = 10 ** (_LOWEST_DECADE + np.arange(_DECADES * _PER_DECADE + 1) / _PER_DECADE)
SEMANTIC_STEPS = 20  # μ is rounded to one of these; one more bin holds pairs without topics

_BLOCK = 256
_DENSE_COLUMNS = 2048
_DENSE_FROM = 0.04  # the share of rows from which a column is quicker to multiply as dense


@dataclass(frozen=True)
class PairCounts:
    """By bin, then by how many of `THRESHOLDS` a pair's overlap exceeds."""

    lexical: NDArray[np.int64]
    semantic: NDArray[np.int64]
    mean_similarity: float


def text_vectors(run: RunData, rows: NDArray[Any]) -> tuple[NDArray[np.intp], csr_array]:
    """Those of `rows` that have words, and their TF-IDF vectors, of unit length."""
    vocabulary = GrowingVocabulary([])
    kept, terms, weights, ends = [], array("i"), array("f"), array("i", [0])
    for row, page in run.documents(rows):
        found, counts = vocabulary.count(chunks(f"{page.title} {page.text}"))
        if len(found):
            kept.append(row)
            terms.frombytes(found.tobytes())
            weights.frombytes((1 + np.log(counts, dtype=np.float32)).tobytes())
            ends.append(len(terms))
    shape = len(kept), len(vocabulary.rows)
    vectors = csr_array((np.asarray(weights), np.asarray(terms), np.asarray(ends)), shape=shape)
    if kept:
        idf = np.log((len(kept) + 1) / np.bincount(vectors.indices), dtype=np.float32)
        vectors.data *= idf[vectors.indices]
        lengths = np.sqrt(np.add.reduceat(vectors.data**2, vectors.indptr[:-1]))
        vectors.data /= np.repeat(lengths, np.diff(vectors.indptr))
    order = np.argsort(kept)  # stores stream in any order
    return np.array(kept, np.intp)[order], vectors[order]


def neighbourhoods(graph: Graph, rows: NDArray[Any]) -> csr_array:
    """For each of `rows`, a 1 for the page, each page it links to and each known to link to it."""
    live = graph.fetched[graph.links.rows]
    sources = [graph.pages[graph.links.rows[live]], graph.backlinks.ids]
    targets = [graph.links.ids[live], graph.pages[graph.backlinks.rows]]
    pages = graph.pages[rows]
    place = np.full(len(graph.urls), -1, np.int32)
    place[pages] = np.arange(len(rows))
    holders = place[graph.resolved[np.concatenate([pages, *sources, *targets])]]
    members = graph.resolved[np.concatenate([pages, *targets, *sources])]
    held = holders >= 0
    ones = np.ones(held.sum(), np.float32)
    matrix = csr_array((ones, (holders[held], members[held])), shape=(len(rows), len(graph.urls)))
    matrix.data[:] = 1
    return matrix


def count_pairs(
    vectors: csr_array, neighbours: csr_array, topics: NDArray[Any], distances: NDArray[Any]
) -> PairCounts:
    """`topics` holds each page's index into the matrix of semantic `distances`, or -1."""
    levels = len(THRESHOLDS) + 1
    shape = (SEMANTIC_STEPS + 2, len(EDGES), levels)
    steps = np.pad(np.rint(distances * SEMANTIC_STEPS), (0, 1), constant_values=shape[0] - 1)
    offsets = (steps * shape[1] * levels).astype(np.int16)
    sizes = np.diff(neighbours.indptr).astype(np.float32)
    counts, total = np.zeros(np.prod(shape) + 1, np.int64), 0.0
    blocks = zip(_products(vectors), _products(neighbours), strict=True)
    for (start, similarity), (_, common) in blocks:
        block = slice(start, start + len(common))
        cells = offsets[topics[block]].take(topics[start:], axis=1)
        cells += _distance_bins(similarity) * np.int16(levels)
        overlap = common / (sizes[block, None] + sizes[start:] - common)
        for threshold in THRESHOLDS:
            cells += overlap > np.float32(threshold)
        repeats = np.tril_indices(len(common))
        cells[repeats], similarity[repeats] = len(counts) - 1, 0
        counts += np.bincount(cells.ravel(), minlength=len(counts))
        total += float(similarity.sum(dtype=np.float64))
    table = counts[:-1].reshape(shape)
    return PairCounts(table.sum(axis=0), table.sum(axis=1), total / int(table.sum()))


def _distance_bins(similarity: NDArray[np.float32]) -> NDArray[np.int16]:
    distance = 1 / np.maximum(similarity, 1e-9) - 1
    bins = (np.log10(np.maximum(distance, 1e-9)) - _LOWEST_DECADE) * _PER_DECADE
    return np.asarray(bins.clip(0, len(EDGES) - 1), np.int16)


def _products(matrix: csr_array) -> Iterator[tuple[int, NDArray[np.float32]]]:
    """For each block of rows, its dot products with itself and all later rows.

    A few common columns cause most of the work, so those go to BLAS. Columns used only once
    matter only to a row's product with itself, and are dropped.
    """
    rows = matrix.shape[0]
    uses = np.bincount(matrix.indices, minlength=matrix.shape[1])
    columns = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses > 1)]
    common = min(np.count_nonzero(uses > max(_DENSE_FROM * rows, 1)), _DENSE_COLUMNS)
    dense, sparse = matrix[:, columns[:common]].toarray(), matrix[:, columns[common:]]
    first, later = 0, sparse.T.tocsr()
    for start in range(0, rows, _BLOCK):
        if start - first >= 8 * _BLOCK:
            first, later = start, sparse[start:].T.tocsr()
        products = dense[start : start + _BLOCK] @ dense[start:].T
        products += (sparse[start : start + _BLOCK] @ later).toarray()[:, start - first :]
        yield start, products
