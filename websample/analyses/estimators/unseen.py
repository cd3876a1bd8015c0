"""The pages that no fetched page has listed yet: how many, what like, and how sure that is."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from websample.analyses.estimators.design import Floats
from websample.strategies.base import Record

MOST_UNSEEN = 0.5
MOST_IN_NEW_FOLDERS = 0.02
SMALLEST_FOLDER = 5
FINDERS_PER_LUMP = 5


@dataclass(frozen=True)
class Mentions:
    """By id. Seeds and the frame's URLs were known without any, and count none."""

    count: NDArray[np.int64]  # the answered URLs that list it
    by_draws: NDArray[np.int64]  # those of them that were drawn
    finder: NDArray[np.int64]  # the first one's row, or -1


class Unseen:
    """Draws that list a URL only once, against those that list one twice, tell how many URLs all
    the undrawn would list (Chao and Lin, 2012). In a tree that is each draw's links scaled up."""

    def __init__(self, record: Record, mentions: Mentions, drawn_fraction: float) -> None:
        known = len(record["found"])
        single, by_luck = mentions.count == 1, mentions.by_draws == mentions.count
        lucky = by_luck & single
        once, twice = lucky.sum(), np.sum(by_luck & (mentions.count == 2))
        odds = drawn_fraction / max(1 - drawn_fraction, 1e-9)
        self.count = float(once**2 / (twice + 1 + once * odds))
        self.share = self.count / (self.count + known)
        # What only a draw listed is an unbiased likeness but a noisy one; the other is steady.
        self.likenesses: list[Floats] = [
            self.count * like / max(like.sum(), 1) for like in (lucky, single)
        ]

        late = mentions.finder >= len(record["pages"]) / 2
        finds = np.bincount(mentions.finder[late], minlength=1)
        lumps = max(1.0, finds.sum() ** 2 / max(finds @ finds, 1) / FINDERS_PER_LUMP)
        tree_like = max(0.0, 1 - 2 * twice / max(once, 1))
        # In a tree, unseen pages come in whole branches, each of which may be like any page.
        self.lumpiness = float(tree_like * max(self.count, finds.sum()) / np.sqrt(lumps))

        folders, found_late = record["folder"], late[record["found"]]
        sizes = np.bincount(folders)
        new = (np.bincount(folders, found_late) == sizes) & (sizes >= SMALLEST_FOLDER)
        self.shortfall = ""
        if record["frame_cut_off"]:
            self.shortfall = "the frame was too large to read in full"
        elif self.share > MOST_UNSEEN:
            self.shortfall = "the list of known pages is still growing, and most are not on it yet"
        elif sizes[new].sum() > MOST_IN_NEW_FOLDERS * known:
            self.shortfall = "the list of known pages is still growing, by whole new sections"
