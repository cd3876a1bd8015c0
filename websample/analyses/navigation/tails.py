"""Curves of the chance of being neighbours, and least-squares fits of their tails."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

FEWEST_NEIGHBOURS = 10  # pairs in a bin, for its share to be shown and fitted
_FEWEST_IN_TAIL = 3


@dataclass(frozen=True)
class Curve:
    threshold: float  # λ
    distances: list[float]
    probabilities: list[float]


def curves(counts: NDArray[Any], distances: NDArray[Any], thresholds: Any) -> list[Curve]:
    """`counts` is by bin, then by how many thresholds a pair exceeds."""
    at_least = counts[:, ::-1].cumsum(axis=1)[:, ::-1]
    found = []
    for threshold, neighbours in zip(thresholds, at_least.T[1:], strict=True):
        kept = neighbours >= FEWEST_NEIGHBOURS
        shares = neighbours[kept] / at_least[kept, 0]
        found.append(Curve(threshold, distances[kept].tolist(), shares.tolist()))
    return found


def critical_distance(lexical: list[Curve]) -> float | None:
    """The one ρ* at which lines that are flat and then fall as a power best fit all the curves."""
    usable = [curve for curve in lexical if len(curve.distances) > _FEWEST_IN_TAIL]
    if not usable:
        return None

    def misfit(corner: float) -> float:
        total = 0.0
        for curve in usable:
            x, y = np.log(np.maximum(curve.distances, corner)), np.log(curve.probabilities)
            design = np.column_stack([x, np.ones(len(x))])
            total += float(((design @ np.linalg.lstsq(design, y)[0] - y) ** 2).sum())
        return total

    corners = sorted({distance for curve in usable for distance in curve.distances})
    return min(corners[: 1 - _FEWEST_IN_TAIL], key=misfit)


def power_tail(curve: Curve, start: float | None) -> tuple[float | None, float | None]:
    """α and c in Pr = c ρ^-α, from `start` on."""
    x, y = _tail(curve, np.inf if start is None else start)
    if len(x) < _FEWEST_IN_TAIL:
        return None, None
    slope, intercept = np.polyfit(np.log(x), y, 1).tolist()
    return -slope, float(np.exp(intercept))


def exponential_tail(curve: Curve, start: float) -> tuple[float | None, float | None]:
    """ξ and c in Pr = c ξ^-μ, from `start` on."""
    x, y = _tail(curve, start)
    if len(x) < _FEWEST_IN_TAIL:
        return None, None
    slope, intercept = np.polyfit(x, y, 1).tolist()
    return float(np.exp(-slope)), float(np.exp(intercept))


def _tail(curve: Curve, start: float) -> tuple[NDArray[Any], NDArray[Any]]:
    distances = np.array(curve.distances)
    return distances[distances >= start], np.log(curve.probabilities)[distances >= start]
