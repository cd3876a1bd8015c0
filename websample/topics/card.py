"""What a run keeps of its model, so that analyses do not need the model itself."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class ModelCard:
    """All of it is JSON: a run stores `dataclasses.asdict(card)`."""

    name: str
    identity: str  # a digest of the weights
    topics: list[str]  # the leaves, as paths, in the order of a page's probabilities
    prior: list[float]  # the leaves' shares in training
    shown_levels: int = 1  # the levels that are accurate enough to show by default
    confusion: list[list[float]] = field(default_factory=list)  # held out; true by predicted
    details: dict[str, Any] = field(default_factory=dict)
