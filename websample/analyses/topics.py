"""The share of a web's pages that each topic has, with intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.estimate import Estimate
from websample.analyses.estimators.intervals import shares
from websample.analyses.estimators.parts import By, Part, parts_of
from websample.analyses.estimators.population import Population, population_of
from websample.analyses.estimators.sample import Sample, sample_of
from websample.analyses.result import Bars, Chart, Column, Result, Series, Table
from websample.errors import UserError
from websample.topics.labelled_shares import labelled_shares
from websample.topics.shares import COUNTING_WORDS, Counting, count_topics, resolve_counting

EXAMPLES = 5
MAIN_TOPICS = 3


@dataclass(frozen=True)
class Example:
    url: str
    title: str


@dataclass(frozen=True)
class TopicShare:
    topic: str
    share: float
    low: float
    high: float
    least: float  # `low`, if no unread or unclassified page has this topic
    most: float  # `high`, if all of them have
    pages: int  # the fetched pages whose likeliest topic it is
    examples: list[Example]


@dataclass(frozen=True)
class PartTopic:
    """One of the main topics of a host or section, as the model classified its pages."""

    part: str
    topic: str
    share: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class TopicShares(Result):
    topics: list[TopicShare]  # largest first
    parts: list[PartTopic]
    level: int
    population: Population
    effective_size: float  # the uniform sample that would be as precise
    model: str
    counting: Counting
    labelled: int  # how many of the user's labels corrected the model
    agreement: float | None  # the share of those that the model matched

    def headline(self) -> str:
        first, *others = self.topics[:3]
        spread = f" (probably {first.low:.0%} to {first.high:.0%})" * (first.low < first.high)
        then = " and ".join(f"{t.topic} ({t.share:.0%})" for t in others if t.share >= 0.005)
        return (
            f"The largest topic is {first.topic}, with {first.share:.0%} of the pages{spread}"
            f"{then and f', followed by {then}'}."
        )

    def summary(self) -> str:
        judge = (
            f"Topics were corrected by {self.labelled} labelled pages."
            if self.labelled
            else "Topics are as classified by this model, whose mistakes are not allowed for."
        )
        return f"{self.headline()} {self.population.basis()} {judge}"

    def methods(self) -> str:
        correction = (
            f"corrected with {self.labelled} labelled pages (Angelopoulos, Duchi and Zrnic 2023)"
            if self.labelled
            else "and the intervals leave out the classifier's error"
        )
        return (
            f"{self.population.methods()} Topic shares were from the model {self.model}, by "
            f"{COUNTING_WORDS[self.counting]}, {correction}."
        )

    def tables(self) -> list[Table]:
        bounded = self.population.non_response >= 0.005
        headings = ["Share", "Low", "High"] + ["Least", "Most"] * bounded
        columns = [Column(heading, "share") for heading in headings]
        return [
            Table(
                "Topics",
                [Column("Topic"), *columns, Column("Pages fetched", "count")],
                [
                    [t.topic, t.share, t.low, t.high, *[t.least, t.most] * bounded, t.pages]
                    for t in self.topics
                ],
                "Least and Most allow for pages that were not read or classified." * bounded,
            ),
            Table(
                "Main topics by host or section",
                [Column("Part"), Column("Topic"), *columns[:3]],
                [astuple(part) for part in self.parts],
            ),
            Table(
                "Example pages",
                [Column("Topic"), Column("Title"), Column("Page", "url")],
                [[t.topic, page.title, page.url] for t in self.topics for page in t.examples],
            ),
        ]

    def charts(self) -> list[Chart]:
        share, low, high = zip(*[(t.share, t.low, t.high) for t in self.topics], strict=True)
        series = Series("Share", share, low=low, high=high)
        return [Bars("Topics", [t.topic for t in self.topics], [series], "Share of pages")]


def applies(runs: Sequence[RunData]) -> bool:
    return all(run.info.model and run.topics(1).probabilities.any() for run in runs)


def topics(
    run: RunData,
    *,
    level: Annotated[int, "the level of the taxonomy; 1 is the top"] = 1,
    counting: Annotated[Counting, "how a page's probabilities count"] = "auto",
    labels: Annotated[Path | None, "true topics of sampled pages, to correct the model"] = None,
    stride: Annotated[int | None, "for method=paper, the virtual hops between samples"] = None,
    by: By = "auto",
) -> TopicShares:
    card = run.info.model
    if level < 1:
        raise UserError(f"level 1 is the top of the taxonomy: give 1 or more, not {level}")
    sample = _sample(run, stride)
    matrix = run.topics(level)
    names, probabilities = matrix.names, matrix.probabilities
    classified = np.asarray(probabilities.any(axis=1))
    population, warnings = population_of(run, sample, classified)
    if card is None or not sample.weights @ classified > 0:
        raise UserError(
            f"no sampled page of {run.info.name} has a topic: see why with "
            f"`websample analyze outcomes {run.info.name}`, or use a model that suits its pages"
        )
    weights = sample.weights * classified
    counting = "soft" if labels else resolve_counting(card, counting)
    counted = count_topics(probabilities, weights, card, level, counting)
    found = shares(sample.design, counted[sample.rows])
    figures, corrected = (found.value, found.low, found.high), None
    if labels:
        given = _labels_by_row(run, labels)
        corrected = labelled_shares(names, probabilities, weights, given, level, figures)
        names, figures = corrected.names, (corrected.share, corrected.low, corrected.high)
    elif card.shown_levels < level and len(names) > len(run.topics(card.shown_levels).names):
        warnings.append(
            f"The model is often wrong below level {card.shown_levels}: "
            "check these shares with --labels."
        )
    likeliest = np.where(classified, probabilities.argmax(axis=1), -1)
    examples = _examples(run, probabilities, likeliest, weights)
    rows = [
        TopicShare(
            name,
            share,
            low,
            high,
            *population.bounds(low, high),
            int((likeliest == column).sum()),
            examples.get(column, []),
        )
        for column, (name, (share, low, high)) in enumerate(
            zip(names, np.transpose(figures).tolist(), strict=True)
        )
    ]
    return TopicShares(
        topics=sorted(rows, key=lambda row: -row.share),
        parts=list(_main_topics(sample, parts_of(run, sample, by), matrix.names, counted)),
        level=level,
        population=population,
        effective_size=found.effective_size,
        model=card.name,
        counting=counting,
        labelled=corrected.labelled if corrected else 0,
        agreement=corrected.agreement if corrected else None,
        warnings=warnings,
    )


def _sample(run: RunData, stride: int | None) -> Sample:
    if stride is None:
        return sample_of(run)
    if "path" not in run.record:
        raise UserError("only a run with method=paper has a stride: leave out --stride")
    if stride < 1:
        raise UserError(f"a stride is at least 1 virtual hop, not {stride}")
    return Sample(run, stride)


def _main_topics(
    sample: Sample, parts: list[Part], names: list[str], counted: NDArray[Any]
) -> Iterator[PartTopic]:
    counts = counted.sum(axis=1)
    for part in parts:
        totals = sample.weights[part.rows] @ counted[part.rows]
        main = [c for c in np.argsort(-totals)[:MAIN_TOPICS] if totals[c] > totals.sum() / 10]
        if main:
            values = np.column_stack([counted[:, main], counts - counted[:, main].sum(1)])
            found = shares(sample.design, (values * part.rows[:, None])[sample.rows])
            for index, column in enumerate(main):
                yield PartTopic(part.name, names[column], *astuple(Estimate.of(found, index)))


def _labels_by_row(run: RunData, path: Path) -> dict[int, str]:
    from websample.topics.examples import read_url_labels

    labels, graph = read_url_labels(path), run.graph
    urls = (graph.urls[page] for page in graph.pages.tolist())
    return {row: labels[url] for row, url in enumerate(urls) if url in labels}


def _examples(
    run: RunData, probabilities: NDArray[Any], likeliest: NDArray[Any], weights: NDArray[Any]
) -> dict[int, list[Example]]:
    """Typical pages rather than the clearest: they let a reader judge the model."""
    graph, titles = run.graph, run.column("title")
    luck = np.random.default_rng(0).exponential(size=len(weights))
    keys = luck / np.maximum(weights * probabilities.max(axis=1), 1e-12)
    examples: dict[int, list[Example]] = {}
    for row in np.argsort(keys).tolist():
        if likeliest[row] >= 0:
            chosen = examples.setdefault(int(likeliest[row]), [])
            if len(chosen) < EXAMPLES:
                chosen.append(Example(graph.urls[graph.pages[row]], titles[row] or ""))
    return examples
