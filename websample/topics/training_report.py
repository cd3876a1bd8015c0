"""What training measured, in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.topics.model import TopicModel

_FEW_EXAMPLES = 5


@dataclass(frozen=True)
class Mistake:
    true: str
    guessed: str
    pages: int
    share: float  # of the true topic's pages


def worst_confusions(names: Sequence[str], confusion: NDArray[Any], most: int) -> list[Mistake]:
    wrong = confusion - np.diag(confusion.diagonal())
    worst = np.argsort(-wrong, axis=None, kind="stable")[: min(most, np.count_nonzero(wrong))]
    return [
        Mistake(names[i], names[j], int(wrong[i, j]), float(wrong[i, j] / confusion[i].sum()))
        for i, j in zip(*np.unravel_index(worst, wrong.shape), strict=True)
    ]


def training_report(model: TopicModel) -> list[str]:
    card, details = model.card, model.card.details
    if not card.confusion:
        return [f"{len(card.topics)} topics. {details['about']}"]
    lines = [
        f"{len(card.topics)} topics from {details['examples']:,} examples "
        f"({details['algorithm']}; languages: {', '.join(model.languages) or 'any'})"
    ]
    if details["wordless"]:
        lines.append(f"Left out: {details['wordless']:,} examples without words")
    accuracy = [f"{share:.1%}" for share in details["accuracy"]]
    if len(accuracy) > 1:
        accuracy = [f"{share} at level {level}" for level, share in enumerate(accuracy, 1)]
    lines.append(f"Held-out accuracy: {', '.join(accuracy)} ({details['held_out']:,} examples)")
    lines.append(f"Expected calibration error: {details['calibration_error']:.3f}")
    if mistakes := worst_confusions(card.topics, np.array(card.confusion), 5):
        lines.append("Worst confusions:")
    lines += [
        f"  {mistake.true} taken for {mistake.guessed}: {mistake.pages:,} ({mistake.share:.0%})"
        for mistake in mistakes
    ]
    sizes = np.round(np.array(card.prior) * details["examples"])
    if thin := [card.topics[leaf] for leaf in np.flatnonzero(sizes < _FEW_EXAMPLES)]:
        lines.append(
            f"Topics with under {_FEW_EXAMPLES} examples: {len(thin)}, such as {thin[0]}. "
            "Add examples, or merge them with --min-examples"
        )
    return lines
