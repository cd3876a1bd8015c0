"""A run seen as a sample: its design, in the rows of its graph."""

from weakref import WeakKeyDictionary

import numpy as np

from websample.analyses.data import RunData
from websample.analyses.estimators.design import Design, Floats
from websample.analyses.estimators.designs import design_of_record, unweighted
from websample.analyses.estimators.stride import STRIDE
from websample.pages.outcome import NON_RESPONSE

SPIDER = "sampling_walk"

_samples: WeakKeyDictionary[RunData, "Sample"] = WeakKeyDictionary()


class Sample:
    """`rows` are the graph's rows that the design covers, in the design's order."""

    def __init__(self, run: RunData, stride: int = STRIDE) -> None:
        graph = run.graph
        self.unread = graph.has_outcome(*NON_RESPONSE)
        if is_sampling_run(run):
            self.design = design_of_record(run.record, stride)
            self.rows = graph.row_of[run.record["pages"]]
        else:
            self.design = _design_of_crawl(run)
            self.rows = np.arange(len(graph.pages), dtype=np.int32)
        self.weights = np.zeros(len(graph.pages))
        self.weights[self.rows] = self.design.weights
        self.fetched = np.zeros_like(graph.fetched)
        self.fetched[self.rows] = graph.fetched[self.rows]


def sample_of(run: RunData) -> Sample:
    """Worked out once for each run."""
    if run not in _samples:
        _samples[run] = Sample(run)
    return _samples[run]


def is_sampling_run(run: RunData) -> bool:
    return run.info.spider == SPIDER and "pages" in run.record


def _design_of_crawl(run: RunData) -> Design:
    graph, info = run.graph, run.info
    if info.spider == "import":
        return unweighted(len(graph.pages), "an import holds only what its files held")
    links = np.bincount(graph.links.ids, minlength=len(graph.urls))
    followed = links > np.bincount(graph.nofollow.ids, minlength=len(graph.urls))
    followed[graph.seeds] = True
    if not np.any(followed & ~graph.barred & (graph.row_of < 0)):
        return Design("census", np.ones(len(graph.pages)))
    design = unweighted(len(graph.pages), f"a {info.spider} run is not a fair sample of a web")
    if info.spider == "wander_walk" and info.arguments.get("jump"):
        design.weights = _pagerank_weights(run)
    return design


def _pagerank_weights(run: RunData) -> Floats:
    from websample.analyses.networks.walks import henzinger_weights

    return henzinger_weights(run)
