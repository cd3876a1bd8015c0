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
    if kind == "query":
        return QueryGoal(arena.lexicon, task.topic.rpartition("/")[2])
    example = arena.parsed(task.example)[0]
    if kind == "title":
        return QueryGoal(arena.lexicon, f"{example.title} {task.topic.rpartition('/')[2]}")
    return ExampleGoal(arena.lexicon, example.title, example.text)


def collected(arena: Arena, all_tasks: Sequence[Task], kind: str, name: StrategyName) -> int:
    total = 0
    for task in all_tasks:
        judge = Judge(goal_of(arena, task, kind), name)
        strategy = focused_strategy(name, kind)
        urls = arena.crawl(strategy, judge, [task.seed], len(task.relevant))
        total += len(task.relevant.intersection(urls))
    return total


def compare(title: str, arena: Arena, kinds: Sequence[str], seed: int) -> None:
    all_tasks = tasks(arena.truth, seed)
    budget = sum(len(task.relevant) for task in all_tasks)
    print(f"{title}: {len(all_tasks)} topics, {budget:,} fetches")
    for kind in kinds:
        names = get_args(StrategyName) if kind == "topic" else ("learned", "lexical")
        found = {name: collected(arena, all_tasks, kind, name) for name in names}
        for name, count in found.items():
            times = found["learned"] / max(count, 1)
            print(f"  {kind:<6}{name:<9}{count / budget:6.1%}   learned is {times:.1f} times that")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of public data, for Wikispeedia")
    parser.add_argument("--model", type=Path, help="a Wikispeedia model, instead of training one")
    parser.add_argument(
        "--pages", type=int, default=20_000, help="of the synthetic web; 0 for none"
    )
    parser.add_argument("--random-seed", type=int, default=0)
    options = parser.parse_args()
    if options.data:
        arena = wikispeedia_arena(options.data, options.model)
        compare("Wikispeedia", arena, ["topic", "query", "like"], options.random_seed)
    if options.pages:
        arena = synthetic_arena(options.pages, options.random_seed)
        compare("Synthetic web", arena, ["topic"], options.random_seed)


if __name__ == "__main__":
    main()
