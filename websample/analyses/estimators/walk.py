"""Estimates from the host-weighted walk, corrected by the votes of pages on the URLs they list."""

import numpy as np

from websample.analyses.estimators.design import TINY, Design, Floats, Totals, scatter_of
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
        rows = len(listed.pages)
        missed, reported = record["backlink_checks"]
        self._missing = missing = missed / (missed + reported) if reported else 1.0
        visited, groups = listed.row_of[record["visit_page"]], record["visit_group"]
        weights = np.minimum(record["visit_count"], MAX_VISITS).astype(float)
        weights /= record["strength"][visited] + HIDDEN_BACKLINKS * missing
        weights *= record["visit_time"] > BURN_IN * record["visit_time"].max()
        hosts = listed.host[record["visit_page"]]
        weights *= _trimming(
            hosts, weights, listed.host[np.flatnonzero(np.bincount(listed.targets))]
        )
        votes = _Votes(listed, visited, groups, weights)
        known = votes.known

        # Without backlinks a walk arrives only by links, so it meets listed pages too often.
        weights[~known] /= 1 - SHYNESS * missing
        self.sized = bool(weights @ known > 0)
        self.unseen_share = float(weights @ ~known / weights.sum())
        if self.unseen_share > 1 - LEAST_LISTED:
            self.shortfall = "the walks have hardly met each other, so the web may be far larger"
        host_shares = np.bincount(hosts, weights) / weights.sum()
        hidden_share = HIDDEN_HOSTS * min(host_shares @ host_shares, 1 / MANY_HOSTS)
        scale = votes.tally.sum() / (weights @ known) if self.sized else 1
        weights *= scale
        super().__init__("walk", np.bincount(visited, weights, rows).astype(float))
        self._hidden = hidden_share * np.sqrt(self.weights * weights.sum())
        self._unlisted = np.bincount(visited, weights * ~known, rows)

        # Totals are linear in the values, so visits and votes are summed by cluster only once.
        clusters = listed.host[listed.pages]
        if len(np.unique(hosts)) < MANY_HOSTS:
            clusters = np.arange(rows)
        self._views = []
        by_cluster = csr_array(
            (votes.cast, (clusters[votes.about], votes.voters)), (clusters.max() + 1, rows)
        )
        for labels, cast in (groups, csr_array(votes.by_group)), (clusters[visited], by_cluster):
            occurring = np.unique(labels)
            own = csr_array((weights, (labels, visited)), cast.shape)
            known_shares = np.bincount(labels, weights * known) / max(weights @ known, TINY)
            self._views.append(((own - scale * cast)[occurring], known_shares[occurring]))
        self._correction = votes.tally * self.sized - scale * votes.by_group.sum(axis=0)

    def totals(self, values: Floats) -> Totals:
        correction = self._correction @ values
        total = self.weights @ values + correction
        scatters = []
        for matrix, known_shares in self._views:
            sums = matrix @ values
            scatters.append(1.1 * scatter_of(sums - np.outer(known_shares, sums.sum(axis=0))))
        vote_doubt = min(1.0, 4 * self._missing) * correction
        shyness_doubt = SHYNESS * self._missing / 2 * (self._unlisted @ values)
        size_doubt = 0.6 * self._missing**2 * self.unseen_share * total  # cancels in a share
        return Totals(total, scatters, [vote_doubt, shyness_doubt, size_doubt], self._hidden)


class _Votes:
    """For each group, what the other groups' pages say of the URLs that they list."""

    def __init__(self, listed: Listed, visited: Ids, groups: Ids, weights: Floats) -> None:
        rows, ids = len(listed.pages), len(listed.host)
        heard = listed.row_of[listed.targets] >= 0
        self.known = np.zeros(len(visited), bool)  # by visit, whether another group lists its page
        self.tally = np.zeros(rows)  # by row, its part in the votes on all listed URLs
        # Votes on visited pages, times the visits' weights: by link, and by group and voter.
        self.voters, self.about = listed.sources[heard], listed.row_of[listed.targets[heard]]
        self.cast = np.zeros(len(self.voters))
        self.by_group = np.zeros((groups.max() + 1, rows))
        for group in np.unique(groups):
            visits = groups == group
            may_vote = np.bincount(visited[~visits], minlength=rows) > 0
            votes = listed.votes * may_vote[listed.sources]
            received = np.bincount(listed.targets, votes, ids)
            votes /= np.maximum(received, TINY)[listed.targets]
            self.known[visits] = received[listed.pages[visited[visits]]] > 0
            share = weights[visits].sum() / weights.sum()
            self.tally += share * np.bincount(listed.sources, votes, rows)
            cast = votes[heard] * np.bincount(visited[visits], weights[visits], rows)[self.about]
            self.cast += cast
            self.by_group[group] = np.bincount(self.voters, cast, rows)


def _trimming(hosts: Ids, weights: Floats, hosts_of_listed: Ids) -> Floats:
    """By visit, a factor that keeps its host's weight in proportion to the host's known URLs.

    A link farm holds walkers for long, and would otherwise take over the estimate.
    """
    of_listed = np.bincount(hosts_of_listed, minlength=hosts.max() + 1) / len(hosts_of_listed)
    allowed = np.maximum(HOST_ALLOWANCE, HOST_EXCESS * of_listed[hosts]) * weights.sum()
    return np.asarray(np.minimum(1, allowed / np.maximum(np.bincount(hosts, weights)[hosts], TINY)))
