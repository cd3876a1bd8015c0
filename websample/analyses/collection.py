"""The text that a run collected, without near-duplicates."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.navigation.near_duplicates import NearDuplicates
from websample.analyses.navigation.relevance import (
    check_relevance,
    goal_of,
    own_relevance,
    topic_relevance,
)
from websample.errors import UserError
from websample.strategies.focus.goals import THRESHOLDS

_BATCH = 500  # a store streams pages in its own order, so each batch is put back in ours


def collected_texts(
    run: RunData,
    *,
    min_relevance: float | None = None,
    topic: str | None = None,
    without: RunData | None = None,
) -> Iterator[dict[str, Any]]:
    """The pages relevant to `topic` or to a focused crawl's goal, the best first; else all pages.

    Of near-duplicates the first is kept. The pages of the run `without` are left out, with their
    near-duplicates. Mistakes are raised by the call, before the first row.
    """
    check_relevance(min_relevance)
    rows, relevance = np.flatnonzero(run.graph.fetched), None
    if len(rows) and next(run.documents(rows), None) is None:
        raise UserError(f"run {run.info.name} kept no HTML: crawl with WEBSAMPLE_KEEP_HTML on")
    if goal := ("topic", topic) if topic else goal_of(run):
        relevance = topic_relevance(run, topic) if topic else own_relevance(run)
        least = THRESHOLDS[goal[0]] if min_relevance is None else min_relevance
        rows = np.flatnonzero(relevance >= least)
        rows = rows[np.argsort(-relevance[rows], kind="stable")]
    elif min_relevance:
        raise UserError(f"run {run.info.name} is not a focused crawl: name a topic to judge it by")
    return _distinct_texts(run, rows, relevance, without)


def _distinct_texts(
    run: RunData, rows: NDArray[Any], relevance: NDArray[Any] | None, without: RunData | None
) -> Iterator[dict[str, Any]]:
    topics, seen, held = run.column("topic"), NearDuplicates(), set()
    if without:
        held = {without.graph.urls[page] for page in without.graph.pages[without.graph.fetched]}
        for _, page in without.documents():
            seen.add(page.text)
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        pages = {
            row: (page.url, page.title, " ".join(page.text.split()))
            for row, page in run.documents(batch)
        }
        for row in filter(pages.__contains__, batch.tolist()):
            url, title, text = pages[row]
            if text and url not in held and seen.add(text):
                score = None if relevance is None else relevance.item(row)
                about = {"url": url, "title": title, "topic": topics[row], "relevance": score}
                yield about | {"text": text}
