"""Fit the weights that the learned crawl starts from, and print them for focus/priors.py.

It crawls by the present weights, looks up the truth about the best pages waiting at each step,
fits logistic regressions to that, and repeats. It sees only every second Wikispeedia topic, and
seeds, pairs and a synthetic web other than those that the benchmarks use by default.

python -m benchmarks.navigation.priors --data FOLDER
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.navigation.arena import Arena, human_paths, synthetic_arena, wikispeedia_arena
from benchmarks.navigation.harvest import goal_of, tasks
from websample.strategies.focus.crawl import FocusedCrawl
from websample.strategies.focus.evidence import FEATURES
from websample.strategies.focus.goals import ExampleGoal, Floats
from websample.strategies.focus.judge import Judge
from websample.strategies.focus.learned import Learned
from websample.strategies.focus.priors import COLUMNS, prior
from websample.topics.model import TopicModel

SEED = 7
BEST, OTHERS = 20, 10  # the pages looked up at a step: the best waiting, and some at random
STEPS = 25  # of each crawl
PAIRS = 200
EXAMPLES = 3_000  # the weight of each kind of crawl in a fit
PENALTY = 3.0
# The least weights, by the end of a feature's name. On these two webs one cue often repeats
# another, and a free fit would set them against each other. Nor do they have many runs of
# irrelevant pages between relevant ones, which is where scent is the only guide.
LEAST = dict.fromkeys(("topic", "words", "share", "merit", "lift"), 0.0) | {"scent": 1.0}
# A query's own words are rare in these webs' links, so the penalty would leave them little weight.
LEAST_FOR_WORDS = {"anchor words": 2.0, "url words": 1.0, "beside words": 0.5}

Examples = dict[tuple[str, str], list[tuple[Floats, float]]]  # by column and kind of crawl


class Watched(Learned):
    look: Callable[[Floats, str], None]
    every = 1

    def choose(self, page: int, slot: int) -> None:
        frontier, heard = self.frontier, len(self.web.outcomes)
        if heard % self.every == 0 and heard <= self.every * STEPS:
            slots = sorted(frontier.occupied, key=lambda slot: -frontier.scores[slot])
            others = random.Random(heard).sample(slots[BEST:], min(OTHERS, len(slots[BEST:])))
            slots = slots[:BEST] + others
            features = self.evidence.features(frontier.facts.take(slots))
            for row, waiting in zip(features, frontier.pages[slots], strict=True):
                self.look(row, self.web.urls[waiting])
        super().choose(page, slot)


def watch_harvests(
    name: str, arena: Arena, kind: str, step: int, weights: dict[str, Floats], examples: Examples
) -> None:
    column = "topic" if kind == "topic" else "words"

    def watch(judge: Judge, seed: str, on_topic: frozenset[str]) -> None:
        strategy = Watched(weights[column], weights["leads"])

        @cache
        def merit(url: str) -> float:
            if arena.truth.reply(url).outcome != "fetched":
                return 0
            page, goal = arena.parsed(url)[0], judge.goal
            return goal.merit(goal.relevance(page.title, page.text, None))

        def look(features: Floats, url: str) -> None:
            reply = arena.truth.reply(url)
            if reply.outcome == "redirected":
                reply = arena.truth.reply(reply.links[0])
            examples[column, name + kind].append((features, reply.url in on_topic))
            if kind != "topic":  # words are a goal in themselves, as well as a sign of a topic
                graded = np.clip(merit(reply.url) - strategy.floor, 0, 1)
                examples[column, f"{name}{kind} by its own measure"].append((features, graded))
            else:
                news = sum(
                    link in on_topic and link not in strategy.web.ids for link in reply.links
                )
                examples["leads", name] += [(features, news >= 1), (features, news >= 2)]

        strategy.look, strategy.every = look, max(len(on_topic) // STEPS, 1)
        arena.crawl(strategy, judge, [seed], len(on_topic))

    for task in tasks(arena.truth, SEED)[::step]:
        watch(Judge(goal_of(arena, task, kind), "learned"), task.seed, task.relevant)


def watch_search(arena: Arena, path: list[str], weights: Floats, examples: Examples) -> None:
    def look(features: Floats, url: str) -> None:
        examples["target", ""].append((features, path[-1] in arena.truth.reply(url).links))

    goal = arena.parsed(path[-1])[0]
    judge = Judge(ExampleGoal(arena.lexicon, goal.title, goal.text), "learned")
    strategy = Watched(weights)
    strategy.look = look
    arena.crawl(FocusedCrawl(strategy, path[-1]), judge, path[:1], STEPS // 2)


def fit(examples: Examples, column: str) -> Floats:
    """Each kind of crawl has its own constant, or weights would go on telling the webs apart."""
    groups = [group for (name, _), group in examples.items() if name == column]
    sizes = np.array(list(map(len, groups)))
    rows = np.array([row[:-1] for group in groups for row, _ in group], float)
    features = np.hstack([rows, np.repeat(np.eye(len(groups)), sizes, axis=0)])
    labels = np.array([label for group in groups for _, label in group], float)
    weights = np.repeat(EXAMPLES / sizes, sizes)
    penalty = np.append(np.full(len(FEATURES) - 1, PENALTY), np.zeros(len(groups)))

    def loss(beta: Floats) -> tuple[float, Floats]:
        odds = features @ beta
        misfit = weights @ (np.logaddexp(0, odds) - labels * odds) + penalty @ beta**2 / 2
        return misfit, (weights * (expit(odds) - labels)) @ features + penalty * beta

    least = LEAST_FOR_WORDS if column == "words" else {}
    bounds = [(least.get(name, LEAST.get(name.split()[-1])), None) for name in FEATURES[:-1]]
    bounds += [(None, None)] * len(groups)
    best = minimize(loss, np.zeros(len(penalty)), jac=True, bounds=bounds).x
    return np.append(best[: -len(groups)], best[-len(groups) :].mean()).astype(np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--model", type=Path, help="a Wikispeedia model, instead of training one")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    trained, synthetic = (
        wikispeedia_arena(options.data, options.model),
        synthetic_arena(20_000, SEED),
    )
    built_in = Arena(trained.truth, trained.pages, TopicModel.load())
    paths = random.Random(SEED).sample(human_paths(options.data), PAIRS)
    weights = {column: prior(column) for column in COLUMNS}
    examples: Examples = defaultdict(list)
    for _ in range(options.rounds):
        watch_harvests("wiki", trained, "topic", 2, weights, examples)
        watch_harvests("synthetic", synthetic, "topic", 3, weights, examples)
        for kind in ("query", "like"):
            watch_harvests("wiki", built_in, kind, 4, weights, examples)
        for kind in ("title", "like"):
            watch_harvests("synthetic", synthetic, kind, 7, weights, examples)
        for path in paths:
            watch_search(built_in, path, weights["target"], examples)
        weights = {column: fit(examples, column) for column in COLUMNS}
    for row, feature in enumerate(FEATURES):
        values = ", ".join(f"{weights[column][row]:.1f}" for column in COLUMNS)
        print(f'    "{feature}": ({values.replace("-0.0", "0.0")}),')


if __name__ == "__main__":
    main()
