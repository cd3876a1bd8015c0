"""Estimates from draws among the known URLs, extended to the pages that none has listed yet."""

import numpy as np
from numpy.typing import NDArray

from websample.analyses.estimators.design import TINY, Design, Floats, Mask, Totals, cluster_sums
from websample.analyses.estimators.listed import Listed
from websample.analyses.estimators.lottery import lottery_weights
from websample.analyses.estimators.unseen import Mentions, Unseen
from websample.analyses.graph import Ids
from websample.strategies.base import Record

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
        from scipy.sparse import csr_array

        listed = Listed(record)
        rows, ids = len(listed.pages), len(listed.host)
        known, drawn, unprompted = np.zeros((3, ids), bool)
        known[record["found"]] = drawn[record["draws"]] = True
        unprompted[record["framed"]] = unprompted[record["seeds"]] = True
        places = _places(record, listed, known)
        finder = np.full(ids, rows)
        np.minimum.at(finder, listed.targets, listed.sources)
        # A link back to a page's finder is seen only because the finder was fetched.
        fair = finder[places[listed.sources]] != listed.row_of[listed.targets]
        fair &= known[listed.targets] & ~listed.redirected[listed.sources]
        sources, targets, votes = listed.sources[fair], listed.targets[fair], listed.votes[fair]

        chance, weight = lottery_weights(record)
        linked = known & ~unprompted
        independent = ~_within_one_find(places[sources], targets, finder, unprompted)
        mentions = Mentions(
            count=np.bincount(targets[independent], minlength=ids) * linked,
            by_draws=np.bincount(targets[independent & drawn[places][sources]], minlength=ids),
            finder=np.where(linked & (finder < rows), finder, -1),
        )
        self._unseen = unseen = Unseen(record, mentions, places, float(np.median(chance[drawn])))
        self.unseen_share, self.shortfall = unseen.share, unseen.shortfall

        answered = listed.row_of >= 0
        strata = _strata(record, drawn & answered)
        certain = np.minimum(weight, 1) * answered
        seen = certain + _scaled(
            (weight + 1e-9 * drawn) * answered - certain, known - certain, strata
        )
        whole = seen + _scaled(seen * (unseen.likeness + 1e-9), unseen.likeness, strata)
        self.found_weights = seen[places]
        self._drawn = drawn[places]
        self._strata = np.unique(strata[places], return_inverse=True)[1]

        voting = listed.fetched[sources]
        sources, targets, votes = sources[voting], targets[voting], votes[voting]
        voters = np.bincount(targets)[targets]
        votes *= voters / (voters + DOUBTFUL_VOTERS) / np.bincount(targets, votes)[targets]
        ballots = csr_array((votes, (targets, sources)), (ids, rows))
        self._ballots = ballots[places]
        missed = [known - seen, known + unseen.likeness - whole]
        self._missed_votes = (ballots.T @ np.transpose(missed)).T
        self.fetched_share = float(min(certain.sum() / whole.sum(), 0.999))
        super().__init__("frontier", whole[places])

    def totals(self, values: Floats) -> Totals:
        weights, counted = self.weights, values[:, -1]
        centred = values - np.outer(counted, weights @ values / (weights @ counted + TINY))
        spread = np.sqrt(weights * np.maximum(weights - 1, 0))[:, None]
        votes = spread * self._within_strata(self._ballots @ centred)
        deviations = spread * self._within_strata(values)
        slope = (votes * deviations).sum() / max((votes**2).sum(), TINY)
        slope = np.clip(slope, 0, 1 + DOUBTFUL_VOTERS)
        corrections = slope * self._missed_votes @ centred
        seen, total = np.stack([self.found_weights, weights]) @ values + corrections
        hidden = self._unseen.lumpiness * np.sqrt(weights / weights.sum())
        unseen, usual = total - seen, self.unseen_share * total  # as many, of the usual make-up
        shifts = [LIKENESS_DOUBT * (unseen - usual), COUNT_DOUBT * unseen, COUNT_DOUBT * usual]
        return Totals(total, [deviations - slope * votes], shifts, hidden)

    def _within_strata(self, values: Floats) -> Floats:
        weights = (self.found_weights * self._drawn)[:, None]
        sums = cluster_sums(self._strata, np.hstack([weights * values, weights]))
        return np.asarray(values - (sums[:, :-1] / np.maximum(sums[:, -1:], TINY))[self._strata])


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
