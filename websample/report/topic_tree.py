"""Topic shares of several levels as one tree."""

from dataclasses import dataclass, field

from websample.analyses.data import RunData
from websample.analyses.topics import TopicShare, TopicShares, topics
from websample.topics.levels import depth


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
