"""True shares from a model's shares and a small labelled sample.

This is prediction-powered inference with a tuned weight on the model (Angelopoulos, Duchi and
Zrnic 2023). The model's error is measured on the labelled pages, so a poor model widens the
intervals but does not bias them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError
from websample.topics.levels import at_level, topic_key

FEWEST_LABELS = 10
_Z = 1.96
_SLIGHT_SPREAD = 0.05


@dataclass(frozen=True)
class LabelledShares:
    names: list[str]  # the model's topics, then those that only the labels name
    share: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    labelled: int
    agreement: float  # the share of labelled pages whose likeliest topic is their label


def labelled_shares(
    names: Sequence[str],
    probabilities: NDArray[Any],
    weights: NDArray[Any],
    labels: dict[int, str],
    level: int | None,
    model: tuple[NDArray[Any], NDArray[Any], NDArray[Any]],
) -> LabelledShares:
    """Shares among classified pages, with 95% intervals.

    `probabilities` and `weights` are by row of the run, and `labels` maps rows, drawn in
    proportion to weight, to topics. `model` is the soft-count shares with their low and high ends.
    """
    weights = weights * probabilities.any(axis=1)
    rows = np.array([row for row in labels if weights[row] > 0], int)
    if len(rows) < FEWEST_LABELS:
        raise UserError(
            f"only {len(rows)} labels are of classified pages in this run's sample, and at least "
            f"{FEWEST_LABELS} are needed: label the pages that `websample export RUN sample` lists"
        )
    topics, columns = _columns(names, [at_level(labels[row], level) for row in rows], level)
    extra = len(topics) - len(names)
    truth = np.eye(len(topics))[columns]
    guesses = np.pad(probabilities[rows].astype(float), ((0, 0), (0, extra)))
    share, low, high = (np.pad(np.asarray(values, float), (0, extra)) for values in model)

    chance = _inclusion(weights, len(rows))[rows]
    part = weights[rows] / chance
    part /= part.sum()
    reliance = _reliance(truth - part @ truth, guesses - part @ guesses, part)
    errors = truth - reliance * guesses
    estimate = np.clip(reliance * share + part @ errors, 0, None)
    estimate /= estimate.sum()

    spread = part @ np.square(errors - part @ errors)
    sampled = np.square(part) @ (1 - chance)
    model_spread = weights @ np.square(probabilities - share[: len(names)]) / weights.sum()
    # A model that says the same of every page shows nothing of the run's error: its weights do.
    by_weights = np.any(high > low) * np.square(weights).sum() / weights.sum() ** 2
    per_page = np.square((high - low) / (2 * _Z)).sum() + _SLIGHT_SPREAD * by_weights
    per_page /= model_spread.sum() + _SLIGHT_SPREAD
    variance = spread * (sampled + per_page) + np.square(reliance * (high - low) / (2 * _Z))
    # A sample can hold none of a rare topic's misses: allow for one that it did not see.
    variance += sampled**2
    pages = 1 / max(sampled + per_page, 1e-12)
    size = np.maximum(estimate * (1 - estimate) / np.maximum(variance, 1e-24), pages)
    agreement = float(np.mean(guesses.argmax(axis=1) == columns))
    return LabelledShares(topics, estimate, *_wilson(estimate, size), len(rows), agreement)


def _columns(
    names: Sequence[str], labels: list[str], level: int | None
) -> tuple[list[str], list[int]]:
    """Match labels to topics whatever their case. A label of the user's own gets a new column."""
    topics = {topic_key(name): name for name in names}
    for label in labels:
        key = topic_key(label)
        if key not in topics and any(topic.startswith(f"{key}/") for topic in topics):
            raise UserError(
                f"the label {label!r} is broader than the topics asked for: use a higher level "
                f"than {level or 'the leaves'}, or give the label in full"
            )
        topics.setdefault(key, label)
    columns = {key: column for column, key in enumerate(topics)}
    return list(topics.values()), [columns[topic_key(label)] for label in labels]


def _inclusion(weights: NDArray[Any], size: int) -> NDArray[Any]:
    """Each row's chance of being among `size` drawn by weight without replacement."""
    if size >= np.count_nonzero(weights):
        return np.ones(len(weights))
    rate = size / weights.sum()
    for _ in range(50):
        chance: NDArray[Any] = -np.expm1(-rate * weights)
        rate *= size / chance.sum()
    return chance


def _reliance(truth: NDArray[Any], guesses: NDArray[Any], part: NDArray[Any]) -> float:
    """The weight on the model that gives the least variance: 0 if it tells nothing."""
    spread = (part @ np.square(guesses)).sum()
    return float(np.clip((part @ (truth * guesses)).sum() / max(spread, 1e-12), 0, 1))


def _wilson(share: NDArray[Any], size: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    pull = _Z**2 / size
    centre = share + pull / 2
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return np.clip((centre - reach) / (1 + pull), 0, 1), np.clip(
        (centre + reach) / (1 + pull), 0, 1
    )
