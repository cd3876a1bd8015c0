"""Estimates from draws among the known URLs, extended to the pages that no one has listed yet."""

import numpy as np

from websample.analyses.estimators.design import Design, Floats, Totals
from websample.analyses.estimators.listed import Listed
from websample.strategies.base import Record

MIN_DRAWS = 5  # in a stratum


class FrontierDesign(Design):
    def __init__(self, record: Record) -> None:
        from scipy.sparse import csr_array

        listed = Listed(record)
        rows, ids = len(listed.pages), len(listed.host)
        found = record["found"]
        chance, weight = _chances(record, ids)
        drawn = np.zeros(ids, bool)
        drawn[record["draws"]] = True
        known = np.zeros(ids, bool)
        known[found] = True
        stands_for = listed.pages.copy()
        for target, alias in record["aliases"]:
            if not known[target] and listed.row_of[target] >= 0:
                stands_for[listed.row_of[target]] = alias
        row_drawn = drawn[stands_for]

        links = ~listed.redirected[listed.sources]
        sources, targets = listed.sources[links], listed.targets[links]
        finder = np.full(ids, rows)
        np.minimum.at(finder, targets, sources)
        forward = finder[stands_for[sources]] != listed.row_of[targets]
        sources, targets, votes = sources[forward], targets[forward], listed.votes[links][forward]
        by_draws = np.bincount(targets, row_drawn[sources], ids)
        by_all = np.bincount(targets, minlength=ids)
        by_luck = known & (by_draws == by_all)
        by_luck[record["framed"]] = by_luck[record["seeds"]] = False
        once, twice = by_luck & (by_all == 1), by_luck & (by_all == 2)
        fraction = float(np.median(chance[record["draws"]])) if len(record["draws"]) else 1.0
        q1, q2 = once.sum(), twice.sum()
        boost = q1 / (q2 + 1 + q1 * fraction / max(1 - fraction, 1e-9))
        self.q = q1, q2, fraction, boost
        self.unseen_share = boost * q1 / (boost * q1 + len(found))

        section = np.zeros(ids, np.int64)
        section[found] = record["section"] + 1
        answered = listed.row_of >= 0
        sample = drawn & answered
        section[np.bincount(section, sample)[section] < MIN_DRAWS] = 0
        strata = 2 * section + once
        strata = np.where(np.bincount(strata, sample)[strata] < MIN_DRAWS, 2 * section, strata)
        strata = np.where(
            np.bincount(strata, sample)[strata] < 1, np.bincount(strata, sample).argmax(), strata
        )
        extra = np.where(answered, np.maximum(weight - 1, 0), 0)
        short = np.bincount(strata, known) - np.bincount(strata, answered * np.minimum(weight, 1))
        scale = short / np.maximum(np.bincount(strata, extra), 1e-300)
        weight = np.minimum(weight, 1) + extra * scale[strata]
        self._seen = weight[stands_for]
        once_total = self._seen @ (once[stands_for] & known[listed.pages])
        gain = 1 + boost * once
        self._gain = gain[stands_for]
        self._strata = strata[stands_for]
        self._row_drawn = row_drawn

        keep = listed.fetched[sources] & known[targets]
        sources, targets, votes = sources[keep], targets[keep], votes[keep]
        votes = votes / np.bincount(targets, votes, ids)[targets]
        ballots = csr_array((votes, (targets, sources)), (ids, rows))
        self._ballots = ballots[stands_for]
        self._own = known[listed.pages]
        self._all_votes = ballots.T @ np.column_stack([known, gain * known])
        super().__init__("frontier", self._seen * self._gain)

    def totals(self, values: Floats) -> Totals:
        counted = values[:, -1]
        mean = self.weights @ values / max(self.weights @ counted, 1e-300)
        centred = values - np.outer(counted, mean)
        votes = self._ballots @ centred
        spread = np.sqrt(np.maximum(self._seen * (self._seen - 1), 0))[:, None]
        x, y = self._within_strata(votes) * spread, self._within_strata(values) * spread
        slope = float(np.clip((x * y).sum() / max((x * x).sum(), 1e-300), 0, 1))
        both = np.column_stack([self._seen, self.weights])
        seen, total = both.T @ values + slope * (
            self._all_votes.T @ centred - (both * self._own[:, None]).T @ votes
        )
        return Totals(total, [(y - slope * x) * self._gain[:, None]], [(total - seen) / 2])

    def _within_strata(self, values: Floats) -> Floats:
        weights = self._seen * self._row_drawn
        sums = np.zeros((self._strata.max() + 1, values.shape[1]))
        np.add.at(sums, self._strata, weights[:, None] * values)
        means = sums / np.maximum(np.bincount(self._strata, weights), 1e-300)[:, None]
        return np.asarray(values - means[self._strata])


def _chances(record: Record, ids: int) -> tuple[Floats, Floats]:
    """By id, its chance of being drawn, and its weight if it was asked for."""
    tickets, found = record["tickets"], record["found"]
    found_at, rate = np.zeros(ids, np.int64), np.zeros(ids)
    found_at[found], rate[found] = record["found_at"], record["rate"]
    highest_since = np.append(np.maximum.accumulate(tickets[::-1])[::-1], 0)
    floor = np.median(tickets) / 2 if len(tickets) else 1.0
    chance = np.minimum(1, rate * np.maximum(highest_since[found_at], floor))
    weight = np.zeros(ids)
    weight[record["draws"]] = 1 / chance[record["draws"]]
    pages, taken_at = record["explored"].T
    spans = np.column_stack([found_at[pages], taken_at]).ravel()
    highest = np.maximum.reduceat(np.append(tickets, 0), spans)[::2]
    survived = np.minimum(1 - 1e-9, rate[pages] * highest * (taken_at > found_at[pages]))
    weight[pages] = np.maximum(0, 1 - survived / chance[pages]) / (1 - survived)
    return chance, weight
