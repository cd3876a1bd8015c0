"""What the links seen so far say about each waiting page, as features for a learner."""

import zlib
from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.strategies.focus import cues
from websample.strategies.focus.cues import BUCKETS, HASHED, MATCHES, WORDS
from websample.strategies.focus.learner import Floats

FEATURES = (
    *(f"{span} {measure}" for span in cues.SPANS for measure in cues.MEASURES),
    "parents",  # the pages that link to it
    "parents' merit",
    "parents' mean merit",
    "parents' narrowness",  # a page with few links says more of each
    "neighbours' merit",  # of the fetched pages that its parents link to just before and after it
    "scent",  # the merit of the best page a few links before it, faded by each link
    "name lift",  # how far its anchor and URL words go with relevant pages in this crawl
    "context lift",
    "host unseen",
    "host news",  # the new links that a page of its host brings
    "constant",
)

# Signs are hashed, in four ranges: anchor words, URL words, context words, and places.
SIGN_DOUBTS = (0.5, 0.5, 0.25, 0.5)
_WORD_RANGES = np.repeat([0, 1, 2, 2], HASHED) * BUCKETS
_HOST, _FOLDER, _PARENT = range(WORDS, WORDS + 3)

FACTS = np.dtype(
    [
        ("matches", "f4", MATCHES),  # summed over the links to the page
        ("signs", "i4", WORDS + 3),  # of the most promising link
        ("promise", "f4"),  # of that link
        ("parents", "f4"),
        ("merit", "f4"),
        ("company", "f4", 2),  # narrowness and neighbours' merit, summed
        ("scent", "f4"),
    ]
)

_NEIGHBOURS = np.array([1, 2, 4, 0, 4, 2, 1], np.float32) / 4
_NEWS_OF_AN_UNSEEN_HOST = 8
_AVERAGES = np.repeat(np.eye(2, dtype=np.float32), WORDS // 2, axis=0) / (WORDS // 2)


class Evidence:
    """The crawl's running counts of words and hosts."""

    def __init__(self) -> None:
        self._word_pages, self._word_merit = np.zeros((2, BUCKETS), np.float32)
        self._host_pages, self._host_news = np.zeros((2, BUCKETS), np.float32)
        self._pages, self._merit = 1.0, 0.1
        self._merits: dict[int, float] = {}

    def company(self, links: Sequence[int]) -> Floats:
        """For each of a page's links: the page's narrowness, and the merit of its neighbours."""
        merits = np.fromiter(map(self._merits.get, links, repeat(np.nan)), np.float32)
        known = ~np.isnan(merits)
        merits[~known] = 0
        reach = len(_NEIGHBOURS) // 2
        near, count = (np.convolve(one, _NEIGHBOURS)[reach:-reach] for one in (merits, known))
        company = np.empty((len(links), 2), np.float32)
        company[:, 0], company[:, 1] = 2 / np.sqrt(len(links) + 3), near / (count + 0.5)
        return company

    def count_page(
        self, page: int, host: int, words: NDArray[Any], merit: float, new_links: int
    ) -> None:
        self._merits[page] = merit
        self._pages += 1
        self._merit += merit
        self._word_pages[words] += 1
        self._word_merit[words] += merit
        self._host_pages[_place(host) % BUCKETS] += 1
        self._host_news[_place(host) % BUCKETS] += new_links

    def features(self, facts: NDArray[Any]) -> Floats:
        hashed = facts["signs"] & (BUCKETS - 1)
        words, hosts = hashed[:, :WORDS], hashed[:, _HOST]
        expected = self._word_merit.take(words) * (self._pages / self._merit)
        lift = np.log((expected + 2) / (self._word_pages.take(words) + 2)) * (words > 0)
        parents, visits = facts["parents"], self._host_pages.take(hosts) + 1
        features = np.ones((len(facts), len(FEATURES)), np.float32)
        features[:, :MATCHES] = facts["matches"] / np.maximum(parents, 1)[:, None]
        features[:, MATCHES:-1].T[:] = (
            np.log1p(parents),
            np.log1p(facts["merit"]),
            facts["merit"] / (parents + 0.5),
            *(facts["company"].T / np.maximum(parents, 1)),
            facts["scent"],
            *(lift @ _AVERAGES).T,
            1 / visits,
            np.log1p((self._host_news.take(hosts) + _NEWS_OF_AN_UNSEEN_HOST) / visits) - 2,
        )
        return features


def note_places(facts: NDArray[Any], which: NDArray[Any], urls: list[str], hosts: Any) -> None:
    """Record the hosts and folders of the pages that are new."""
    folders = [zlib.crc32(url.partition("?")[0].rpartition("/")[0].encode()) for url in urls]
    facts["signs"][which, _FOLDER] = _place(np.array(folders, np.int64))
    facts["signs"][which, _HOST] = _place(hosts)


def note_links(
    facts: NDArray[Any], seen: NDArray[Any], parent: str, merit: float, weights: Floats
) -> None:
    """Add one page's links to their targets' facts. `weights` judge which link is the best."""
    matches = seen["matches"] / np.float32(cues.UNIT)
    promise = matches @ weights[:MATCHES] + merit
    better = np.flatnonzero((facts["parents"] == 0) | (promise > facts["promise"]))
    facts["signs"][better, :WORDS] = seen["words"][better] + _WORD_RANGES
    facts["signs"][better, _PARENT] = _place(zlib.crc32(parent.encode()))
    facts["promise"][better] = promise[better]
    facts["matches"] += matches
    facts["parents"] += 1
    facts["merit"] += merit


def _place(number: Any) -> Any:
    return 3 * BUCKETS + 1 + number % (BUCKETS - 1)
