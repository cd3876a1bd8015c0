"""Topics that the user already knows, standing in for a model."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from websample.errors import UserError
from websample.store.base import StoredPage
from websample.topics.card import ModelCard
from websample.topics.levels import check_topic_count, depth


class Labels:
    def __init__(self, topics: Mapping[str, str], name: str) -> None:
        counts = Counter(topics.values())
        check_topic_count(len(counts), f"labels in {name}")
        leaves = sorted(counts)
        prior = [counts[leaf] / len(topics) for leaf in leaves]
        self.card = ModelCard(f"the labels in {name}", "", leaves, prior, depth(leaves))
        self._topics = topics
        self._leaves = {leaf: index for index, leaf in enumerate(leaves)}

    def apply(self, page: StoredPage) -> None:
        page.fields["topic"] = topic = self._topics.get(page.fields["url"])
        if topic is None:
            page.fields["unclassified"] = "unlabelled"
            return
        page.probabilities = np.zeros(len(self._leaves), np.float32)
        page.probabilities[self._leaves[topic]] = 1


def read_labels(path: str) -> Labels:
    from websample.topics.examples import read_url_labels

    if topics := read_url_labels(path):
        return Labels(topics, Path(path).name)
    raise UserError(f"{path} gives no page a topic. Fill in its topic column")
