"""The item that every spider yields: one for each URL asked for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.pages.document import Document
from websample.strategies.planner import Reply


class PageItem(dict[str, Any]):
    """Its keys are what feeds and the store hold (docs/stores.md). Attributes stay out of feeds."""

    reply: Reply  # what the planner will hear
    document: Document | None = None  # only when the outcome is `fetched`
    probabilities: NDArray[np.float32] | None = None  # by leaf of the model; None if unclassified
    notes: dict[str, Any] | None = None  # what `observe` returned, for the strategy
    ip_address: str | None = None  # the server's, unless a proxy stood between
