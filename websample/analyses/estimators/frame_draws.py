"""Estimates from uniform draws with replacement."""

import numpy as np

from websample.analyses.estimators.design import Design, Floats, Totals
from websample.analyses.estimators.listed import Listed
from websample.strategies.base import Record

MIN_REPEATS = 5


class FrameDrawsDesign(Design):
    """The frame's size follows from how often it drew the same page twice."""

    def __init__(self, record: Record) -> None:
        rows = Listed(record).row_of[record["frame_draws"]]
        self._counts = counts = np.bincount(rows[rows >= 0], minlength=len(record["pages"]))
        draws, self._repeats = counts.sum(), counts @ (counts - 1) // 2
        self.sized = bool(self._repeats >= MIN_REPEATS)
        self._each = (draws - 1) / 2 / (self._repeats + 1) if self.sized else 1.0
        super().__init__("frame draws", self._each * counts.astype(float))

    def totals(self, values: Floats) -> Totals:
        total = self.weights @ values
        deviations = values - total / max(self.weights.sum(), 1e-300)
        scatter = self._each * np.sqrt(self._counts)[:, None] * deviations
        return Totals(total, [scatter], [total / np.sqrt(self._repeats + 1)])
