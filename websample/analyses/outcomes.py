"""What could not be fetched or classified, and why, with a page that links to each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.graph import Graph
from websample.analyses.result import Cell, Column, Result, Table
from websample.pages.outcome import NON_RESPONSE, OUTCOME_CODES, Outcome

# For each outcome: the words that follow a count of them, and what it means.
WORDS = {
    Outcome.FETCHED: ("fetched", "A live HTML page, which was read"),
    Outcome.REDIRECTED: ("redirected", "It leads to another URL"),
    Outcome.NOT_HTML: ("not HTML", "A PDF, an image or another kind of file"),
    Outcome.DEAD: ("dead", "The page or its host is not there"),
    Outcome.REFUSED: ("refused", "The server wanted a login, or turned the crawler away"),
    Outcome.THROTTLED: ("throttled", "The server kept asking the crawler to slow down"),
    Outcome.SERVER_ERROR: ("server error", "The server failed, on retries too"),
    Outcome.TIMED_OUT: ("timed out", "No full answer came in time"),
    Outcome.TOO_LARGE: ("too large", "Over the limit on a page's size"),
    Outcome.BLOCKED_BY_ROBOTS: ("blocked by robots.txt", "The site asks crawlers to keep out"),
    Outcome.OUT_OF_SCOPE: ("out of scope", "Outside the part of the web being crawled"),
    Outcome.GUARDED_ADDRESS: ("guarded address", "Its host is on a private network"),
    Outcome.TRAP: ("trap", "It looks like one of an endless series of URLs"),
}
FAILURES = NON_RESPONSE | {Outcome.DEAD, Outcome.GUARDED_ADDRESS}


@dataclass(frozen=True)
class OutcomeCount:
    outcome: str
    urls: int  # that the run asked for
    not_followed: int  # that it saw and ruled out without asking
    example: str | None


@dataclass(frozen=True)
class Failure:
    url: str
    outcome: str
    status: int | None
    reason: str | None
    linking_pages: int  # fetched pages that link to it, directly or through redirects
    linked_from: str | None  # the first of them


@dataclass(frozen=True)
class Unclassified:
    reason: str
    pages: int
    example: str


@dataclass(frozen=True, kw_only=True)
class Outcomes(Result):
    asked: int
    fetched: int
    non_response: int  # URLs that may be live pages, but could not be read
    outcomes: list[OutcomeCount]
    failures: list[Failure]  # the most linked first, and what robots.txt blocks last
    unclassified: list[Unclassified]

    @property
    def without_topic(self) -> int:
        return sum(row.pages for row in self.unclassified)

    def summary(self) -> str:
        text = describe_counts(self.outcomes)
        if self.without_topic:
            text += f" {counted(self.without_topic, 'page')} got no topic."
        return text

    def methods(self) -> str:
        unclassified = f"; {counted(self.without_topic, 'page')} could not be classified"
        return (
            f"Of {counted(self.asked, 'URL')} tried, {self.fetched:,} gave a live HTML page and"
            f" {self.non_response:,} could not be read (refused, blocked or failed)"
            f"{unclassified if self.without_topic else ''}."
        )

    def tables(self) -> list[Table]:
        return [self.counts_table(), self._failures_table(), self._unclassified_table()]

    def counts_table(self) -> Table:
        columns = [Column("Outcome"), Column("URLs", "count"), Column("Share", "share")]
        columns += [Column("Meaning"), Column("Example", "url")]
        rows: list[list[Cell]] = []
        for row in self.outcomes:
            name, meaning = WORDS[Outcome(row.outcome)]
            if row.urls:
                rows.append([name, row.urls, row.urls / self.asked, meaning, row.example])
            if row.not_followed:
                rows.append([f"{name}, not tried", row.not_followed, None, meaning, row.example])
        note = "These are counts of the URLs that this run met, not estimates for the whole web."
        return Table("What became of each URL", columns, rows, note)

    def _failures_table(self) -> Table:
        columns = [Column("URL", "url"), Column("Outcome"), Column("Why")]
        columns += [Column("Linking pages", "count"), Column("Linked from", "url")]
        rows = [
            (
                row.url,
                WORDS[Outcome(row.outcome)][0],
                row.reason or (row.status and f"HTTP {row.status}") or None,
                row.linking_pages,
                row.linked_from,
            )
            for row in self.failures
        ]
        return Table(
            "Broken and unreadable URLs",
            columns,
            rows,
            "The most linked come first, and those that robots.txt blocks come last.",
        )

    def _unclassified_table(self) -> Table:
        columns = [Column("Why"), Column("Pages", "count"), Column("Example", "url")]
        rows = [(row.reason, row.pages, row.example) for row in self.unclassified]
        return Table("Pages with no topic", columns, rows)


def outcomes(run: RunData) -> Outcomes:
    graph = run.graph
    return Outcomes(
        asked=len(graph.pages),
        fetched=int(graph.fetched.sum()),
        non_response=int(graph.has_outcome(*NON_RESPONSE).sum()),
        outcomes=count_outcomes(run),
        failures=_failures(run),
        unclassified=_unclassified(run),
    )


def applies(runs: Sequence[RunData]) -> bool:
    return True


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def count_outcomes(run: RunData) -> list[OutcomeCount]:
    """Every outcome, in a fixed order, even those that did not occur."""
    graph = run.graph
    barred = run.record.get("barred", np.full(len(graph.urls), -1))
    counts = []
    for outcome, code in OUTCOME_CODES.items():
        asked = graph.pages[graph.outcomes == code]
        ruled_out = np.flatnonzero((barred == code) & (graph.row_of < 0))
        example = next((graph.urls[ids[0]] for ids in (asked, ruled_out) if len(ids)), None)
        counts.append(OutcomeCount(outcome.value, len(asked), len(ruled_out), example))
    return counts


def describe_counts(counts: Sequence[OutcomeCount]) -> str:
    tried = [f"{WORDS[Outcome(row.outcome)][0]} {row.urls:,}" for row in counts if row.urls]
    if not tried:
        return "No URL has been tried yet."
    text = f"{counted(sum(row.urls for row in counts), 'URL')} tried: {', '.join(tried)}."
    ruled_out = [
        f"{WORDS[Outcome(row.outcome)][0]} {row.not_followed:,}"
        for row in counts
        if row.not_followed
    ]
    return f"{text} Seen but not followed: {', '.join(ruled_out)}." if ruled_out else text


def _failures(run: RunData) -> list[Failure]:
    graph = run.graph
    rows = np.flatnonzero(graph.has_outcome(*FAILURES))
    if not len(rows):
        return []
    counts, first = _linking_pages(graph, rows)
    statuses, reasons, kinds = run.column("status"), run.column("reason"), list(Outcome)
    failures = [
        Failure(
            url=graph.urls[graph.pages[row]],
            outcome=kinds[graph.outcomes[row]].value,
            status=statuses[row],
            reason=reasons[row],
            linking_pages=int(counts[row]),
            linked_from=graph.urls[graph.pages[first[row]]] if counts[row] else None,
        )
        for row in rows.tolist()
    ]
    return sorted(
        failures, key=lambda one: (one.outcome == Outcome.BLOCKED_BY_ROBOTS, -one.linking_pages)
    )


def _linking_pages(
    graph: Graph, rows: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """By row, for `rows`: how many fetched pages lead to it, and the row of the first."""
    size = len(graph.pages)
    wanted = np.isin(graph.resolved, graph.pages[rows])
    places = np.flatnonzero(wanted[graph.links.ids])
    sources = np.searchsorted(graph.links.starts, places, side="right") - 1
    targets = graph.row_of[graph.resolved[graph.links.ids[places]]].astype(np.int64)
    targets, sources = np.divmod(
        np.unique((targets * size + sources)[graph.fetched[sources]]), size
    )
    first = np.full(size, size)
    np.minimum.at(first, targets, sources)
    return np.bincount(targets, minlength=size), first


def _unclassified(run: RunData) -> list[Unclassified]:
    graph, reasons = run.graph, run.column("unclassified")
    return [
        Unclassified(reason, pages, graph.urls[graph.pages[reasons.index(reason)]])
        for reason, pages in Counter(filter(None, reasons)).most_common()
    ]
