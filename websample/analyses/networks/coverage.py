"""Which of a run's links it could have followed, and whether it followed them all."""

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.estimators.sample import sample_of
from websample.analyses.graph import Graph, Lists


def followable(graph: Graph) -> NDArray[np.bool_]:
    """Beside `graph.links.ids`: whether the link is in scope, no trap and not `nofollow`."""
    allowed = ~graph.barred[graph.links.ids]
    if len(graph.nofollow.ids):
        marked = np.flatnonzero(np.repeat(graph.nofollow.lengths > 0, graph.links.lengths))
        allowed[marked] &= ~np.isin(_pairs(graph.links)[marked], _pairs(graph.nofollow))
    return allowed


def is_complete(run: RunData) -> bool:
    """Whether no link is left to follow. An imported run is the whole of its own web."""
    return run.info.spider == "import" or sample_of(run).design.kind == "census"


def _pairs(lists: Lists) -> NDArray[np.int64]:
    return lists.rows.astype(np.int64) << 32 | lists.ids
