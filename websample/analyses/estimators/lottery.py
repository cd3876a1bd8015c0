"""From the frontier's lottery to each URL's chance of being drawn, and its weight."""

import numpy as np

from websample.analyses.estimators.design import Floats
from websample.strategies.base import Record


def lottery_weights(record: Record) -> tuple[Floats, Floats]:
    """By id, its chance of being drawn, and its weight if it was asked for.

    A URL was drawn if its ticket was under the highest drawn since it was found. An explored URL
    would stand for itself alone, had it not already run part of that chance: its weight makes up
    the difference, so that every URL's expected weight is 1.
    """
    tickets, found, ids = record["tickets"], record["found"], len(record["host"])
    found_at, rate, weight = np.zeros(ids, np.int64), np.zeros(ids), np.zeros(ids)
    found_at[found], rate[found] = record["found_at"], record["rate"]
    highest_since = np.append(np.maximum.accumulate(tickets[::-1])[::-1], 0)
    floor = np.median(tickets) / 2  # for the URLs found in the last moments
    chance = np.minimum(1, rate * np.maximum(highest_since[found_at], floor))
    weight[record["draws"]] = 1 / chance[record["draws"]]

    pages, taken_at = record["explored"].T
    if len(pages):
        spans = np.column_stack([found_at[pages], taken_at]).ravel()
        highest = np.maximum.reduceat(np.append(tickets, 0), spans)[::2]
        run = np.minimum(1 - 1e-9, rate[pages] * highest * (taken_at > found_at[pages]))
        weight[pages] = np.maximum(0, 1 - run / chance[pages]) / (1 - run)
    return chance, weight
