"""Stopping once the intervals are narrow enough."""

from array import array
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from websample.analyses.estimators.designs import design_of_record
from websample.analyses.estimators.intervals import means, shares
from websample.strategies.base import Record
from websample.topics.card import ModelCard
from websample.topics.shares import count_topics

FIRST_CHECK = 100
FEWEST_VALUES = 30
GROWTH_BETWEEN_CHECKS = 1.08


class Precision:
    """Keeps each page's values, and judges them with the estimators that analyses use."""

    def __init__(self, half_width: float, card: ModelCard | None = None) -> None:
        """Values are top-level probabilities from the model of `card`, or else one measure."""
        self.half_width = half_width
        self._card = card and asdict(replace(card, confusion=[]))  # plain, for snapshots
        self._rows = array("i")
        self._values = array("f")
        self._next_check = FIRST_CHECK

    def add(self, row: int, values: Sequence[float] | None) -> None:
        if values:
            self._rows.append(row)
            self._values.extend(values)

    def due(self, rows: int) -> bool:
        if rows < self._next_check:
            return False
        self._next_check = int(rows * GROWTH_BETWEEN_CHECKS)
        return True

    def met(self, record: Record) -> bool:
        design = design_of_record(record)
        if len(self._rows) < FEWEST_VALUES or not design.whole:
            return False
        given = np.array(self._values).reshape(len(self._rows), -1)
        values = np.full((len(design.weights), given.shape[1]), 0.0 if self._card else np.nan)
        values[self._rows] = given
        if self._card:
            found = shares(design, count_topics(values, design.weights, ModelCard(**self._card)))
        else:
            found = means(design, values)
        return bool(np.all(found.high - found.low <= 2 * self.half_width))
