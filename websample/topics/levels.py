"""Topics are paths, such as `Science/Biology/Mammals`; level 1 is the top."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def at_level(topic: str, level: int | None) -> str:
    return "/".join(topic.split("/")[:level])


def roll_up(leaves: Sequence[str], level: int | None) -> tuple[list[str], NDArray[np.float32]]:
    """The topics of a level (None for the leaves), and the matrix that sums leaves into them."""
    parents = [at_level(leaf, level) for leaf in leaves]
    columns = {name: column for column, name in enumerate(sorted(set(parents)))}
    matrix = np.zeros((len(leaves), len(columns)), np.float32)
    matrix[np.arange(len(leaves)), [columns[parent] for parent in parents]] = 1
    return list(columns), matrix


def depth(leaves: Sequence[str]) -> int:
    return max(leaf.count("/") for leaf in leaves) + 1


class Taxonomy:
    def __init__(self, leaves: Sequence[str]) -> None:
        self.leaves = list(leaves)
        matrices = [roll_up(leaves, level)[1] for level in range(1, depth(leaves) + 1)]
        self._ancestors = [matrix.argmax(axis=1) for matrix in matrices]

    def best_leaf(self, probabilities: NDArray[np.float32]) -> str:
        """The likeliest top-level topic, the likeliest child of that, and so on down.

        The likeliest leaf could lie outside the likeliest topic, and contradict it.
        """
        for ancestors in self._ancestors:
            best = np.bincount(ancestors, probabilities).argmax()
            probabilities = probabilities * (ancestors == best)
        return self.leaves[probabilities.argmax()]
