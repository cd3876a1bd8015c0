"""Shares, means and counts under a design, with 95% intervals."""

from dataclasses import dataclass

import numpy as np

from websample.analyses.estimators.design import Design, Floats, Mask, Totals

Z = 1.96
COLUMNS_AT_ONCE = 64


@dataclass(frozen=True)
class Estimates:
    """By column. All are NaN if no row counts."""

    value: Floats
    low: Floats
    high: Floats
    standard_error: Floats
    effective_size: float  # the simple random sample that would be as precise


def shares(design: Design, matrix: Floats) -> Estimates:
    """The mean of the rows that are not all zero. Each of those sums to 1."""
    counted = np.asarray(matrix.any(axis=1))
    value, error = _ratios(design, matrix, counted)
    value = np.maximum(value, 0)
    return _wilson(design, value / value.sum(), error, counted)


def means(design: Design, values: Floats) -> Estimates:
    """Each column's mean over the rows without a NaN. Values from 0 to 1 are taken as shares."""
    counted = np.asarray(~np.isnan(values).any(axis=1))
    value, error = _ratios(design, np.nan_to_num(values), counted)
    given = values[counted]
    value = np.clip(value, given.min(axis=0), given.max(axis=0)) if len(given) else value
    if np.all((given >= 0) & (given <= 1)):
        return _wilson(design, value, error, counted)
    size = design.effective_size(counted)
    error = error * (1 + 4 / max(size, 1))  # few pages understate their own spread
    if np.all(given >= 0) and np.all(value > 0):  # sizes and degrees are skewed
        return Estimates(value, *_log_interval(value, error), error, size)
    return Estimates(value, value - Z * error, value + Z * error, error, size)


def counts(design: Design, members: Mask) -> Estimates:
    """How many of the population each column marks. The design must be `sized`."""
    columns = np.column_stack([members, np.ones(len(members))])
    totals = design.totals(columns)
    error = _errors(totals, columns, np.zeros(members.shape[1]))
    seen = members.sum(axis=0, dtype=float)
    value = np.maximum(totals.total[:-1], seen)
    if not design.exact:  # draws that all agree still leave room for one that would not
        error = np.hypot(error, design.weights @ (design.weights - 1) / design.weights.sum())
    low, high = _log_interval(value - seen, error)
    size = design.effective_size(np.asarray(members.any(axis=1)))
    return Estimates(value, seen + low, seen + high, error, size)


def _ratios(design: Design, values: Floats, counted: Mask) -> tuple[Floats, Floats]:
    ratios, errors = np.full((2, values.shape[1]), np.nan)
    if design.weights @ counted > 0:
        for start in range(0, values.shape[1], COLUMNS_AT_ONCE):
            block = slice(start, start + COLUMNS_AT_ONCE)
            columns = np.hstack([values[:, block], counted[:, None]], dtype=float)
            totals = design.totals(columns)
            base = totals.total[-1] if totals.total[-1] > 0 else design.weights @ counted
            ratios[block] = ratio = totals.total[:-1] / base
            errors[block] = _errors(totals, columns, ratio) / base
    return ratios, errors


def _errors(totals: Totals, columns: Floats, ratio: Floats) -> Floats:
    """The standard error of each column's total, less `ratio` times the last column's."""

    def variance(scatter: Floats, factors: Floats | None = None) -> Floats:
        squares = scatter[:, -1:] * ratio
        squares -= scatter[:, :-1]
        squares *= squares
        return np.asarray(squares.sum(axis=0) if factors is None else factors**2 @ squares)

    none = np.zeros(columns.shape[1] - 1)
    sampling = np.max([none, *map(variance, totals.scatters)], axis=0)
    bias = sum((variance(shift[None]) for shift in totals.shifts), none)
    hidden = none if totals.hidden is None else variance(columns, totals.hidden)
    return np.asarray(np.sqrt(sampling + bias + hidden))


def _wilson(design: Design, share: Floats, error: Floats, counted: Mask) -> Estimates:
    """Wilson intervals. No column may claim a larger sample than all of them together show."""
    if design.exact or np.isnan(share).any():
        return Estimates(share, share, share, error, float(counted.sum()))
    binomial, variance = share * (1 - share), np.maximum(error**2, 1e-18)
    overall = binomial.sum() / variance.sum()
    plain = design.effective_size(counted)
    # Strata and votes can beat a plain sample, but a few pages that happen to agree prove little.
    overall = min(overall, plain * min(4, 1 + plain / 50)) if overall > 0 else plain
    size = np.minimum(np.maximum(binomial, error + 1e-9) / variance, overall)
    centre = (size * share + Z**2 / 2) / (size + Z**2)
    half = Z * np.sqrt(size * binomial + Z**2 / 4) / (size + Z**2)
    low, high = np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)
    return Estimates(share, low, high, error, float(overall))


def _log_interval(value: Floats, error: Floats) -> tuple[Floats, Floats]:
    factor = np.exp(Z * np.sqrt(np.log1p((error / np.maximum(value, 1e-9)) ** 2)))
    return value / factor, value * factor
