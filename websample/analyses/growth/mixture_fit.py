"""The in-degrees that the mixture model predicts, and the ψ that fits given ones."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize_scalar
from scipy.special import betaln


def log_chance(degrees: ArrayLike, psi: float, links: float) -> Any:
    """A Waring distribution: its tail tends to a power law with exponent 1 + 1/ψ."""
    shift = links * (1 - psi) / psi
    return betaln(np.add(degrees, shift), 1 + 1 / psi) - betaln(shift, 1 / psi)


def fit_psi(degrees: NDArray[Any]) -> float:
    """By maximum likelihood, with as many links a page as the mean in-degree."""
    values, counts = np.unique(degrees, return_counts=True)
    links = degrees.mean()
    best = minimize_scalar(
        lambda psi: -counts @ log_chance(values, psi, links), bounds=(1e-3, 0.999)
    )
    return float(best.x)
