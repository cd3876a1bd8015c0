"""From pages' topic probabilities to what each page counts for in the topics' shares."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError
from websample.topics.card import ModelCard

Counting = Literal["auto", "soft", "hard", "confusion", "prior-shift"]
# From rows of probabilities to what they count for.
Recount = Callable[[NDArray[Any]], NDArray[Any]]

COUNTING_WORDS: dict[Counting, str] = {
    "auto": "soft counts, corrected for prior shift (Saerens, Latinne and Decaestecker 2002) "
    "as far as the shift stood out from noise",
    "soft": "soft counts",
    "hard": "each page's likeliest topic",
    "confusion": "soft counts passed through the confusion matrix "
    "(Chakrabarti and others 2002, equation 5)",
    "prior-shift": "soft counts corrected for prior shift (Saerens, Latinne and Decaestecker 2002)",
}

_CAUTION = 2.5  # a walk is noisier than its weights alone say, and a correction amplifies noise
_BLOCK = 2048
_EM_STEPS = 300
_EM_TOLERANCE = 1e-5
_PRIOR_PAGES = 1.0  # the training prior counts as so many pages, which keeps EM off the boundary


def resolve_counting(card: ModelCard, counting: Counting = "auto") -> Counting:
    """What `auto` means for a model: only calibrated probabilities can be corrected."""
    return "soft" if counting == "auto" and not card.details.get("calibrated") else counting


def count_topics(
    probabilities: NDArray[Any],
    weights: NDArray[Any],
    card: ModelCard,
    level: int | None = 1,
    counting: Counting = "auto",
) -> NDArray[Any]:
    """Rows whose weighted mean estimates the topics' shares, and whose spread gives its error.

    `probabilities` is pages by the topics of `level`. A row of zeros (no topic) stays so, and
    the others sum to 1. Under a prior-shift correction, entries can lie outside 0 to 1.
    """
    counting = resolve_counting(card, counting)
    classified = np.asarray(probabilities.any(axis=1))
    if counting == "soft" or not weights[classified].any():
        return probabilities
    recount = _recount(probabilities, weights * classified, card, level, counting)
    counted = np.zeros_like(probabilities)
    for block, rows in _blocks(probabilities, classified):
        counted[block] = recount(rows)
    return counted


def _recount(
    probabilities: NDArray[Any],
    weights: NDArray[Any],
    card: ModelCard,
    level: int | None,
    counting: Counting,
) -> Recount:
    if counting == "hard":
        return lambda rows: np.eye(rows.shape[1])[rows.argmax(axis=1)]
    if counting == "confusion":
        truths = truth_given_guess(measured_confusion(card, level)).T
        return lambda rows: rows @ truths
    share, prior = weights / weights.sum(), np.maximum(card.prior_at(level), 1e-9)
    trust = _trust_in_shift(probabilities, share, prior, card) if counting == "auto" else 1.0
    if not trust:
        return lambda rows: rows
    influence = _influence_on_prior(probabilities, share, prior)
    return lambda rows: rows + trust * (influence(rows) - rows)


def _blocks(
    probabilities: NDArray[Any], wanted: NDArray[Any]
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.float64]]]:
    """Rows in double precision, a few at a time: a large run's would not all fit in memory."""
    indexes = np.flatnonzero(wanted)
    for start in range(0, len(indexes), _BLOCK):
        block = indexes[start : start + _BLOCK]
        yield block, probabilities[block].astype(np.float64)


def truth_given_guess(confusion: NDArray[np.float64]) -> NDArray[np.float64]:
    """Columns scaled to 1. A topic that was never guessed is taken at its word."""
    filled = confusion + np.diag(confusion.sum(axis=0) == 0)
    scaled: NDArray[np.float64] = filled / filled.sum(axis=0)
    return scaled


def measured_confusion(card: ModelCard, level: int | None) -> NDArray[np.float64]:
    confusion = card.confusion_at(level)
    if confusion is None:
        raise UserError(
            f"the model {card.name} has no confusion matrix at this level: choose a higher level "
            "such as 1, or train a model on examples"
        )
    return confusion


def _influence_on_prior(
    probabilities: NDArray[Any], share: NDArray[Any], prior: NDArray[Any]
) -> Recount:
    """Re-estimate the prior by EM. The result gives each page's influence on the estimate.

    Plain posteriors would understate the error, since the prior comes from the same pages.
    """
    pull = _PRIOR_PAGES * (share @ share)
    estimate, precision = prior, probabilities.dtype
    for _ in range(_EM_STEPS):
        shift = estimate / prior
        ratios = share / np.maximum(probabilities @ shift.astype(precision), 1e-30)
        mean = shift * (ratios.astype(precision) @ probabilities)
        previous, estimate = estimate, (mean + pull * prior) / (1 + pull)
        if np.abs(estimate - previous).sum() < _EM_TOLERANCE:
            break

    def posteriors(rows: NDArray[Any]) -> NDArray[Any]:
        shifted: NDArray[Any] = rows * (estimate / prior)
        shifted /= shifted.sum(axis=1, keepdims=True)
        return shifted

    products = np.zeros((len(prior), len(prior)))
    for block, rows in _blocks(probabilities, share):
        scaled = posteriors(rows) * np.sqrt(share[block])[:, None]
        products += scaled.T @ scaled
    mean = products.sum(axis=1)  # since each page's posteriors sum to 1
    feedback = (np.diag(mean) - products) / estimate
    gain = np.linalg.inv((1 + pull) * np.eye(len(prior)) - feedback) * (1 + pull)
    return lambda rows: mean + (posteriors(rows) - mean) @ gain.T


def _trust_in_shift(
    probabilities: NDArray[Any], share: NDArray[Any], prior: NDArray[Any], card: ModelCard
) -> float:
    """The part of the soft counts' distance from the prior that chance does not explain."""
    mean, squares = np.zeros((2, len(prior)))
    for block, rows in _blocks(probabilities, share):
        mean += share[block] @ rows
        squares += share[block] @ np.square(rows)
    spread = max((squares - mean**2).sum(), 0)
    noise = _CAUTION * spread * (share @ share + 1 / card.details.get("examples", np.inf))
    return float(1 - noise / max(np.square(mean - prior).sum(), noise, 1e-12))
