"""Positions for drawing a small graph."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

ROUNDS = 200


def stress_layout(linked: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Points as far apart as their paths: stress majorisation (Gansner and others 2004)."""
    count = len(linked)
    wanted = shortest_path(linked, directed=False, unweighted=True)
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 1
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    places = np.random.default_rng(0).normal(size=(count, 2))
    for _ in range(ROUNDS):
        offsets = places[:, None] - places
        pull = weights * wanted / np.maximum(np.linalg.norm(offsets, axis=2), 1e-9)
        places = solve @ (pull[:, :, None] * offsets).sum(axis=1)
    return places
