"""From pages' topic probabilities to what each page counts for in the topics' shares."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError
from websample.topics.card import ModelCard

Counting = Literal["auto", "soft", "hard", "confusion", "prior-shift"]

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
    classified = probabilities.any(axis=1)
    if counting == "soft" or not weights[classified].any():
        return probabilities
    rows = probabilities[classified].astype(np.float64)
    if counting == "hard":
        rows = np.eye(rows.shape[1])[rows.argmax(axis=1)]
    elif counting == "confusion":
        rows = rows @ truth_given_guess(measured_confusion(card, level)).T
    else:
        share = weights[classified] / weights[classified].sum()
        prior = np.maximum(card.prior_at(level), 1e-9)
        trust = _trust_in_shift(rows, share, prior, card) if counting == "auto" else 1.0
        if trust:
            rows += trust * (_shifted(rows, share, prior) - rows)
    counted = np.zeros_like(probabilities)
    counted[classified] = rows
    return counted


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


def _shifted(rows: NDArray[Any], share: NDArray[Any], prior: NDArray[Any]) -> NDArray[Any]:
    """Re-estimate the prior by EM, and return each page's influence on the estimate.

    Plain posteriors would understate the error, since the prior comes from the same pages.
    """
    likelihoods = rows / prior
    pull = _PRIOR_PAGES * (share @ share)
    estimate = prior
    compact = likelihoods.astype(np.float32)
    for _ in range(_EM_STEPS):
        ratios = share / (compact @ estimate.astype(np.float32))
        mean = estimate * (ratios.astype(np.float32) @ compact)
        previous, estimate = estimate, (mean + pull * prior) / (1 + pull)
        if np.abs(estimate - previous).sum() < _EM_TOLERANCE:
            break
    posteriors = likelihoods * estimate
    posteriors /= posteriors.sum(axis=1, keepdims=True)
    mean = share @ posteriors
    feedback = (np.diag(mean) - (posteriors.T * share) @ posteriors) / estimate
    gain = np.linalg.inv((1 + pull) * np.eye(len(prior)) - feedback) * (1 + pull)
    influence: NDArray[Any] = mean + (posteriors - mean) @ gain.T
    return influence


def _trust_in_shift(
    rows: NDArray[Any], share: NDArray[Any], prior: NDArray[Any], card: ModelCard
) -> float:
    """The part of the soft counts' distance from the prior that chance does not explain."""
    mean = share @ rows
    spread = share @ np.square(rows - mean)
    noise = spread.sum() * (share @ share + 1 / card.details.get("examples", np.inf))
    noise *= _CAUTION
    return float(1 - noise / max(np.square(mean - prior).sum(), noise, 1e-12))
