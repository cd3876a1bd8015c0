"""Which of a run's links it could have followed, and whether it followed them all."""

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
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
    graph = run.graph
    if run.info.spider == "import":
        return True
    waiting = (graph.row_of < 0) & ~graph.barred
    if waiting[graph.seeds].any() or waiting[graph.frame].any():
        return False
    return not (
        waiting[graph.backlinks.ids].any() or waiting[graph.links.ids][followable(graph)].any()
    )


def _pairs(lists: Lists) -> NDArray[np.int64]:
    return lists.rows.astype(np.int64) << 32 | lists.ids
