"""Which distance better predicts how many clicks people took to reach a goal in Wikispeedia.

python -m benchmarks.navigation.human_paths --data FOLDER
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import pearsonr, spearmanr

from benchmarks.navigation.arena import human_paths
from benchmarks.webs import wikispeedia_pages
from websample.analyses.graph import Graph
from websample.analyses.navigation.distances import shortest_ways
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits

RESAMPLES = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--starts", type=int, default=1_000, help="start pages, drawn at random")
    options = parser.parse_args()
    web, random = wikispeedia_pages(options.data), np.random.default_rng(0)
    crawl = crawl_in_memory(BfsLevels(), web.reply, web.urls, Limits(2 * len(web.urls)))
    graph, ids = Graph.from_log(crawl.log, crawl.planner.record()), crawl.planner.web.ids
    games = defaultdict(list)
    for path in human_paths(options.data):
        games[ids[path[0]]].append((ids[path[-1]], len(path) - 1))
    by_start = []
    for start in random.permutation(sorted(games))[: options.starts]:
        average, plain = shortest_ways(graph, [start])
        goals, taken = np.array(games[start]).T
        rows = np.column_stack([taken, plain.distance[goals], average.distance[goals]])
        by_start.append(rows[np.isfinite(rows[:, 1])])
    taken, clicks, average_clicks = np.vstack(by_start).T
    print(f"{len(taken):,} games from {len(by_start):,} start pages")
    for name, distance in ("clicks", clicks), ("average-clicks", average_clicks):
        rank, linear = spearmanr(distance, taken)[0], pearsonr(distance, taken)[0]
        print(f"{name:<15} Spearman {rank:.3f}   Pearson {linear:.3f}")
    gaps = []
    for _ in range(RESAMPLES):
        drawn = np.vstack([by_start[n] for n in random.choice(len(by_start), len(by_start))])
        ranks = spearmanr(drawn)[0]
        gaps.append(ranks[0, 2] - ranks[0, 1])
    low, high = np.quantile(gaps, [0.025, 0.975])
    print(f"Spearman of average-clicks less that of clicks: {low:+.3f} to {high:+.3f} (95%)")


if __name__ == "__main__":
    main()
