"""Stopping once the intervals are narrow enough."""

from array import array
from collections.abc import Sequence

import numpy as np

from websample.strategies.base import Record

FIRST_CHECK = 100
GROWTH_BETWEEN_CHECKS = 1.08


class Precision:
    """Keeps each page's values, and judges them with the estimators that analyses use."""

    def __init__(self, half_width: float) -> None:
        self.half_width = half_width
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
        from websample.analyses.estimators.designs import design_of_record
        from websample.analyses.estimators.intervals import means, shares

        if not self._rows:
            return False
        design = design_of_record(record)
        given = np.array(self._values, np.float64).reshape(len(self._rows), -1)
        values = np.full((len(design.weights), given.shape[1]), np.nan)
        values[self._rows] = given
        found = (
            means(design, values) if given.shape[1] == 1 else shares(design, np.nan_to_num(values))
        )
        return design.whole and bool(np.all(found.high - found.low <= 2 * self.half_width))
