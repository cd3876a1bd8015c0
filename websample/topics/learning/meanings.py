"""Word vectors for a corpus's stems, so that an example also teaches words of like meaning."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from websample.topics.word_vectors import WordVectors
from websample.topics.words import STOP_WORDS, stem


def english_stems() -> list[str]:
    return list(_stem_vectors()[0])


def meanings_of(stems: Sequence[str]) -> NDArray[np.float32]:
    """A unit vector for each English stem, and zeros for any other."""
    rows, vectors = _stem_vectors()
    return vectors[[rows.get(term, -1) for term in stems]]


@cache
def _stem_vectors() -> tuple[dict[str, int], NDArray[np.float32]]:
    """Each stem's row, and the mean direction of its words. The last row is of zeros."""
    english = WordVectors.load()
    stop_words = set(map(stem, STOP_WORDS))
    rows: dict[str, int] = {}
    vectors = np.zeros_like(english.vectors)
    for term, vector in zip(map(stem, english.terms), english.vectors, strict=True):
        if term not in stop_words:
            vectors[rows.setdefault(term, len(rows))] += vector
    return rows, normalize(vectors[: len(rows) + 1])
