"""A run's pages, links and sample, as rows."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError
from websample.pages.outcome import Outcome
from websample.store.base import StoredPage
from websample.store.run import Run

Row = dict[str, Any]

LINK_FIELDS = ("source", "target", "nofollow", "redirect", "outcome")
SAMPLE_FIELDS = ("url", "title", "domain", "language", "model_topic", "topic", "weight")


def pages_in_order(
    run: Run, rows: NDArray[Any], fields: Sequence[str] | None = None, html: bool = False
) -> Iterator[tuple[int, StoredPage]]:
    """The same order from either store."""
    step = 200 if html else 2000
    for start in range(0, len(rows), step):
        wanted = rows[start : start + step]
        found = dict(run.stored_pages(wanted, fields=fields, html=html))
        yield from ((row, found[row]) for row in wanted.tolist() if row in found)


def page_rows(
    run: Run, fields: Sequence[str] | None = None, topic: str | None = None
) -> Iterator[Row]:
    """Every URL that has an outcome, or the pages on `topic`. A sampling run's have a `weight`.

    `fields` limits what is read, and may name `html` and `text`.
    """
    graph, outcomes, weights = run.graph, run.column("outcome"), None
    if ("weight" in fields) if fields else run.info.spider == "sampling_walk":
        from websample.analyses.weights import page_weights

        weights = page_weights(run).tolist()
    from_html = {"html", "text"}.intersection(fields or ())
    rows = _rows_on(run, topic) if topic else np.arange(len(graph.pages))
    for row, page in pages_in_order(run, rows, fields, bool(from_html)):
        page.fields["outcome"] = outcomes[row]  # a page fetched twice may have been stored twice
        if weights is not None:
            page.fields["weight"] = weights[row]
        if from_html:
            page.fields |= _from_html(page, "text" in from_html)
        yield page.fields


def link_rows(run: Run) -> Iterator[Row]:
    """The links of fetched pages. `redirect` is where the target is known to lead, and `outcome`
    is what became of the URL that the link ends at."""
    graph, urls = run.graph, run.graph.urls
    names = np.array([*(outcome.value for outcome in Outcome), None], object)
    outcome_by_row = names[np.append(graph.outcomes, len(Outcome))]
    outcomes = outcome_by_row[graph.row_of[graph.resolved]].tolist()
    moved = np.flatnonzero(graph.resolved != np.arange(len(urls)))
    redirects = {int(page): urls[graph.resolved[page]] for page in moved}
    for row in np.flatnonzero(graph.fetched).tolist():
        source, nofollow = urls[graph.pages[row]], set(graph.nofollow[row].tolist())
        for link in graph.links[row].tolist():
            yield {
                "source": source,
                "target": urls[link],
                "nofollow": link in nofollow,
                "redirect": redirects.get(link),
                "outcome": outcomes[link],
            }


def sample_rows(run: Run, size: int, seed: int) -> list[Row]:
    """Near-uniform pages, so each stands for as many as the next. `topic` is left to be filled."""
    from websample.analyses.weights import page_weights, uniform_sample

    rows = uniform_sample(run, size, seed)
    weight = float(page_weights(run).sum()) / max(len(rows), 1)
    return [
        {name: page.fields.get(name) for name in SAMPLE_FIELDS}
        | {"model_topic": page.fields.get("topic"), "topic": None, "weight": weight}
        for _, page in pages_in_order(run, rows, SAMPLE_FIELDS)
    ]


def _rows_on(run: Run, typed: str) -> NDArray[np.intp]:
    from websample.strategies.focus.goals import find_topic, is_under

    if run.info.model is None:
        raise UserError(f"{run.info.name!r} has no topics. Import it again with --labels")
    topic = find_topic(run.info.model.topics, typed)
    return np.flatnonzero([bool(own) and is_under(own, topic) for own in run.column("topic")])


def _from_html(page: StoredPage, with_text: bool) -> Row:
    from websample.pages.document import Document

    html = page.html.decode(errors="replace") if page.html else None
    text = Document(page.fields["url"], html).text if html and with_text else None
    return {"html": html, "text": text}
