"""How well a model did on texts that it had not seen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.topics.learning.calibration import calibration_error
from websample.topics.levels import Taxonomy, depth, roll_up

# A level is shown by default if most pages get the right topic there.
SHOWN_ACCURACY = 0.5


def confusion_counts(
    topics: Sequence[str], labels: NDArray[Any], probabilities: NDArray[Any]
) -> NDArray[np.int64]:
    """Texts by true and guessed leaf."""
    taxonomy = Taxonomy(topics)
    counts = np.zeros((len(topics), len(topics)), np.int64)
    for label, row in zip(labels, probabilities, strict=True):
        counts[label, taxonomy.best(row)] += 1
    return counts


def accuracy_by_level(topics: Sequence[str], confusion: NDArray[Any]) -> list[float]:
    matrices = (roll_up(topics, level)[1] for level in range(1, depth(topics) + 1))
    return [float(np.trace(up.T @ confusion @ up) / confusion.sum()) for up in matrices]


def levels_that_hold(accuracy: Sequence[float]) -> int:
    return max(1, sum(share >= SHOWN_ACCURACY for share in accuracy))


def top_level_calibration_error(
    topics: Sequence[str], labels: NDArray[Any], probabilities: NDArray[Any]
) -> float:
    up = roll_up(topics, 1)[1]
    top = probabilities @ up
    return calibration_error(top.max(axis=1), top.argmax(axis=1) == up.argmax(axis=1)[labels])
