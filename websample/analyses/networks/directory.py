"""The topic shares of a labelled directory."""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from websample.analyses.networks.topic_mix import Mix
from websample.errors import UserError
from websample.files.tables import read_table

_ALIASES = {"topic": ["category", "label", "subject"], "count": ["pages", "entries"]}
_WHOLE_NUMBER = re.compile(r"(\d{1,12}|\d{1,3}([,\s]\d{3}){1,3})(\.00?)?|\d(\.\d+)?[eE]\+?0?\d")


def directory_mix(path: Path, names: list[str]) -> tuple[Mix, list[str]]:
    """Each row is one entry, or `count` of them, under a `topic` at or below one of `names`."""
    columns = {_parts(name): column for column, name in enumerate(names)}
    listed = _entries(path)
    counts, unknown = np.zeros(len(names)), Counter[str]()
    for topic, count in listed.items():
        parts = _parts(topic)
        paths = [
            parts[start:end] for start in (0, parts[0] == "top") for end in range(len(parts), 0, -1)
        ]
        if known := [columns[path] for path in paths if path in columns]:
            counts[known[0]] += count
        else:
            unknown[topic or "(blank)"] += count
    total = counts.sum()
    if not total:
        raise UserError(
            f"no topic in {path} is one of the run's, such as {names[0]!r}: "
            "use those names, or a level that the file has"
        )
    warnings = []
    if unknown.total():
        warnings.append(
            f"{unknown.total():,} of the directory's {listed.total():,} entries were left out, "
            f"since the run has no such topic: most often {unknown.most_common(1)[0][0]!r}."
        )
    shares = counts / total
    return Mix(shares, np.sqrt(shares * (1 - shares) / total), int(total)), warnings


def _parts(topic: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in topic.casefold().strip("/").split("/"))


def _entries(path: Path) -> Counter[str]:
    listed: Counter[str] = Counter()
    counted, uncounted = False, None
    for row in read_table(path, "topic", optional=["count"], aliases=_ALIASES):
        count = row["count"]
        counted, uncounted = counted or bool(count), uncounted or (None if count else row.where)
        if counted and uncounted:
            raise UserError(f"{uncounted} has no count, though other rows do: give it one")
        if count and not _WHOLE_NUMBER.fullmatch(count):
            raise UserError(f"{row.where} has the count {count[:20]!r}: give a whole number")
        listed[row["topic"]] += round(float(re.sub(r"[,\s]", "", count) or 1))
    return listed
