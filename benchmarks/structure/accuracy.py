"""The structure analyses against networkx, full graphs and published fits.

    python -m benchmarks.structure.accuracy --data FOLDER [--runs 20] [--figures FOLDER]

Crawls run in memory, with true labels.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import networkx as nx
import numpy as np

from benchmarks.webs import hollins, wikispeedia
from websample.analyses.citations import applies, citations
from websample.analyses.drift import drift
from websample.analyses.levels import levels, link_distances
from websample.analyses.memory import MemoryRun
from websample.analyses.networks.page_graph import page_graph
from websample.analyses.networks.power_law import fit_power_law
from websample.analyses.ranks import ranks
from websample.analyses.survival import survival
from websample.offline.graph import GraphWeb
from websample.offline.synthetic import SyntheticWeb
from websample.report import save_result
from websample.strategies.base import Strategy
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.link_draws import LinkDraws
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits
from websample.strategies.sampling.adaptive import AdaptiveSampling
from websample.strategies.wander_walk import WanderWalk

SPIDERS = {BfsLevels: "bfs_levels", WanderWalk: "wander_walk"}


def crawl(web: GraphWeb, strategy: Strategy, seeds: Sequence[str], pages: int = 10**7) -> MemoryRun:
    delays = random.Random(0)  # so that answers come out of order
    found = crawl_in_memory(
        strategy, web.reply, seeds, Limits(pages, 32, 8), latency=lambda _: delays.expovariate(1)
    )
    return MemoryRun(
        found, web.topics, web.fields, spider=SPIDERS.get(type(strategy), "sampling_walk")
    )


def against_networkx(web: GraphWeb, seeds: Sequence[str]) -> None:
    graph = nx.DiGraph()
    graph.add_nodes_from(web.pages_about())
    graph.add_edges_from((a, b) for a in list(graph) for b in web.reply(a).links if b in graph)
    distances = nx.multi_source_dijkstra_path_length(graph, seeds)
    run = crawl(web, BfsLevels(), seeds)
    found = link_distances(run).tolist()
    same = distances == {
        url: found[page] for page, url in enumerate(run.graph.urls) if url in graph
    }
    print(f"levels of {len(distances):,} pages equal networkx's: {same}")
    print("pages by level:", [level.pages for level in levels(run).levels])

    graph, result = graph.subgraph(distances), ranks(run, top=len(distances))
    ours = result.pagerank, result.hubs, result.authorities
    theirs = nx.pagerank(graph, tol=1e-14, max_iter=1000), *nx.hits(graph, tol=1e-14)
    for name, pages, expected in zip(
        ("PageRank", "hubs", "authorities"), ours, theirs, strict=True
    ):
        scores = {page.url: page.score for page in pages}
        gap = max(abs(scores.get(url, 0) - score) for url, score in expected.items())
        print(f"{name}: largest difference from networkx {gap:.1e}")
    for top in result.by_jump:
        main = int(np.argmax(top.shares))
        print(f"{top.name}: {top.shares[main]:.0%} {result.topics[main]}")


def citation_errors(name: str, web: GraphWeb, seeds: Sequence[str], pages: int, runs: int) -> None:
    whole = citations(crawl(web, BfsLevels(), seeds))
    truth = np.array(whole.matrix)
    print(f"{name}, {pages:,} fetches. {whole.summary()}")
    for draws in False, True:
        measured = []
        for seed in range(100, 100 + runs):
            sampler = AdaptiveSampling(seed)
            run = crawl(web, LinkDraws(sampler, seed) if draws else sampler, seeds, pages)
            if not applies([run]):
                continue
            result, linked = citations(run), page_graph(run.graph)
            topics = run.topics().probabilities[linked.rows]
            naive = topics.T @ (linked.matrix @ topics)
            gaps = abs(np.array(result.matrix) - truth)
            covered = (gaps <= 1.96 * np.array(result.standard_errors))[truth >= 0.001].mean()
            unweighted = abs(naive / naive.sum() - truth).sum()
            measured.append([gaps.sum(), result.error, covered, result.diagonal, unweighted])
        print(f"  citations={draws}: {len(measured)} of {runs} runs gave a matrix")
        if measured:
            words = "    L1 {:.3f}, stated {:.3f}, cells covered {:.0%}, "
            words += "diagonal {:.1%}, unweighted L1 {:.3f}"
            print(words.format(*np.mean(measured, axis=0)))


def wandering(web: GraphWeb, figures: Path | None) -> None:
    everything = crawl(web, BfsLevels(), web.pages_about())
    run = crawl(web, WanderWalk(20), web.pages_about())
    result = drift(run, background=everything)
    print(survival(run).summary())
    for start in result.starts:
        hops = [start.hops[hop] for hop in (0, 1, 2, 5, 20) if hop < len(start.hops)]
        print(
            f"{start.start}: {start.walkers} walkers, memory lost at {start.memory_lost_at};",
            "on topic", *(f"{hop.on_topic or 0:.0%}" for hop in hops),
            "from background", *(f"{hop.from_background:.2f}" for hop in hops),
        )  # fmt: skip
    if figures:
        save_result(result, figures)
        save_result(citations(everything), figures)


def power_laws(folder: Path) -> None:
    for name in "words", "terrorism":
        print(name, fit_power_law(np.loadtxt(folder / f"{name}.txt")))
    degrees, counts = np.loadtxt(folder / "weblinks.hist", skiprows=1).T
    for minimum in 3684, None:
        print("weblinks", fit_power_law(degrees, counts=counts, minimum=minimum))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--figures", type=Path)
    given = parser.parse_args()
    wiki, university = wikispeedia(given.data), hollins(given.data)
    seeds = wiki.pages_about("Science")[:4]
    against_networkx(wiki, seeds)
    wandering(wiki, given.figures)
    power_laws(given.data / "powerlaw")
    citation_errors("Wikispeedia", wiki, seeds, 1500, given.runs)
    citation_errors("Hollins", university, ["http://www.hollins.edu/"], 1500, given.runs)
    synthetic = SyntheticWeb(pages=100_000, seed=1)
    citation_errors("Synthetic web", synthetic, synthetic.seeds, 4000, given.runs)


if __name__ == "__main__":
    main()
