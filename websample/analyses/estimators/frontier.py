"""Estimates from draws among the known URLs, extended to the pages that none has listed yet."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from websample.analyses.estimators.design import TINY, Design, Floats, Mask, Totals, cluster_sums
from websample.analyses.estimators.listed import Listed
from websample.analyses.estimators.lottery import lottery_weights
from websample.analyses.estimators.unseen import Mentions, Unseen
from websample.analyses.graph import Ids
from websample.strategies.base import Record

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MIN_DRAWS = 3  # for a section to be a stratum
COUNT_DOUBT = 0.25  # the relative error of the number of unseen pages
LIKENESS_DOUBT = 0.8  # of how far they are thought to differ from the pages found
DOUBTFUL_VOTERS = 2  # shrinks the votes on a URL that few pages list


class FrontierDesign(Design):
    """Weights are inverse chances, scaled so that each section's add up to its known URLs.

    The pages that list a URL also vote on what it is like. Votes can be counted over every known
    URL, so the sample's error in them is known, and is taken out as far as they predict.
    """

    def __init__(self, record: Record) -> None:
        links = _FairLinks(record)
        known, drawn, places, answered = links.known, links.drawn, links.places, links.answered
        chance, weight = lottery_weights(record)
        drawn_fraction = float(np.median(chance[drawn]))
        unseen = Unseen(record, links.mentions(), places, drawn_fraction)
        self.unseen_share, self.shortfall = unseen.share, unseen.shortfall
        self._lumpiness = unseen.lumpiness

        ballots = links.ballots()
        strata = _strata(record, drawn & answered)
        certain = np.minimum(weight, 1) * answered
        seen = certain + _scaled(
            (weight + 1e-9 * drawn) * answered - certain, known - certain, strata
        )
        whole = seen + _scaled(seen * (unseen.likeness + 1e-9), unseen.likeness, strata)
        self.found_weights = seen[places]
        self._strata = np.unique(strata[places], return_inverse=True)[1]
        self._draw_weights = self.found_weights * drawn[places]
        self._ballots = ballots[places]
        self._missed_votes = np.array(
            [(known - seen) @ ballots, (known + unseen.likeness - whole) @ ballots]
        )
        self.fetched_share = float(min(certain.sum() / whole.sum(), 0.999))
        super().__init__("frontier", whole[places])

    def totals(self, values: Floats) -> Totals:
        weights, counted = self.weights, values[:, -1]
        mean = weights @ values / (weights @ counted + TINY)
        votes = self._deviations(self._ballots @ (values - np.outer(counted, mean)))
        deviations = self._deviations(values)
        slope = np.vdot(votes, deviations) / (np.vdot(votes, votes) + TINY)
        slope = np.clip(slope, 0, 1 + DOUBTFUL_VOTERS)
        votes *= slope
        deviations -= votes
        missed = self._missed_votes @ values - np.outer(self._missed_votes @ counted, mean)
        seen, total = np.stack([self.found_weights, weights]) @ values + slope * missed
        hidden = self._lumpiness * np.sqrt(weights / weights.sum())
        unseen, usual = total - seen, self.unseen_share * total  # as many, of the usual make-up
        shifts = [LIKENESS_DOUBT * (unseen - usual), COUNT_DOUBT * unseen, COUNT_DOUBT * usual]
        return Totals(total, [deviations], shifts, hidden)

    def _deviations(self, values: Floats) -> Floats:
        """From the mean of each stratum's draws, scaled to be a scatter."""
        strata, weights = self._strata, self._draw_weights
        sizes = np.maximum(np.bincount(strata, weights), TINY)
        deviations: Floats = (cluster_sums(strata, values, weights) / sizes[:, None])[strata]
        np.subtract(values, deviations, out=deviations)
        deviations *= np.sqrt(self.weights * np.maximum(self.weights - 1, 0))[:, None]
        return deviations


class _FairLinks:
    """The links from answered rows to known URLs, but not back to a page's finder: such a link is
    seen only because the finder was fetched."""

    def __init__(self, record: Record) -> None:
        listed = Listed(record)
        rows, ids = len(listed.pages), len(listed.host)
        self.known, self.drawn, self._unprompted = np.zeros((3, ids), bool)
        self.known[record["found"]] = self.drawn[record["draws"]] = True
        self._unprompted[record["framed"]] = self._unprompted[record["seeds"]] = True
        self.answered, self._fetched = listed.row_of >= 0, listed.fetched
        self.places = _places(record, listed, self.known)
        self._finder = np.full(ids, rows, np.int32)
        np.minimum.at(self._finder, listed.targets, listed.sources)
        fair = self._finder[self.places][listed.sources] != listed.row_of[listed.targets]
        fair &= self.known[listed.targets] & ~listed.redirected[listed.sources]
        self._sources, self._targets = listed.sources[fair], listed.targets[fair]
        self._votes = listed.votes[fair]

    def mentions(self) -> Mentions:
        sources, targets, finder = self.places[self._sources], self._targets, self._finder
        linked = self.known & ~self._unprompted
        independent = ~_within_one_find(sources, targets, finder, self._unprompted)
        return Mentions(
            count=np.bincount(targets[independent], minlength=len(finder)) * linked,
            by_draws=np.bincount(targets[independent & self.drawn[sources]], minlength=len(finder)),
            finder=np.where(linked & (finder < len(self.places)), finder, -1),
        )

    def ballots(self) -> "csr_array":
        """By id and row, how much a fetched page's vote on a URL counts."""
        from scipy.sparse import csr_array

        voting = self._fetched[self._sources]
        sources, targets, votes = self._sources[voting], self._targets[voting], self._votes[voting]
        voters = np.bincount(targets)
        trust = voters / (voters + DOUBTFUL_VOTERS)
        votes *= (trust / np.maximum(np.bincount(targets, votes), TINY))[targets]
        return csr_array((votes, (targets, sources)), (len(self._finder), len(self.places)))


def _within_one_find(sources: Ids, targets: Ids, finder: Ids, unprompted: Mask) -> Mask:
    """The links between pages that one page found, from those that nothing else leads to.

    Next and previous links of this kind would make a branch that was found by luck look well known.
    """
    siblings = finder[sources] == finder[targets]
    from_outside = np.bincount(targets[~siblings], minlength=len(finder))
    return np.asarray(siblings & (from_outside[sources] <= 1) & ~unprompted[sources])


def _places(record: Record, listed: Listed, known: Mask) -> NDArray[np.int32]:
    """By row, the known URL that it answers for: itself, or the redirect that alone led to it."""
    places = listed.pages.copy()
    targets, redirects = record["aliases"].T
    hidden = ~known[targets] & (listed.row_of[targets] >= 0)
    places[listed.row_of[targets[hidden]]] = redirects[hidden]
    return places


def _strata(record: Record, sampled: Mask) -> NDArray[np.int64]:
    """By id, its section. Those with few draws are pooled, or else join the largest."""
    strata = np.zeros(len(sampled), np.int64)
    strata[record["found"]] = record["section"] + 1
    strata[np.bincount(strata, sampled)[strata] < MIN_DRAWS] = 0
    draws = np.bincount(strata, sampled)
    strata[draws[strata] < MIN_DRAWS] = draws.argmax()
    return strata


def _scaled(weights: Floats, wanted: Floats, strata: NDArray[np.int64]) -> Floats:
    """`weights`, made to add up to `wanted` in each stratum."""
    scale = np.bincount(strata, wanted) / np.maximum(np.bincount(strata, weights), 1e-30)
    return np.asarray(weights * scale[strata])
