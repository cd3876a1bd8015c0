"""Prune a deep taxonomy to well-filled leaves (Chakrabarti and others 2002, §2.2)."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping

from websample.topics.levels import at_level


def prune(sizes: Mapping[str, int], fewest: int, most_topics: int) -> dict[str, str]:
    """Map each topic, given its number of examples, to the leaf that takes them.

    From the top down, the fullest branch next becomes a leaf of its own, as long as it has `fewest`
    examples. Its parent keeps what is left over, if that is as many; otherwise those are left out.
    """
    totals: Counter[str] = Counter()
    children: defaultdict[str, set[str]] = defaultdict(set)
    for topic, size in sizes.items():
        for level in range(1, topic.count("/") + 2):
            totals[at_level(topic, level)] += size
            children[at_level(topic, level - 1)].add(at_level(topic, level))
    kept: dict[str, int] = {}  # each chosen branch's examples that no deeper one has taken
    leaves = 0
    waiting = [(False, -totals[top], top) for top in children[""]]
    heapq.heapify(waiting)
    while waiting:
        deep, _, branch = heapq.heappop(waiting)
        parent, size = branch.rpartition("/")[0], totals[branch]
        empties_parent = deep and kept[parent] >= fewest > kept[parent] - size
        if size < fewest or (leaves >= most_topics and not empties_parent):
            continue
        leaves += not empties_parent
        kept[branch] = size
        if deep:
            kept[parent] -= size
        for child in children[branch]:
            heapq.heappush(waiting, (True, -totals[child], child))
    leaf_of = {}
    for topic in sizes:
        branch = topic
        while branch and branch not in kept:
            branch = branch.rpartition("/")[0]
        if kept.get(branch, 0) >= fewest:
            leaf_of[topic] = branch
    return leaf_of
