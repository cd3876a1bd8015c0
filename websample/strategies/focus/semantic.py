"""Menczer's (2002) semantic distance between the topics of a taxonomy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from websample.topics.levels import depth, roll_up


def semantic_distances(leaves: Sequence[str], shares: ArrayLike) -> NDArray[np.float64]:
    """h = 1 - 2 log Pr(p0) / (log Pr(p1) + log Pr(p2)), for each pair of leaves.

    p0 is their lowest common ancestor, and Pr the share of pages at or under a node. So h is 0
    within a topic, and 1 between topics that meet only at the root.
    """
    mass = np.maximum(np.asarray(shares, float), 1e-12)
    mass /= mass.sum()
    common = np.zeros((len(leaves), len(leaves)))  # log Pr of the lowest common ancestor
    for level in range(1, depth(leaves) + 1):
        ancestor = roll_up(leaves, level)[1].argmax(axis=1)
        under = np.log(np.bincount(ancestor, mass)[ancestor])
        # A topic that has subtopics, and pages of its own, keeps the share of its own level.
        reaches = np.array([leaf.count("/") >= level - 1 for leaf in leaves])
        together = (ancestor[:, None] == ancestor) & reaches[:, None]
        common = np.where(together, under[:, None], common)
    own = common.diagonal()
    distances = 1 - 2 * common / np.minimum(own[:, None] + own, -1e-12)
    np.fill_diagonal(distances, 0)
    return distances.clip(0, 1)
