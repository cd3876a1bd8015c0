"""Ways of counting topic shares, and their correction by labels, with the walk's weights.

python -m benchmarks.topic_shares --data FOLDER

Walks run over Wikispeedia's links. To change the web's mix of topics, its articles are replaced
by texts that the model has not seen, drawn to that mix; articles on one subject get like texts.
"""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from benchmarks.webs import wikispeedia
from classifiers.data import read_weborganizer, read_wikispeedia
from classifiers.evaluate import FOREIGN, accepted_for
from websample.analyses.estimate import estimate_shares
from websample.analyses.memory import MemoryRun
from websample.analyses.weights import page_weights, uniform_sample
from websample.offline.graph import GraphWeb
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits
from websample.strategies.sampling.adaptive import AdaptiveSampling
from websample.topics.card import ModelCard
from websample.topics.labelled_shares import labelled_shares
from websample.topics.levels import at_level, roll_up
from websample.topics.model import TopicModel
from websample.topics.shares import Counting, count_topics
from websample.topics.training import train

Array = NDArray[Any]
FETCHES = 1000
# How evenly a mix is drawn: the concentration of a Dirichlet distribution around the texts' own.
SHIFTS = {"none": 0.0, "mild": 20.0, "strong": 3.0, "one subject": 0.3}


@dataclass(frozen=True)
class Pool:
    """Texts, as a model sees them and as they are, at the top level."""

    card: ModelCard
    names: list[str]
    probabilities: Array
    truth: Array

    @classmethod
    def of(cls, model: TopicModel, pages: Iterable[tuple[str, str]]) -> "Pool":
        names, to_top = roll_up(model.card.topics, 1)
        found = [(topic, model.classify_text(text).probabilities) for topic, text in pages]
        truth, rows = zip(*(pair for pair in found if pair[1] is not None), strict=True)
        columns = [names.index(at_level(topic, 1)) for topic in truth]
        return cls(model.card, names, np.array(rows) @ to_top, np.array(columns))

    def deal(self, web: GraphWeb, concentration: float, random: np.random.Generator) -> Array:
        """A text for each page of the web."""
        sizes = np.bincount(self.truth)
        mix = sizes / sizes.sum()
        if concentration:
            mix = random.dirichlet(mix * concentration)
        chances = (mix / np.maximum(sizes, 1))[self.truth]
        texts = random.choice(len(chances), len(web.urls), p=chances)
        dealt = np.empty_like(texts)
        dealt[np.argsort(web.labels, kind="stable")] = texts[np.argsort(self.truth[texts])]
        return dealt


class Walk:
    def __init__(self, web: GraphWeb, seed: int) -> None:
        seeds = np.random.default_rng(seed).choice(web.pages_about(), 4).tolist()
        oracle = web.complete_oracle()
        strategy = AdaptiveSampling(seed, backlinks=True)
        crawl = crawl_in_memory(strategy, web.reply, seeds, Limits(FETCHES), backlinks=oracle)
        self.run = MemoryRun(crawl, web.topics, web.fields)
        graph = self.run.graph
        self.ids = np.array([web.ids[graph.urls[page]] for page in graph.pages])
        self.weights = page_weights(self.run)

    def by_row(self, by_id: Array) -> Array:
        rows: Array = by_id[self.ids] * self.run.graph.fetched[:, None]
        return rows


def counting_errors(pool: Pool, web: GraphWeb, walks: list[Walk], concentration: float) -> Array:
    """Mean L1 of each way of counting from the shares that the same walk gives with true labels."""
    errors = []
    for seed, walk in enumerate(walks * 2):
        texts = pool.deal(web, concentration, np.random.default_rng(seed))
        truth = estimate_shares(walk.run, walk.by_row(np.eye(len(pool.names))[pool.truth[texts]]))
        rows = walk.by_row(pool.probabilities[texts])
        counted = (
            count_topics(rows, walk.weights, pool.card, 1, way) for way in get_args(Counting)
        )
        errors.append(
            [abs(estimate_shares(walk.run, c).value - truth.value).sum() for c in counted]
        )
    mean: Array = np.mean(errors, axis=0)
    return mean


def label_coverage(pool: Pool, web: GraphWeb, walks: list[Walk], size: int) -> Array:
    """Coverage of the true shares and L1 error: by the model alone, then with labels."""
    results = []
    for seed, walk in enumerate(walks * 4):
        texts = pool.deal(web, 0, np.random.default_rng(seed))
        truth = np.bincount(pool.truth[texts][web.live], minlength=len(pool.names)) / web.live.sum()
        rows = walk.by_row(pool.probabilities[texts])
        soft = estimate_shares(walk.run, rows)
        alone = estimate_shares(walk.run, count_topics(rows, walk.weights, pool.card))
        drawn = uniform_sample(walk.run, size, seed).tolist()
        labels = {row: pool.names[pool.truth[texts[walk.ids[row]]]] for row in drawn}
        model = soft.value, soft.low, soft.high
        both = labelled_shares(pool.names, rows, walk.weights, labels, 1, model)
        results.append(
            [
                (((low <= truth) & (truth <= high))[truth > 0].mean(), abs(share - truth).sum())
                for share, low, high in (
                    (alone.value, alone.low, alone.high),
                    (both.share, both.low, both.high),
                )
            ]
        )
    mean: Array = np.mean(results, axis=0).ravel()
    return mean


def foreign(name: str, pages: Iterable[tuple[str, str]]) -> Pool:
    """The built-in model on the texts whose label has one top-level topic that is right."""
    tops = (
        ({at_level(t, 1) for t in accepted_for(label, FOREIGN[name])}, text)
        for label, text in pages
    )
    return Pool.of(TopicModel.load(), [(top.pop(), text) for top, text in tops if len(top) == 1])


def pools_of(data: Path) -> dict[str, Pool]:
    articles = [(at_level(topic, 1), text) for topic, text in read_wikispeedia(data).values()]
    texts = read_weborganizer(data)
    return {
        "trained, Wikispeedia": Pool.of(train(articles[::2]), articles[1::2]),
        "trained, WebOrganizer": Pool.of(train(texts[::2]), texts[1::2]),
        "built-in, Wikispeedia": foreign("wikispeedia", read_wikispeedia(data).values()),
        "built-in, WebOrganizer": foreign("weborganizer", texts),
    }


def report(pools: dict[str, Pool], web: GraphWeb, walks: list[Walk]) -> None:
    print(f"{'L1 from the classifier':36}", *(f"{way:>11}" for way in get_args(Counting)))
    for name, pool in pools.items():
        for shift, concentration in SHIFTS.items():
            errors = counting_errors(pool, web, walks, concentration)
            print(f"{name:24}{shift:12}", *(f"{error:11.3f}" for error in errors))
    print("\nCoverage and L1 of the true shares: the model alone, then with labels")
    for name, pool in pools.items():
        for size in (50, 200):
            figures = label_coverage(pool, web, walks, size)
            print(f"{name:24}{size:4} labels", *(f"{figure:7.3f}" for figure in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--runs", type=int, default=15, help="how many walks")
    arguments = parser.parse_args()
    web = wikispeedia(arguments.data)
    report(pools_of(arguments.data), web, [Walk(web, seed) for seed in range(arguments.runs)])


if __name__ == "__main__":
    main()
