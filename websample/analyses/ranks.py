"""PageRank and HITS, and how the top pages' topics move with the chance of a jump."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData, TopicMatrix
from websample.analyses.networks.coverage import is_complete
from websample.analyses.networks.link_ranks import Scores, hits, pagerank
from websample.analyses.networks.page_graph import PageGraph, page_graph
from websample.analyses.networks.root_set import root_set
from websample.analyses.networks.topic_mix import Level, Mix, topics_at
from websample.analyses.result import Bars, Chart, Column, Lines, Result, Series, Table
from websample.errors import UserError
from websample.pages.urls import origin_of

JUMPS = (0.9, 0.5, 0.3, 0.15, 0.05, 0.02)
LEADERS = 100  # the top pages whose topics are followed, or a tenth of all if that is fewer
LEAST_JUMP = 0.001
TOPICS_DRAWN = 6


@dataclass(frozen=True)
class Ranked:
    url: str
    score: float  # the scores of all ranked pages sum to 1
    topic: str | None


@dataclass(frozen=True)
class PageSet:
    name: str
    pages: int
    distance: float | None  # L1, from the first set of its list
    shares: list[float]  # in the order of `topics`


@dataclass(frozen=True, kw_only=True)
class Ranks(Result):
    pages: int
    links: int
    jump: float
    query: str | None
    root_set: list[str]  # the best match first
    pagerank: list[Ranked]
    authorities: list[Ranked]  # of the expanded root set, if there is a query
    hubs: list[Ranked]
    topics: list[str]
    jumps: list[float]
    by_jump: list[PageSet]  # all pages, and then the top ones at each of `jumps`
    by_query: list[PageSet]  # the root set, its expansion, and the top authorities and hubs

    def summary(self) -> str:
        text = f"Of {self.pages:,} fetched pages, {self.pagerank[0].url} has the most PageRank."
        if self.authorities:
            about = f" on “{self.query}”" if self.query else ""
            text += f" The best authority{about} is {self.authorities[0].url}."
        return text

    def methods(self) -> str:
        where = " on a query's root set and its neighbours" if self.query else ""
        return (
            f"PageRank (Brin and Page 1998), with a jump probability of {self.jump:g}, and HITS "
            f"(Kleinberg 1999){where} were computed over the links between fetched pages."
        )

    def tables(self) -> list[Table]:
        ranked = [Column("Page", "url"), Column("Score", "number"), Column("Topic")]
        lists = {"PageRank": self.pagerank, "Authorities": self.authorities, "Hubs": self.hubs}
        tables = [
            Table(title, ranked, [(page.url, page.score, page.topic) for page in pages])
            for title, pages in lists.items()
        ]
        columns = [Column("Set"), Column("Pages", "count"), Column("Distance", "number")]
        columns += [Column("Main topic"), Column("Its share", "share")]
        for title, sets in self._sets().items():
            rows = [
                (one.name, one.pages, one.distance, *self._main_topic(one.shares)) for one in sets
            ]
            tables.append(
                Table(title, columns, rows, "Distance is L1, from the first row's topics.")
            )
        return [table for table in tables if table.rows]

    def charts(self) -> list[Chart]:
        urls = [page.url for page in self.pagerank]
        one_site = len(set(map(origin_of, urls))) == 1
        names = [
            url[len(origin_of(url)) :] if one_site else url.partition("://")[2] for url in urls
        ]
        scores = Series("PageRank", [page.score for page in self.pagerank])
        charts: list[Chart] = [Bars("The pages with most PageRank", names, [scores], "PageRank")]
        if self.by_jump:
            shares = np.array([one.shares for one in self.by_jump[1:]]).T
            series = [
                Series(self.topics[topic], shares[topic].tolist(), self.jumps)
                for topic in np.argsort(-shares.max(axis=1))[:TOPICS_DRAWN]
            ]
            title, axis = "Topics of the top pages by PageRank", "share of the top pages"
            charts.append(Lines(title, series, "chance of a jump", axis, log_x=True, shares=True))
        if self.by_query and self.topics:
            order = np.argsort(np.negative(self.by_query[0].shares))[:TOPICS_DRAWN]
            series = [Series(one.name, [one.shares[at] for at in order]) for one in self.by_query]
            labels = [self.topics[topic] for topic in order]
            charts.append(Bars("Topics of the query's pages", labels, series, "share of pages"))
        return charts

    def _sets(self) -> dict[str, list[PageSet]]:
        return {"Topics by jump": self.by_jump, "Topics of the query's pages": self.by_query}

    def _main_topic(self, shares: list[float]) -> tuple[str | None, float | None]:
        return (self.topics[int(np.argmax(shares))], max(shares)) if any(shares) else (None, None)


def applies(runs: Sequence[RunData]) -> bool:
    """In a sample, the links that happen to join fetched pages say little about rank."""
    run = runs[0]
    return run.graph.fetched.sum() > 1 and (run.info.spider == "bfs_levels" or is_complete(run))


def ranks(
    run: RunData,
    *,
    jump: Annotated[float, "PageRank's chance of a jump: 1 minus its damping factor"] = 0.15,
    query: Annotated[
        str | None, "run HITS on the pages with these words, and their neighbours"
    ] = None,
    root: Annotated[int, "the most pages in a query's root set"] = 200,
    top: Annotated[int, "how many pages to list"] = 10,
    level: Level = 1,
) -> Ranks:
    """Section 4.2 of Chakrabarti and others (2002)."""
    if not LEAST_JUMP <= jump <= 1:
        raise UserError(f"jump is {jump}: give a probability from {LEAST_JUMP} to 1, such as 0.15")
    if min(top, root) < 1:
        raise UserError("top and root are numbers of pages: give 1 or more")
    if not run.graph.fetched.any():
        raise UserError(f"run {run.info.name!r} fetched no page: see `analyze outcomes`")
    ranker = _Ranker(run, page_graph(run.graph), topics_at(run, level))
    links = ranker.pages.matrix
    by_query: list[PageSet] = []
    matches = np.zeros(0, np.intp) if query is None else root_set(run, query, root)
    if query is None:
        hubs, authorities = hits(links)
    else:
        roots = np.searchsorted(ranker.pages.rows, matches)
        hubs, authorities, by_query = ranker.around(roots, top)
    scores = pagerank(links, jump)
    partial = "The run left links unfollowed, so these are ranks among its own pages only."
    return Ranks(
        pages=links.shape[0],
        links=links.nnz,
        jump=jump,
        query=query,
        root_set=[run.graph.urls[page] for page in run.graph.pages[matches]],
        pagerank=ranker.listed(scores, top),
        authorities=ranker.listed(authorities, top),
        hubs=ranker.listed(hubs, top),
        topics=ranker.topics.names,
        jumps=list(JUMPS),
        by_jump=ranker.by_jump(scores) if ranker.topics.probabilities.any() else [],
        by_query=by_query,
        warnings=[] if is_complete(run) else [partial],
    )


@dataclass(frozen=True)
class _Ranker:
    run: RunData
    pages: PageGraph
    topics: TopicMatrix

    def listed(self, scores: Scores, top: int) -> list[Ranked]:
        graph, nodes = self.run.graph, _best(scores, top)
        return [
            Ranked(graph.urls[graph.pages[row]], score, self._topic(row))
            for row, score in zip(self.pages.rows[nodes], scores[nodes].tolist(), strict=True)
        ]

    def by_jump(self, scores: Scores) -> list[PageSet]:
        count = min(LEADERS, max(1, len(scores) // 10))
        sets = {"All pages": np.arange(len(scores))}
        for jump in JUMPS:
            scores = pagerank(self.pages.matrix, jump, start=scores, tolerance=1e-4)
            sets[f"Top, jump {jump:g}"] = _best(scores, count)
        return self._described(sets)

    def around(self, roots: NDArray[np.intp], top: int) -> tuple[Scores, Scores, list[PageSet]]:
        """Hubs and authorities among the roots and the pages one link from them, either way."""
        links = self.pages.matrix
        marked, hubs, authorities = np.zeros((3, links.shape[0]))
        marked[roots] = 1
        nodes = np.flatnonzero(marked + links @ marked + links.T @ marked)
        hubs[nodes], authorities[nodes] = hits(links[nodes][:, nodes])
        sets = {"Root set": roots, "With neighbours": nodes}
        sets |= {"Top authorities": _best(authorities, top), "Top hubs": _best(hubs, top)}
        return hubs, authorities, self._described(sets)

    def _described(self, sets: dict[str, NDArray[np.intp]]) -> list[PageSet]:
        by_node = self.topics.probabilities[self.pages.rows]
        mixes = [Mix.of(by_node[nodes]) for nodes in sets.values()]
        return [
            PageSet(name, len(nodes), mix.distance(mixes[0]), mix.shares.tolist())
            for (name, nodes), mix in zip(sets.items(), mixes, strict=True)
        ]

    def _topic(self, row: int) -> str | None:
        probabilities = self.topics.probabilities[row]
        return self.topics.names[probabilities.argmax()] if probabilities.any() else None


def _best(scores: Scores, count: int) -> NDArray[np.intp]:
    """The nodes with the highest scores above 0."""
    least = np.partition(scores, -count)[-count] if count < len(scores) else 0
    nodes = np.flatnonzero((scores >= least) & (scores > 0))
    return nodes[np.argsort(-scores[nodes], kind="stable")[:count]]
