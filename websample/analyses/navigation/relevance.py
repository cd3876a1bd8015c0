"""Which of a run's pages are relevant."""

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.errors import UserError
from websample.strategies.focus.goals import THRESHOLDS, find_topic, is_under


def goal_of(run: RunData) -> tuple[str, str] | None:
    """The kind of a focused crawl's goal, and the goal as it was typed."""
    arguments = run.info.arguments if run.info.spider == "focused_crawl" else {}
    return next(((kind, arguments[kind]) for kind in THRESHOLDS if arguments.get(kind)), None)


def own_relevance(run: RunData) -> NDArray[np.float64]:
    """By row, as the crawl judged it; NaN for a URL that gave no page."""
    return np.where(run.graph.fetched, np.array(run.column("relevance"), float), np.nan)


def topic_relevance(run: RunData, topic: str) -> NDArray[np.float64]:
    """By row, the probability of a topic; NaN for a URL that gave no page."""
    leaves = run.topics(None)
    if not leaves.names:
        raise UserError(
            f"run {run.info.name} has no topics: give it some with `websample classify --run`"
        )
    topic = find_topic(leaves.names, topic)
    under = [is_under(leaf, topic) for leaf in leaves.names]
    return np.where(run.graph.fetched, leaves.probabilities[:, under].sum(axis=1), np.nan)


def check_relevance(least: float | None) -> None:
    if least is not None and not 0 <= least <= 1:
        raise UserError(f"relevance runs from 0 to 1, so {least} cannot be its minimum")
