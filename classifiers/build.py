"""Rebuild the built-in model: python -m classifiers.build --data FOLDER [--vectors]"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.model_selection import StratifiedKFold

from classifiers.data import read_dmoz
from classifiers.embed import write_word_vectors
from classifiers.learn import Learner
from classifiers.taxonomy import Leaf, read_taxonomy
from websample.topics.card import ModelCard
from websample.topics.learning import measures
from websample.topics.levels import at_level, roll_up
from websample.topics.model import BUILT_IN, BUILT_IN_FILE, TopicModel
from websample.topics.word_vectors import WordVectors

FOLDS = 10


def cross_validate(
    learner: Learner, counts: csr_matrix, labels: Sequence[str], splits: Any
) -> NDArray[np.float32]:
    """Each page's probabilities from a model built, and calibrated, without its fold."""
    probabilities = np.zeros((len(labels), len(learner.topics)), np.float32)
    for learning, held_out in splits:
        scorer = learner.fit(counts[learning], [labels[row] for row in learning])
        for row in held_out:
            probabilities[row] = scorer.probabilities(counts[row].indices, counts[row].data)
    return probabilities


def build(
    leaves: Sequence[Leaf], labels: Sequence[str], texts: Sequence[str], folds: int = FOLDS
) -> TopicModel:
    learner = Learner(leaves, WordVectors.load())
    topics, counts = learner.topics, learner.count(texts)
    tops = [at_level(label, 1) for label in labels]
    splits = StratifiedKFold(folds, shuffle=True, random_state=1).split(tops, tops)
    held_out = cross_validate(learner, counts, labels, splits)

    # Only a page's top-level topic is sure to be in the taxonomy, so any leaf of it stands in.
    stand_in = {at_level(topic, 1): leaf for leaf, topic in enumerate(topics)}
    truth = np.array([stand_in[top] for top in tops])
    confusion = measures.confusion_counts(topics, truth, held_out)
    second, second_pages = _second_level_accuracy(topics, labels, held_out)
    accuracy = [measures.accuracy_by_level(topics, confusion)[0], second]
    details = {
        "algorithm": "keywords, word vectors and examples",
        "examples": len(labels),
        "held_out": len(labels),
        "accuracy": accuracy,
        "second_level_pages": second_pages,
        "calibration_error": measures.top_level_calibration_error(topics, truth, held_out),
        "calibrated": True,
        "measured_levels": 1,
        "about": "Measured on English pages listed in DMOZ. It will be less accurate on others.",
    }
    prior = held_out.mean(axis=0).tolist()
    shown = measures.levels_that_hold(accuracy)
    card = ModelCard(BUILT_IN, "", topics, prior, shown, confusion.tolist(), details)
    return TopicModel(card, learner.vocabulary, learner.fit(counts, labels), ["en"])


def _second_level_accuracy(
    topics: Sequence[str], labels: Sequence[str], probabilities: NDArray[Any]
) -> tuple[float, int]:
    """Among the pages whose second-level DMOZ category has the name of one of ours."""
    names, matrix = roll_up(topics, 2)
    columns = {name.casefold(): column for column, name in enumerate(names)}
    truth = np.array([columns.get(label.casefold(), -1) for label in labels])
    named = truth >= 0
    confusion = measures.confusion_counts(names, truth[named], probabilities[named] @ matrix)
    return float(np.trace(confusion) / max(named.sum(), 1)), int(named.sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--vectors", action="store_true", help="make the word vectors again first")
    arguments = parser.parse_args()
    leaves = read_taxonomy()
    labels, texts = read_dmoz(arguments.data, {at_level(leaf.topic, 1) for leaf in leaves})
    if arguments.vectors:
        write_word_vectors()
    model = build(leaves, labels, texts)
    model.save(str(BUILT_IN_FILE))
    print(f"{len(leaves)} leaves, {len(model.vocabulary.rows)} words: {model.card.details}")


if __name__ == "__main__":
    main()
