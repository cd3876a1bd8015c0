"""Prune a deep taxonomy to well-filled leaves (Chakrabarti and others 2002, §2.2)."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random

from websample.errors import UserError
from websample.files.text import FileName
from websample.topics.examples import Example, is_dmoz_dump, read_examples
from websample.topics.levels import MOST_TOPICS, at_level

# The paper's 482 leaves had 300 URLs each, on average.
_PAPER_TOPICS, _PAPER_EXAMPLES = 482, 300


def pruned_examples(
    path: FileName,
    level: int | None = None,
    min_examples: int | None = None,
    max_topics: int | None = None,
    max_examples: int | None = None,
) -> Iterator[Example]:
    """A file's examples under the leaves that the limits leave. A DMOZ dump gets the paper's."""
    dump = is_dmoz_dump(path)
    if not (dump or min_examples or max_topics or max_examples):
        for example in read_examples(path):
            yield replace(example, topic=at_level(example.topic, level))
        return
    sizes = Counter(at_level(example.topic, level) for example in read_examples(path))
    if dump:
        max_topics, max_examples = max_topics or _PAPER_TOPICS, max_examples or _PAPER_EXAMPLES
        min_examples = min_examples or min(max(sizes.total() // 1000, 2), _PAPER_EXAMPLES)
    leaf_of = prune(sizes, min_examples or 1, max_topics or MOST_TOPICS)
    left: Counter[str] = Counter()
    for topic, leaf in leaf_of.items():
        left[leaf] += sizes[topic]
    if len(left) < 2 <= len(sizes):
        raise UserError("pruning leaves under 2 topics: lower --min-examples or raise --max-topics")
    wanted = {leaf: max_examples or size for leaf, size in left.items()}
    random = Random(0)
    for example in read_examples(path):
        if kept := leaf_of.get(at_level(example.topic, level)):
            if random.random() * left[kept] < wanted[kept]:  # a uniform sample, in one pass
                wanted[kept] -= 1
                yield replace(example, topic=kept)
            left[kept] -= 1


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
