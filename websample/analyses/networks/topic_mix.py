"""The topics of a set of pages by soft counts, and L1 distances between such sets."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData, TopicMatrix
from websample.analyses.estimate import estimate_shares
from websample.analyses.estimators.sample import sample_of
from websample.errors import UserError

Z = 1.96  # standard errors in a 95% interval

Level = Annotated[int, "the level of the taxonomy; 1 is the top"]
Background = Annotated[RunData | None, "a sampling run or full crawl that gives the web's topics"]


@dataclass(frozen=True)
class Mix:
    shares: NDArray[np.float64]
    errors: NDArray[np.float64]  # standard errors
    pages: int  # those with a topic

    @classmethod
    def of(cls, probabilities: NDArray[Any], *, unseen: float = 1.0) -> "Mix":
        """From independent draws. `unseen` is the share of the population that was not drawn."""
        rows = probabilities[probabilities.any(axis=1)]
        count = max(len(rows), 1)
        shares = rows.sum(axis=0, dtype=float) / count
        spread = np.maximum(np.square(rows).sum(axis=0, dtype=float) / count - shares**2, 0)
        return cls(shares, np.sqrt(unseen * spread / max(count - 1, 1)), len(rows))

    def distance(self, other: "Mix | None") -> float | None:
        """From 0 to 2, or None if either side has no pages."""
        if not (self.pages and other and other.pages):
            return None
        return float(abs(self.shares - other.shares).sum())

    def noise(self, other: "Mix | None") -> float | None:
        """The distance to expect between such samples of one and the same population."""
        if not (self.pages and other and other.pages):
            return None
        return expected_l1(np.hypot(self.errors, other.errors))


def expected_l1(errors: NDArray[Any]) -> float:
    """The mean L1 size of normal errors with these standard deviations."""
    return float(np.sqrt(2 / np.pi) * errors.sum())


def topics_at(run: RunData, level: int) -> TopicMatrix:
    """A run's topics, which may be none."""
    if level < 1:
        raise UserError(f"level is {level}: give 1 for the top of the taxonomy, or more")
    return run.topics(level)


def required_topics(run: RunData, level: int) -> TopicMatrix:
    topics = topics_at(run, level)
    if not topics.probabilities.any():
        raise UserError(
            f"no page of run {run.info.name!r} has a topic: use a run whose pages have text "
            "that its model can read"
        )
    return topics


def has_topics(run: RunData) -> bool:
    return bool(run.topics(1).probabilities.any())


def population_mix(run: RunData, level: int, names: list[str]) -> Mix:
    """The topics of the web that a run stands for, weighted as its pages were drawn."""
    topics = required_topics(run, level)
    if topics.names != names:
        raise UserError(
            f"run {run.info.name!r} has different topics from the run it is compared with: "
            "crawl both with the same model"
        )
    estimate = estimate_shares(run, topics.probabilities)
    plain = Mix.of(topics.probabilities)
    # Another such crawl would have met other pages, so its counts are not exact either.
    unplanned = sample_of(run).design.kind == "no sample"
    return Mix(estimate.value, plain.errors if unplanned else estimate.standard_error, plain.pages)


def caveats(run: RunData | None) -> list[str]:
    """A warning, if the run does not stand for its whole web."""
    if run is None or not (shortfall := sample_of(run).design.shortfall):
        return []
    return [f"Run {run.info.name} stands for only part of its web: {shortfall}."]
