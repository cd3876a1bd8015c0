"""Combine the taxonomy's keywords, word vectors and labelled pages into one matrix of weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from classifiers.taxonomy import Leaf
from websample.topics.learning.calibration import calibrate
from websample.topics.levels import at_level, roll_up
from websample.topics.scorer import COUNT_POWER, Scorer
from websample.topics.vocabulary import Vocabulary
from websample.topics.word_vectors import WordVectors
from websample.topics.words import chunks

_RIDGE = 1.0
# The pages favour small, odd categories, so they may move a leaf's prior only a little.
_OFFSET_PENALTY = 4.0


class Learner:
    def __init__(self, leaves: Sequence[Leaf], english: WordVectors) -> None:
        self.topics = [leaf.topic for leaf in leaves]
        self.vocabulary = Vocabulary(english.terms)
        self._rarity = english.rarity
        keywords = (self.vocabulary.count(chunks(leaf.text)) for leaf in leaves)
        self._closeness = np.column_stack(
            [english.closeness(rows, 1 + np.log(counts)) for rows, counts in keywords]
        )

    def count(self, texts: Sequence[str]) -> csr_matrix:
        rows, counts = zip(*(self.vocabulary.count(chunks(text)) for text in texts), strict=True)
        parts = np.concatenate(counts), np.concatenate(rows), np.cumsum([0, *map(len, rows)])
        return csr_matrix(parts, shape=(len(texts), len(self._rarity)), dtype=np.float32)

    def fit(self, counts: csr_matrix, labels: Sequence[str]) -> Scorer:
        """Keywords score each leaf. A ridge regression on the pages scores each top-level topic.

        The two are mixed and calibrated on the regression's leave-one-out scores.
        """
        pages = np.bincount(counts.indices, minlength=counts.shape[1])
        idf = np.sqrt(self._rarity * np.log1p(len(labels) / (pages + 3))).astype(np.float32)
        features = normalize(counts.power(COUNT_POWER).multiply(idf).tocsr())
        tops, to_top = roll_up(self.topics, 1)
        truth = np.eye(len(tops))[[tops.index(at_level(label, 1)) for label in labels]]
        targets = truth - 1 / len(tops)
        inverse = np.linalg.inv((features @ features.T).toarray() + _RIDGE * np.eye(len(labels)))
        duals = inverse @ targets
        left_out = targets - duals / inverse.diagonal()[:, None]
        factors, offset = calibrate(
            [features @ self._closeness, left_out @ to_top.T],
            (truth @ to_top.T) > 0,
            [20.0, 20.0],
            _OFFSET_PENALTY,
        )
        learned = (features.T @ duals * factors[1]).astype(np.float32)
        weights = self._closeness * np.float32(factors[0]) + learned[:, to_top.argmax(axis=1)]
        return _in_bytes(weights, idf, offset)


def _in_bytes(weights: NDArray[Any], idf: NDArray[Any], offset: NDArray[Any]) -> Scorer:
    step = np.abs(weights).max() / 127
    return Scorer(
        np.round(weights / step).astype(np.int8),
        np.zeros(len(offset), np.float32),
        idf,
        offset.astype(np.float32),
        np.array(np.sqrt(step), np.float32),  # damping takes the root of any factor
    )
