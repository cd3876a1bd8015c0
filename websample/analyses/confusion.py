"""Which topics the run's model mistakes for which, on examples held out from its training.

Chakrabarti and others (2002, §5.1) scale the matrix both ways: by true topic, and by guess.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from websample.analyses.data import RunData
from websample.analyses.result import Chart, Column, Heatmap, Result, Table
from websample.errors import UserError
from websample.topics.levels import roll_up
from websample.topics.shares import measured_confusion
from websample.topics.training_report import Mistake, worst_confusions

_MOST_DRAWN = 40


@dataclass(frozen=True, kw_only=True)
class Confusion(Result):
    model: str
    level: int
    topics: list[str]
    held_out: int
    accuracy: float
    counts: list[list[int]]  # true topic by guess
    by_truth: list[list[float]]  # rows sum to 1: Pr(guess | true topic)
    by_guess: list[list[float]]  # columns sum to 1: Pr(true topic | guess)
    worst: list[Mistake]

    def summary(self) -> str:
        text = (
            f"The model {self.model} gave the right topic to {self.accuracy:.0%} of "
            f"{self.held_out:,} examples held out from its training."
        )
        for mistake in self.worst[:1]:
            text += f" Its commonest mistake was to take {mistake.true} for {mistake.guessed}."
        return f"{text} On pages unlike those examples it will do worse."

    def tables(self) -> list[Table]:
        topics = Table(
            "Accuracy by topic",
            [
                Column("Topic"),
                Column("Examples", "count"),
                Column("Recall", "share"),
                Column("Precision", "share"),
            ],
            [
                [topic, sum(self.counts[i]), self.by_truth[i][i], self.by_guess[i][i]]
                for i, topic in enumerate(self.topics)
            ],
        )
        worst = Table(
            "Worst confusions",
            [
                Column("True topic"),
                Column("Taken for"),
                Column("Examples", "count"),
                Column("Of the true topic", "share"),
            ],
            [
                [mistake.true, mistake.guessed, mistake.pages, mistake.share]
                for mistake in self.worst
            ],
        )
        return [topics, worst] if self.worst else [topics]

    def charts(self) -> list[Chart]:
        shown = np.sort(np.argsort(-np.sum(self.counts, axis=1), kind="stable")[:_MOST_DRAWN])
        names = [self.topics[topic] for topic in shown]
        part = f" (the {len(names)} largest topics)" if len(names) < len(self.topics) else ""
        scalings = {
            "What each true topic is taken for": self.by_truth,
            "What each guess truly is": self.by_guess,
        }
        return [
            Heatmap(
                title + part,
                names,
                names,
                np.array(values)[np.ix_(shown, shown)].tolist(),
                "True topic",
                "Guessed topic",
                shares=True,
            )
            for title, values in scalings.items()
        ]


def applies(runs: Sequence[RunData]) -> bool:
    card = runs[0].info.model
    return len(runs) == 1 and card is not None and bool(card.confusion)


def confusion(
    run: RunData, *, level: Annotated[int, "the level of the taxonomy; 1 is the top"] = 1
) -> Confusion:
    card = run.info.model
    if card is None:
        raise UserError(f"the run {run.info.name} has no model: use `websample classify --run`")
    if level < 1:
        raise UserError(f"the level must be at least 1, not {level}")
    counts = measured_confusion(card, level)
    names = roll_up(card.topics, level)[0]
    return Confusion(
        model=card.name,
        level=level,
        topics=names,
        held_out=int(counts.sum()),
        accuracy=float(np.trace(counts) / counts.sum()),
        counts=counts.astype(int).tolist(),
        by_truth=(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).tolist(),
        by_guess=(counts / np.maximum(counts.sum(axis=0), 1)).tolist(),
        worst=worst_confusions(names, counts, 10),
    )
