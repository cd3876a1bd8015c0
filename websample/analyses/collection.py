"""The text that a run collected, without near-duplicates."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from websample.analyses.data import RunData
from websample.analyses.navigation.near_duplicates import NearDuplicates
from websample.analyses.navigation.relevance import check_relevance, goal_of, own_relevance
from websample.errors import UserError
from websample.strategies.focus.goals import THRESHOLDS

_BATCH = 500  # a store streams pages in its own order, so each batch is put back in ours


def collected_texts(
    run: RunData, *, min_relevance: float | None = None
) -> Iterator[dict[str, Any]]:
    """A focused crawl's relevant pages, the best first; of any other run, all its pages.

    Of near-duplicates the first is kept. `min_relevance` defaults to the crawl's own threshold.
    """
    check_relevance(min_relevance)
    rows, relevance = np.flatnonzero(run.graph.fetched), None
    if len(rows) and next(run.documents(rows), None) is None:
        raise UserError(f"run {run.info.name} kept no HTML: crawl with WEBSAMPLE_KEEP_HTML on")
    if goal := goal_of(run):
        relevance = own_relevance(run)
        least = THRESHOLDS[goal[0]] if min_relevance is None else min_relevance
        rows = np.flatnonzero(relevance >= least)
        rows = rows[np.argsort(-relevance[rows], kind="stable")]
    elif min_relevance:
        raise UserError(f"run {run.info.name} is not a focused crawl, so give no least relevance")

    def texts() -> Iterator[dict[str, Any]]:
        topics, seen = run.column("topic"), NearDuplicates()
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            pages = {
                row: (page.url, page.title, " ".join(page.text.split()))
                for row, page in run.documents(batch)
            }
            for row in filter(pages.__contains__, batch.tolist()):
                url, title, text = pages[row]
                if text and seen.add(text):
                    score = None if relevance is None else relevance.item(row)
                    about = {"url": url, "title": title, "topic": topics[row], "relevance": score}
                    yield about | {"text": text}

    return texts()
