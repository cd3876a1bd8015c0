"""The item that every spider yields: one for each URL asked for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.pages.document import Document


class PageItem(dict[str, Any]):
    """Its keys are what feeds and the store hold (docs/stores.md). Attributes stay out of feeds."""

    document: Document | None = None  # only when the outcome is `fetched`
    probabilities: NDArray[np.float32] | None = None  # by leaf of the model; None if unclassified
    notes: dict[str, Any] | None = None  # what `observe` returned, for the strategy
