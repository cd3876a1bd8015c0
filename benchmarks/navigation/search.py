"""Fetches until a link to the goal is seen, on the pairs that people played in Wikispeedia.

The crawl is given the goal's title and text as `like`: neither its URL nor its links.

python -m benchmarks.navigation.search --data FOLDER
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.navigation.arena import Arena, human_paths, wikispeedia_arena
from websample.strategies.focus.crawl import focused_strategy
from websample.strategies.focus.goals import ExampleGoal
from websample.strategies.focus.judge import Judge, StrategyName


def fetches(arena: Arena, path: Sequence[str], name: StrategyName) -> int:
    """Every request counts, even those in flight when the link was seen, but not the goal's."""
    example = arena.parsed(path[-1])[0]
    judge = Judge(ExampleGoal(arena.lexicon, example.title, example.text), name)
    strategy = focused_strategy(name, "like", path[-1])
    return len(arena.crawl(strategy, judge, path[:1], len(arena.truth.urls))) - 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--model", default="built-in", help="a model file")
    parser.add_argument("--pairs", type=int, default=300)
    parser.add_argument("--random-seed", type=int, default=0)
    parser.add_argument("--strategies", nargs="+", default=["learned", "lexical", "bfs"])
    options = parser.parse_args()
    arena = wikispeedia_arena(options.data, options.model)
    paths = random.Random(options.random_seed).sample(human_paths(options.data), options.pairs)
    counts = {"people": [len(path) - 1 for path in paths]}
    counts |= {name: [fetches(arena, path, name) for path in paths] for name in options.strategies}
    for name, values in counts.items():
        print(f"{name:<9}median {np.median(values):5.1f}   mean {np.mean(values):6.1f}")


if __name__ == "__main__":
    main()
