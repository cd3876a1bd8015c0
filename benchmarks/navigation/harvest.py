"""Relevant pages collected from an off-topic seed, on a budget equal to the topic's size.

python -m benchmarks.navigation.harvest [--data FOLDER]
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from benchmarks.navigation.arena import Arena, synthetic_arena, wikispeedia_arena
from websample.offline.graph import GraphWeb
from websample.strategies.focus.crawl import focused_strategy
from websample.strategies.focus.goals import ExampleGoal, Goal, QueryGoal, TopicGoal
from websample.strategies.focus.judge import Judge, StrategyName
from websample.topics.levels import at_level

RARE = 0.05
FEWEST_PAGES = 30
FEWEST_SEED_LINKS = 5
SPELT_OUT = {"IT": "information technology"}  # as a query, "it" is a stop word


@dataclass(frozen=True)
class Task:
    topic: str
    relevant: frozenset[str]
    seed: str
    example: str


def tasks(truth: GraphWeb, seed: int) -> list[Task]:
    """Every rare topic, at any level. The seed is a random page under another top-level topic."""
    draw, pages = random.Random(seed), truth.pages_about()
    starts = [url for url in pages if len(truth.reply(url).links) >= FEWEST_SEED_LINKS]
    found = []
    for topic in sorted({at_level(leaf, level) for leaf in truth.topics for level in (1, 2, 3)}):
        relevant = truth.pages_about(topic)
        if FEWEST_PAGES <= len(relevant) < RARE * len(pages):
            start = draw.choice(
                [url for url in starts if truth.topic(url, 1) != at_level(topic, 1)]
            )
            found.append(Task(topic, frozenset(relevant), start, draw.choice(relevant)))
    return found


def goal_of(arena: Arena, task: Task, kind: str) -> Goal:
    """A query is the topic's name, perhaps with a title. An example is one of its pages."""
    if kind == "topic":
        return TopicGoal(arena.lexicon, task.topic)
    name = task.topic.rpartition("/")[2]
    name = SPELT_OUT.get(name, name)
    if kind == "query":
        return QueryGoal(arena.lexicon, name)
    example = arena.parsed(task.example)[0]
    if kind == "title":
        return QueryGoal(arena.lexicon, f"{example.title} {name}")
    return ExampleGoal(arena.lexicon, example.title, example.text)


def collected(arena: Arena, all_tasks: Sequence[Task], kind: str, name: StrategyName) -> int:
    total = 0
    for task in all_tasks:
        judge = Judge(goal_of(arena, task, kind), name)
        strategy = focused_strategy(name, kind)
        urls = arena.crawl(strategy, judge, [task.seed], len(task.relevant))
        total += len(task.relevant.intersection(urls))
    return total


def compare(title: str, arena: Arena, kinds: Sequence[str], seeds: Sequence[int]) -> None:
    """Each topic is crawled once for each of the random `seeds`."""
    drawn = [tasks(arena.truth, seed) for seed in seeds]
    # `priors` fits the starting weights on Wikispeedia's first half, and on another synthetic web.
    halves = [[task for some in drawn for task in some[first::2]] for first in (0, 1)]
    budgets = [sum(len(task.relevant) for task in half) for half in halves]
    print(f"{title}: {len(drawn[0])} topics, {sum(budgets):,} fetches")
    for kind in kinds:
        names = get_args(StrategyName) if kind == "topic" else ("learned", "lexical")
        found = {name: [collected(arena, half, kind, name) for half in halves] for name in names}
        for name, counts in found.items():
            times = sum(found["learned"]) / max(sum(counts), 1)
            print(
                f"  {kind:<6}{name:<9}{sum(counts) / sum(budgets):6.1%}   second half of the topics"
                f"{counts[1] / budgets[1]:6.1%}   learned is {times:.1f} times that",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of public data, for Wikispeedia")
    parser.add_argument("--model", type=Path, help="a Wikispeedia model, instead of training one")
    parser.add_argument(
        "--pages", type=int, default=20_000, help="of the synthetic web; 0 for none"
    )
    parser.add_argument("--random-seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=2, help="crawls of each Wikispeedia topic")
    options = parser.parse_args()
    seeds = range(options.random_seed, options.random_seed + options.repeats)
    if options.data:
        arena = wikispeedia_arena(options.data, options.model)
        compare("Wikispeedia", arena, ["topic"], seeds)
        compare("Wikispeedia", arena, ["query", "like"], seeds[:1])
    if options.pages:
        arena = synthetic_arena(options.pages, options.random_seed)
        compare("Synthetic web", arena, ["topic"], seeds[:1])


if __name__ == "__main__":
    main()
