"""Topics are paths, such as `Science/Biology/Mammals`; level 1 is the top."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError

MOST_TOPICS = 1000  # a run's record holds the confusion matrix, which grows as the square


def at_level(topic: str, level: int | None) -> str:
    return "/".join(topic.split("/")[:level])


def topic_key(topic: str) -> str:
    """Equal for spellings that differ only in case, letter width or a final full stop."""
    return unicodedata.normalize("NFKC", topic).casefold().rstrip(".")


def roll_up(leaves: Sequence[str], level: int | None) -> tuple[list[str], NDArray[np.float32]]:
    """The topics of a level (None for the leaves), and the matrix that sums leaves into them."""
    parents = [at_level(leaf, level) for leaf in leaves]
    columns = {name: column for column, name in enumerate(sorted(set(parents)))}
    matrix = np.zeros((len(leaves), len(columns)), np.float32)
    matrix[np.arange(len(leaves)), [columns[parent] for parent in parents]] = 1
    return list(columns), matrix


def depth(leaves: Sequence[str]) -> int:
    return max(leaf.count("/") for leaf in leaves) + 1


def check_topic_count(count: int, source: str) -> None:
    if count < 2:
        raise UserError(f"a model needs at least 2 topics, and the {source} name {count}")
    if count > MOST_TOPICS:
        raise UserError(
            f"the {source} name {count:,} topics, and a model holds at most {MOST_TOPICS:,}: "
            "merge them, as `websample train --max-topics` does for paths"
        )


class Taxonomy:
    def __init__(self, leaves: Sequence[str]) -> None:
        matrices = [roll_up(leaves, level)[1] for level in range(1, depth(leaves))]
        self._ancestors = [matrix.argmax(axis=1) for matrix in matrices]

    def best(self, probabilities: NDArray[np.float32]) -> int:
        """The leaf reached by taking the likeliest top-level topic, its likeliest child and so on.

        The likeliest leaf could lie outside the likeliest topic, and contradict it.
        """
        for ancestors in self._ancestors:
            best = np.bincount(ancestors, probabilities).argmax()
            probabilities = probabilities * (ancestors == best)
        return int(probabilities.argmax())
