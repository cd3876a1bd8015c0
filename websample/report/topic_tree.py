"""Topic shares of several levels as one tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from websample.analyses.data import RunData
from websample.analyses.result import Cell, Column, Table
from websample.analyses.topics import TopicShare, TopicShares, topics
from websample.topics.levels import depth

MOST_SHOWN = 20
NEGLIGIBLE = 0.002


@dataclass(frozen=True)
class Branch:
    row: TopicShare
    children: list["Branch"] = field(default_factory=list)


def topic_tree(run: RunData, top: TopicShares) -> list[Branch]:
    """Largest first, down to the last level that the model is accurate enough for."""
    card = run.info.model
    levels = min(card.shown_levels, depth(card.topics)) if card else 1
    roots = [Branch(row) for row in top.topics]
    branches = {root.row.topic: root for root in roots}
    for level in range(2, levels + 1):
        for row in topics(run, level=level).topics:
            if row.topic not in branches:  # else it is a leaf of a higher level
                branches[row.topic] = branch = Branch(row)
                branches[row.topic.rpartition("/")[0]].children.append(branch)
    return roots


def shown_at_once(branches: Sequence[Branch]) -> int:
    """How many of these siblings stay out of the fold that takes the smallest."""
    shown = min(MOST_SHOWN, max(1, sum(branch.row.share >= NEGLIGIBLE for branch in branches)))
    return shown if len(branches) - shown > 3 else len(branches)


def tree_table(roots: Sequence[Branch]) -> Table:
    shares = [Column(name, "share") for name in ("Share", "Low", "High", "Least", "Most")]
    columns = [Column("Topic"), Column("Level", "count"), *shares, Column("Pages fetched", "count")]
    return Table("Topics", columns, list(_rows(roots, 1)))


def _rows(branches: Sequence[Branch], level: int) -> Iterator[Sequence[Cell]]:
    for branch in branches:
        row = branch.row
        yield row.topic, level, row.share, row.low, row.high, row.least, row.most, row.pages
        yield from _rows(branch.children, level + 1)
