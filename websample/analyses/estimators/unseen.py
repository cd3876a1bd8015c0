"""The pages that no fetched page has listed yet: how many, what like, and how sure that is."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from websample.analyses.estimators.design import Floats
from websample.strategies.base import Record

MOST_UNSEEN = 0.5
MOST_IN_NEW_FOLDERS = 0.02
SMALLEST_FOLDER = 5
HIDDEN_BRANCH = 0.025  # of the known URLs: one this large may hide with no sign of it


@dataclass(frozen=True)
class Mentions:
    """By id. Seeds and the frame's URLs were known without any, and count none."""

    count: NDArray[np.int64]  # the answered URLs that list it
    by_draws: NDArray[np.int64]  # those of them that were drawn
    finder: NDArray[np.int32]  # the first one's row, or -1


class Unseen:
    """Draws that list a URL only once, against those that list one twice, tell how many URLs all
    the undrawn would list (Chao and Lin, 2012). In a tree that is each draw's links scaled up."""

    def __init__(
        self, record: Record, mentions: Mentions, places: NDArray[np.int32], drawn_fraction: float
    ) -> None:
        known, rows, finder = len(record["found"]), len(places), mentions.finder
        undrawn = max(1 - drawn_fraction, 1e-9)
        single, by_luck = mentions.count == 1, mentions.by_draws == mentions.count
        lucky = by_luck & single
        once, twice = lucky.sum(), np.sum(by_luck & (mentions.count == 2))
        each = once / (twice + 1 + once * drawn_fraction / undrawn)
        finds = np.bincount(finder[lucky], minlength=rows)
        implied = each * finds * _siblings_left(record["found"], finder, places, undrawn)
        # One hub among the draws is poor evidence of many more: most of it counts only as doubt.
        others = np.sqrt(np.maximum(implied @ implied - implied**2, 0))
        believed = np.minimum(implied, others / 2 + 5 * each)
        self.count = float(believed.sum())
        self.share = self.count / (self.count + known)
        self.likeness: Floats = lucky * (believed / np.maximum(finds, 1))[finder]

        folders, found_late = record["folder"], finder[record["found"]] >= rows / 2
        sizes = np.bincount(folders)
        new = (np.bincount(folders, found_late) == sizes) & (sizes >= SMALLEST_FOLDER)
        # Unseen pages come in whole branches and sections, as those found lately did.
        branches = np.bincount(finder[single & (finder >= rows / 3)], minlength=1)
        self.lumpiness = math.sqrt(
            implied @ implied
            + undrawn * (branches @ branches + sizes[new].sum() ** 2)
            + (HIDDEN_BRANCH * known * undrawn) ** 2
        )

        self.shortfall = ""
        if record["frame_cut_off"]:
            self.shortfall = "the frame was too large to read in full"
        elif self.share > MOST_UNSEEN:
            self.shortfall = "the list of known pages is still growing, and most are not on it yet"
        elif sizes[new].sum() > MOST_IN_NEW_FOLDERS * known:
            self.shortfall = "the list of known pages is still growing, by whole new sections"


def _siblings_left(
    found: NDArray[np.int32], finder: NDArray[np.int32], places: NDArray[np.int32], undrawn: float
) -> Floats:
    """By row, how much of the usual share of the URLs found with it is still unfetched.

    When a draw turns out to be a hub, the explorer fetches its siblings, and few like it remain.
    """
    family = finder + 1
    size = np.bincount(family[found], minlength=len(places) + 1)
    left = size - np.bincount(family[np.unique(places)], minlength=len(size))
    return np.asarray(np.clip((left + undrawn) / (size + 1) / undrawn, 0, 1)[family[places]])
