"""The two classifiers. Each returns its scorer and the probabilities of the held-out texts."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from websample.topics.learning.calibration import calibrate
from websample.topics.learning.descent import descend
from websample.topics.levels import roll_up
from websample.topics.scorer import COUNT_POWER, Scorer, damped, softmax

Array = NDArray[Any]
Weights = tuple[Array, Array]  # terms by topics, and a bias for each topic

# Word occurrences times topics, past which exact solving gives way to a few stochastic passes.
LARGE_PROBLEM = 2e7
_USUAL_SCALE = 6.0
_MEANING_WEIGHT = 0.7  # of a text's summed word vectors, beside its words


def naive_bayes(
    counts: csr_matrix, labels: Array, topics: Sequence[str], folds: Sequence[Array]
) -> tuple[Scorer, Array]:
    """Multinomial, with add-one smoothing (Chakrabarti and others 2002, equation 1)."""

    def fit(rows: Array) -> Weights:
        learner = MultinomialNB(alpha=1.0)
        with np.errstate(divide="ignore"):  # a fold can lack a topic
            for part in np.array_split(rows, 1 + len(rows) // 20_000):
                learner.partial_fit(counts[part], labels[part], classes=np.arange(len(topics)))
        return np.ascontiguousarray(
            learner.feature_log_prob_.T, np.float32
        ), learner.class_log_prior_

    held_out = softmax(_held_out_scores(fit, counts, folds))
    weights, bias = fit(np.arange(len(labels)))
    return Scorer(weights, bias.astype(np.float32)), held_out


def linear(
    counts: csr_matrix,
    labels: Array,
    topics: Sequence[str],
    folds: Sequence[Array],
    meanings: Array | None = None,
) -> tuple[Scorer, Array]:
    """Support vector machines on TF-IDF, calibrated on their held-out scores.

    In a deep taxonomy a leaf also gets the score of its top-level topic, which is learned from
    all the examples under it. `meanings` holds a vector for each term. A text's sum of them is
    linear in its words, so what is learned from it folds back into the words' weights.
    """
    counts.data **= COUNT_POWER
    tfidf = TfidfTransformer().fit(counts)
    features = tfidf.transform(counts, copy=False)
    if meanings is not None:
        meanings = _MEANING_WEIGHT * meanings
        features = hstack([features, csr_matrix(features @ meanings)], "csr")
    large = features.nnz * len(topics) > LARGE_PROBLEM
    groupings = [np.arange(len(topics))]
    top_names, top_matrix = roll_up(topics, 1)
    if 1 < len(top_names) < len(topics):
        groupings.append(top_matrix.argmax(axis=1))

    def fitter(group_of: Array) -> Callable[[Array], Weights]:
        return lambda rows: _machines(features[rows], group_of[labels[rows]], group_of, large)

    scores = [_held_out_scores(fitter(group_of), features, folds) for group_of in groupings]
    expected = [_USUAL_SCALE / len(groupings)] * len(groupings)
    truth = np.eye(len(topics), dtype=bool)[labels[np.concatenate(folds)]]
    factors, offset = calibrate(scores, truth, expected)
    held_out = softmax(damped(np.tensordot(factors, scores, 1)) + offset)
    weights = np.zeros((features.shape[1], len(topics)), np.float32)
    bias = np.zeros(len(topics), np.float32)
    for factor, group_of in zip(factors.tolist(), groupings, strict=True):
        part, intercept = fitter(group_of)(np.arange(len(labels)))
        weights += factor * part
        bias += factor * intercept
    if meanings is not None:
        weights = weights[: len(meanings)] + meanings @ weights[len(meanings) :]
    idf, scale = tfidf.idf_.astype(np.float32), np.ones((), np.float32)
    return Scorer(weights, bias, idf, offset.astype(np.float32), scale), held_out


def _machines(features: csr_matrix, groups: Array, group_of: Array, large: bool) -> Weights:
    """One machine for each group against the rest, copied to each of the group's topics."""
    weights, bias = (descend if large else _solve)(features, groups, group_of.max() + 1)
    return weights.take(group_of, axis=1), bias[group_of]


def _solve(features: csr_matrix, groups: Array, count: int) -> Weights:
    weights = np.zeros((features.shape[1], count), np.float32)
    bias = np.full(count, -1.0)  # the margin, for a group that has no example here
    present = np.unique(groups)
    if len(present) > 1:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            warnings.filterwarnings("ignore", "The number of unique classes")
            learner = LinearSVC(dual=True, tol=0.01, random_state=0).fit(features, groups)
        sides = np.array([-1, 1], np.float32) if len(present) == 2 else 1
        weights[:, present], bias[present] = learner.coef_.T * sides, learner.intercept_ * sides
    return weights, bias


def _held_out_scores(
    fit: Callable[[Array], Weights], features: csr_matrix, folds: Sequence[Array]
) -> Array:
    scores = []
    for fold in folds:
        weights, bias = fit(np.setdiff1d(np.arange(features.shape[0]), fold))
        scores.append(features[fold] @ weights + bias)
    return np.concatenate(scores)
