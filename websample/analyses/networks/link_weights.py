"""Weights under which a run's links stand for a uniform link of each sampled page."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from websample.analyses.data import RunData
from websample.analyses.estimators.sample import sample_of
from websample.analyses.graph import Ids
from websample.analyses.networks.coverage import followable, is_complete

POPULARITY_STEP = 3  # a class of targets has so many times the links of the one before

Floats = NDArray[np.float64]
LinkDesign = Literal["all links", "drawn links", "weighted pairs"]


def link_design(run: RunData) -> LinkDesign | None:
    """None if the links between the run's pages are no fair sample.

    A walk fetches a page because a link led there, so its pairs cannot be weighted page by page.
    Draws among the known URLs can be: whether one was drawn says nothing about another.
    """
    if is_complete(run):
        return "all links"
    kind = sample_of(run).design.kind
    if len(run.record.get("link_targets", ())) and kind != "no sample":
        return "drawn links"
    return "weighted pairs" if kind == "frontier" else None


def link_weights(run: RunData, design: LinkDesign) -> csr_array:
    """By row and row: the estimated chance that a uniform link of one page leads to the other."""
    graph, count = run.graph, len(run.graph.pages)
    row_of = graph.row_of[graph.resolved]
    counted = followable(graph) & np.repeat(graph.fetched, graph.links.lengths)
    if run.info.spider == "import":
        counted &= row_of[graph.links.ids] >= 0
    sources, links = graph.links.rows[counted], graph.links.ids[counted]
    each = 1 / np.maximum(np.bincount(sources, minlength=count), 1)
    weights = np.ones(len(links))
    if design == "drawn links":
        sources, links, weights = _drawn(run, sources, links)
    elif design == "weighted pairs":
        weights = _paired(run, sources, graph.resolved[links], each)
    kept = row_of[links] >= 0
    sources, targets = sources[kept], row_of[links[kept]]
    return csr_array((weights[kept] * each[sources], (sources, targets)), (count, count))


def _drawn(run: RunData, sources: Ids, links: Ids) -> tuple[Ids, Ids, Floats]:
    """A link that was settled counts once, and a page's draws stand for all its open links."""
    graph, record, count = run.graph, run.record, len(run.graph.pages)
    sampled = sample_of(run).weights[sources] > 0
    sources, links = sources[sampled], links[sampled]
    is_open = np.isin(links, record["open_links"])
    ends = graph.resolved[record["link_targets"]]
    answered = (graph.row_of[ends] >= 0) | graph.barred[ends]
    drawers, drawn = (
        graph.row_of[record["link_sources"][answered]],
        record["link_targets"][answered],
    )
    choices = np.bincount(sources[is_open], minlength=count)
    draws = np.bincount(drawers, minlength=count)
    # If the budget ran out in the first turn, a random part of the pages stands for all.
    shortfall = np.count_nonzero(choices) / (np.count_nonzero(choices * draws) or 1)
    return (
        np.concatenate([sources[~is_open], drawers]),
        np.concatenate([links[~is_open], drawn]),
        np.concatenate([np.ones((~is_open).sum()), shortfall * choices[drawers] / draws[drawers]]),
    )


def _paired(run: RunData, sources: Ids, links: Ids, each: Floats) -> Floats:
    """A fetched target counts once, and the drawn ones share out the links that were not tried.

    How many those are is known for each class of target and each citing topic, so the weights are
    scaled to match. Page weights alone would put far too much on the diagonal of a tree of pages.
    """
    weights, count = sample_of(run).weights, len(run.graph.pages)
    targets = run.graph.row_of[links]
    tried = targets >= 0
    stands_for = np.maximum(weights[targets] - 1, 0) * tried
    # A page known through one other alone was bound to have its link back to that one fetched.
    listers = np.bincount(targets[tried], minlength=count)
    only_lister = np.where(listers == 1, np.bincount(targets[tried], sources[tried], count), -1)
    stands_for[only_lister[sources] == targets] = 0

    popularity = np.emath.logn(POPULARITY_STEP, np.bincount(links)[links]).astype(int)
    citing = run.topics(1).probabilities.argmax(axis=1)[sources]
    importance = (weights * each)[sources]
    for groups in popularity, citing:
        wanted = np.bincount(groups, importance * ~tried)
        offered = np.bincount(groups, importance * stands_for)
        stands_for *= np.divide(wanted, offered, np.zeros(len(wanted)), where=offered > 0)[groups]
    return np.asarray(1 + stands_for)
