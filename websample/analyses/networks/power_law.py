"""The discrete power law, fitted as in Clauset, Shalizi and Newman (2009), with weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import log_ndtr, ndtr, zeta

Floats = NDArray[np.float64]

FEWEST_IN_TAIL = 10
FEWEST_DISTINCT = 3
STEEPEST = 20.0
SIGNIFICANCE = 0.1  # the paper's threshold for the sign of a likelihood ratio
_STEP = 1e-4


@dataclass(frozen=True)
class PowerLaw:
    """Pr(k) is proportional to k^-exponent for k from `minimum`."""

    exponent: float
    standard_error: float  # given `minimum`
    minimum: int
    tail_size: float  # values from `minimum`; the effective number if they have weights
    tail_share: float  # of all values, zeros included
    ks_distance: float
    lognormal_ratio: float  # Vuong's normalised log-likelihood ratio; above 0 favours the power law
    lognormal_p: float
    favoured: str  # "power law", "log-normal" or "neither"

    def at_least(self, values: ArrayLike) -> Floats:
        """The fitted share of all values that are this large or larger, from `minimum` up."""
        return self.tail_share * _survival(self.exponent, self.minimum, values)


def fit_power_law(
    values: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    counts: ArrayLike | None = None,
    minimum: int | None = None,
) -> PowerLaw | None:
    """Fit whole numbers by maximum likelihood, from the minimum with the least KS distance.

    `weights` are sampling weights, whose scale does not matter; `counts` say how often each value
    was seen. None if no tail is large and varied enough to fit.
    """
    distinct = np.unique(np.asarray(values))
    index = np.searchsorted(distinct, values)
    weight = np.ones(len(index)) if weights is None else np.asarray(weights, float)
    repeated = weight if counts is None else weight * np.asarray(counts)
    mass, squares = np.bincount(index, repeated), np.bincount(index, repeated * weight)
    kept = (distinct >= (minimum or 1)) & (squares > 0)
    total = mass.sum()
    sizes, mass, squares = distinct[kept].astype(float), mass[kept], squares[kept]
    tails = _tail_sums(mass)
    effective = tails**2 / _tail_sums(squares)

    starts = np.flatnonzero(effective[: 1 - FEWEST_DISTINCT] >= FEWEST_IN_TAIL - 1e-9)
    starts = starts[starts == 0] if minimum else starts
    minimums = np.full(len(starts), minimum) if minimum else sizes[starts]
    exponents = _exponents(minimums, (_tail_sums(mass * np.log(sizes)) / tails)[starts])
    usable = exponents < STEEPEST - _STEP
    if not usable.any():
        return None
    starts, minimums, exponents = starts[usable], minimums[usable], exponents[usable]
    best, distance = _closest(sizes, tails, starts, minimums, exponents)

    start, low, exponent = starts[best], minimums[best], exponents[best]
    shares = mass[start:] / tails[start]
    ratio = _against_lognormal(sizes[start:], shares, low, exponent) * effective[start] ** 0.5
    p_value = 2 * ndtr(-abs(ratio))
    around = np.log(zeta(exponent + _STEP * np.array([-1, 0, 1]), low))
    information = np.diff(around, 2)[0] / _STEP**2
    return PowerLaw(
        exponent=float(exponent),
        standard_error=float((effective[start] * information) ** -0.5),
        minimum=int(low),
        tail_size=float(effective[start]),
        tail_share=float(tails[start] / total),
        ks_distance=distance,
        lognormal_ratio=float(ratio),
        lognormal_p=float(p_value),
        favoured="neither"
        if p_value > SIGNIFICANCE
        else "power law"
        if ratio > 0
        else "log-normal",
    )


def _tail_sums(values: NDArray[np.number]) -> Floats:
    return np.cumsum(values[::-1], dtype=float)[::-1]


def _survival(exponent: ArrayLike, minimum: ArrayLike, values: ArrayLike) -> Floats:
    return np.asarray(zeta(exponent, values) / zeta(exponent, minimum))


def _exponents(minimums: Floats, mean_logs: Floats) -> Floats:
    """Bisect, for all minimums at once, to where the model's mean log equals the data's."""
    low, high = np.full(len(minimums), 1 + 2 * _STEP), np.full(len(minimums), STEEPEST)
    for _ in range(30):
        middle = (low + high) / 2
        fall = np.log(zeta(middle - _STEP, minimums) / zeta(middle + _STEP, minimums))
        too_shallow = fall / (2 * _STEP) > mean_logs
        low, high = np.where(too_shallow, middle, low), np.where(too_shallow, high, middle)
    return np.asarray((low + high) / 2)


def _closest(
    sizes: Floats, tails: Floats, starts: NDArray[np.intp], minimums: Floats, exponents: Floats
) -> tuple[int, float]:
    """The candidate with the least KS distance. A few points bound it, which rules most out."""
    beyond = np.append(tails[1:], 0)

    def gaps(candidate: int | NDArray[np.intp], points: NDArray[np.intp]) -> Floats:
        law, tail = (exponents[candidate], minimums[candidate]), tails[starts[candidate]]
        before = _survival(*law, sizes[points]) - tails[points] / tail
        after = _survival(*law, sizes[points] + 1) - beyond[points] / tail
        return np.asarray(np.maximum(abs(before), abs(after)))

    quantiles = np.linspace(0.98, 0.02, 25)[:, None] * tails[starts]
    probes = np.searchsorted(-tails, -quantiles, side="right") - 1
    bounds = gaps(np.arange(len(starts)), probes).max(axis=0)
    best, least = 0, np.inf
    for candidate in np.argsort(bounds).tolist():
        if bounds[candidate] >= least:
            break
        distance = float(gaps(candidate, np.arange(starts[candidate], len(sizes))).max())
        if distance < least:
            best, least = candidate, distance
    return best, least


def _against_lognormal(sizes: Floats, shares: Floats, minimum: float, exponent: float) -> float:
    """The mean log-likelihood ratio to the best rounded log-normal, in standard deviations."""
    lower, upper = (np.log((sizes + half) / (minimum - 0.5)) for half in (-0.5, 0.5))

    def lognormal(parameters: Floats) -> Floats:
        # Slope at the minimum, not the mean: that runs to minus infinity on a true power law.
        slope, sigma = parameters[0], np.exp(parameters[1])
        above, beyond = (log_ndtr(-slope * sigma - edge / sigma) for edge in (lower, upper))
        inside = np.log(np.maximum(-np.expm1(beyond - above), 1e-300))
        return np.asarray(above + inside - log_ndtr(-slope * sigma))

    mean = shares @ np.log(sizes / (minimum - 0.5))
    spread = np.sqrt(shares @ (np.log(sizes / (minimum - 0.5)) - mean) ** 2)
    fitted = minimize(
        lambda parameters: -shares @ lognormal(parameters),
        [1 / mean - mean / spread**2, np.log(spread) + 0.5],
        method="Nelder-Mead",
        bounds=[(None, None), (-8, 4)],
        options={"xatol": 1e-3, "fatol": 1e-8},
    )
    ratios = -exponent * np.log(sizes) - np.log(zeta(exponent, minimum)) - lognormal(fitted.x)
    return float(shares @ ratios / np.sqrt(shares @ (ratios - shares @ ratios) ** 2))
