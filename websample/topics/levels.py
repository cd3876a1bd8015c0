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
