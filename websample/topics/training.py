"""Learn a topic model from labelled texts."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError
from websample.topics.card import ModelCard
from websample.topics.learning import algorithms, measures
from websample.topics.learning.corpus import count_words, useful_terms
from websample.topics.learning.meanings import english_stems, meanings_of
from websample.topics.levels import check_topic_count
from websample.topics.model import TopicModel
from websample.topics.vocabulary import Vocabulary

Algorithm = Literal["linear", "naive-bayes"]

MOST_WEIGHTS = 30_000_000  # terms times topics: the rarest terms give way
MOST_TERMS = 200_000
_FOLDS = 5
_ENOUGH_HELD_OUT = 10_000
_ENOUGH_TO_CALIBRATE = 200
_ENOUGH_WITHOUT_VECTORS = 20_000  # examples; word vectors more than double the work
_MOST_TOPICS_FOR_ALL_ENGLISH = 100  # words that no example holds add 0.14 MB a topic


def train(
    examples: Iterable[tuple[str, str]], *, name: str = "trained", algorithm: Algorithm = "linear"
) -> TopicModel:
    """Learn from (topic, text) pairs. The card holds what cross-validation measured."""
    corpus = count_words(examples)
    topics = sorted(set(corpus.labels))
    check_topic_count(len(topics), "examples that have text")
    columns = {topic: column for column, topic in enumerate(topics)}
    labels = np.array([columns[label] for label in corpus.labels])
    kept = useful_terms(corpus, min(MOST_TERMS, MOST_WEIGHTS // len(topics)))
    if not len(kept):
        raise UserError("the examples share no words but the commonest: give longer texts")
    folds = _folds(labels, corpus.fingerprints)
    meanings = None
    if algorithm == "linear" and corpus.stemming == "en" and len(labels) <= _ENOUGH_WITHOUT_VECTORS:
        if len(topics) <= _MOST_TOPICS_FOR_ALL_ENGLISH:
            kept = np.union1d(kept, corpus.add_terms(english_stems()))
        meanings = meanings_of([corpus.terms[term] for term in kept])
    learn = (
        partial(algorithms.linear, meanings=meanings)
        if algorithm == "linear"
        else algorithms.naive_bayes
    )
    scorer, held_out = learn(corpus.counts[:, kept], labels, topics, folds)

    truth = labels[np.concatenate(folds)]
    confusion = measures.confusion_counts(topics, truth, held_out)
    accuracy = measures.accuracy_by_level(topics, confusion)
    details = {
        "algorithm": algorithm,
        "examples": len(labels),
        "wordless": corpus.wordless,
        "held_out": len(truth),
        "accuracy": accuracy,
        "calibration_error": measures.top_level_calibration_error(topics, truth, held_out),
        "calibrated": algorithm == "linear" and len(truth) >= _ENOUGH_TO_CALIBRATE,
    }
    prior = (np.bincount(labels) / len(labels)).tolist()
    shown = measures.levels_that_hold(accuracy)
    card = ModelCard(name, "", topics, prior, shown, confusion.tolist(), details)
    vocabulary = Vocabulary([corpus.terms[term] for term in kept], corpus.stemming)
    return TopicModel(card, vocabulary, scorer, corpus.languages)


def _folds(labels: NDArray[Any], fingerprints: NDArray[Any]) -> list[NDArray[Any]]:
    """The rows to hold out in turn: even in topics, with copies of a text kept together."""
    _, firsts, text_of = np.unique(fingerprints, return_index=True, return_inverse=True)
    if len(firsts) < 2:
        raise UserError("every example has the same words: give each topic texts of its own")
    fold_of = np.empty(len(firsts), int)
    shuffled = np.random.default_rng(0).permutation(len(firsts))
    fold_of[np.lexsort((shuffled, labels[firsts]))] = np.arange(len(firsts)) % _FOLDS
    count = min(_FOLDS, len(firsts), -(-_ENOUGH_HELD_OUT * _FOLDS // len(labels)))
    return [np.flatnonzero(fold_of[text_of] == fold) for fold in range(count)]
