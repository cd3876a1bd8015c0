"""What a run keeps of its model, so that analyses do not need the model itself."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.topics.levels import depth, roll_up


@dataclass(frozen=True)
class ModelCard:
    """All of it is JSON: a run stores `dataclasses.asdict(card)`."""

    name: str
    identity: str  # a digest of the weights
    topics: list[str]  # the leaves, as paths, in the order of a page's probabilities
    prior: list[float]  # the leaves' shares in training
    shown_levels: int = 1  # the levels that are accurate enough to show by default
    confusion: list[list[float]] = field(default_factory=list)  # held out; true by predicted
    details: dict[str, Any] = field(default_factory=dict)  # listed in docs/topics.md

    def prior_at(self, level: int | None) -> NDArray[np.float64]:
        prior: NDArray[np.float64] = np.asarray(self.prior) @ roll_up(self.topics, level)[1]
        return prior

    def confusion_at(self, level: int | None) -> NDArray[np.float64] | None:
        """Held-out pages by true and guessed topic, or None if that level was not measured."""
        deepest = depth(self.topics)
        measured = self.details.get("measured_levels", deepest)
        if not self.confusion or min(level or deepest, deepest) > measured:
            return None
        matrix = roll_up(self.topics, level)[1]
        counts: NDArray[np.float64] = matrix.T @ np.asarray(self.confusion, float) @ matrix
        return counts
