"""Estimates from the host-weighted walk, corrected by the votes of pages on the URLs they list."""

import numpy as np

from websample.analyses.estimators.design import TINY, Design, Floats, Totals, cluster_scatter
from websample.analyses.estimators.listed import Listed
from websample.analyses.graph import Ids
from websample.strategies.base import Record

BURN_IN = 0.05
MAX_VISITS = 3
HOST_ALLOWANCE = 0.005  # of all weight, which any host may have
HOST_EXCESS = 3
HIDDEN_BACKLINKS = 5  # added to a page's degree when no backlinks are reported
SHYNESS = 0.75  # how much of its due a walk without backlinks fails to spend on unlisted pages
MANY_HOSTS = 30
LEAST_LISTED = 0.02
HIDDEN_HOSTS = 2  # as large as a typical page's host, and behind a link that no walker took


class WalkDesign(Design):
    """A *visit* is a walker and a page, weighted by the page's inverse degree.

    Groups of walkers check each other. The URLs that the other groups' pages list can be counted
    exactly, with those pages' votes on what they are like. How a group's visits fall among them
    shows its bias, and how many fall outside shows the web's size.
    """

    def __init__(self, record: Record) -> None:
        from scipy.sparse import csr_array

        listed = Listed(record)
        rows, ids = len(listed.pages), len(listed.host)
        missed, reported = record["backlink_checks"]
        self._missing = missing = missed / (missed + reported) if reported else 1.0
        self._rows = visited = listed.row_of[record["visit_page"]]
        self._groups = groups = record["visit_group"]
        weights = np.minimum(record["visit_count"], MAX_VISITS).astype(float)
        weights /= record["strength"][visited] + HIDDEN_BACKLINKS * missing
        weights *= record["visit_time"] > BURN_IN * record["visit_time"].max()
        hosts = listed.host[record["visit_page"]]
        weights *= _trimming(
            hosts, weights, listed.host[np.flatnonzero(np.bincount(listed.targets))]
        )

        tally = np.zeros(rows)  # each row's part in the votes on all listed URLs
        self._ballots = []
        self._known = known = np.zeros(len(visited), bool)
        to_rows = listed.row_of[listed.targets]
        heard = np.flatnonzero(to_rows >= 0)
        for group in np.unique(groups):
            visits = np.flatnonzero(groups == group)
            voters = np.bincount(visited[groups != group], minlength=rows) > 0
            votes = listed.votes * voters[listed.sources]
            received = np.bincount(listed.targets, votes, ids)
            votes /= np.maximum(received, TINY)[listed.targets]
            tally += (
                weights[visits].sum() / weights.sum() * np.bincount(listed.sources, votes, rows)
            )
            entries = votes[heard], (to_rows[heard], listed.sources[heard])
            self._ballots.append((visits, csr_array(entries, (rows, rows))[visited[visits]]))
            known[visits] = received[listed.pages[visited[visits]]] > 0

        # Without backlinks a walk arrives only by links, so it meets listed pages too often.
        weights[~known] /= 1 - SHYNESS * missing
        self.sized = bool(weights @ known > 0)
        self._weights = weights * (tally.sum() / (weights @ known) if self.sized else 1)
        self._tally = tally / max(tally.sum(), TINY)
        self.unseen_share = float(weights @ ~known / weights.sum())
        if self.unseen_share > 1 - LEAST_LISTED:
            self.shortfall = "the walks have hardly met each other, so the web may be far larger"
        self._clusters = hosts if len(np.unique(hosts)) >= MANY_HOSTS else visited
        host_shares = np.bincount(hosts, weights) / weights.sum()
        self._hidden_share = HIDDEN_HOSTS * min(host_shares @ host_shares, 1 / MANY_HOSTS)
        super().__init__("walk", np.bincount(visited, self._weights, rows).astype(float))

    def totals(self, values: Floats) -> Totals:
        weights, known = self._weights, self._known
        corrections = np.outer(known, self._tally @ values)
        for visits, ballots in self._ballots:
            corrections[visits] -= ballots @ values
        parts = weights[:, None] * (values[self._rows] + corrections)
        total = parts.sum(axis=0)
        residuals = parts - np.outer(weights * known, total) / max(weights @ known, TINY)
        hidden = self._hidden_share * np.sqrt(self.weights * weights.sum())[:, None] * values
        scatters = [
            np.vstack([1.1 * cluster_scatter(by, residuals), hidden])
            for by in (self._groups, self._clusters)
        ]
        vote_doubt = min(1.0, 4 * self._missing) * weights @ corrections
        shyness_doubt = SHYNESS * self._missing / 2 * parts[~known].sum(axis=0)
        size_doubt = 0.6 * self._missing**2 * self.unseen_share * total  # cancels in a share
        return Totals(total, scatters, [vote_doubt, shyness_doubt, size_doubt])


def _trimming(hosts: Ids, weights: Floats, hosts_of_listed: Ids) -> Floats:
    """By visit, a factor that keeps its host's weight in proportion to the host's known URLs.

    A link farm holds walkers for long, and would otherwise take over the estimate.
    """
    of_listed = np.bincount(hosts_of_listed, minlength=hosts.max() + 1) / len(hosts_of_listed)
    allowed = np.maximum(HOST_ALLOWANCE, HOST_EXCESS * of_listed[hosts]) * weights.sum()
    return np.asarray(np.minimum(1, allowed / np.maximum(np.bincount(hosts, weights)[hosts], TINY)))
