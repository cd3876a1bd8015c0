"""Estimates from the host-weighted walk, corrected by the votes of pages on the URLs they list."""

import numpy as np

from websample.analyses.estimators.design import Design, Floats, Totals, cluster_scatter
from websample.analyses.estimators.listed import Listed
from websample.strategies.base import Record

BURN_IN = 0.05
MAX_VISITS = 2  # so that a link farm cannot take over the estimate
UNSEEN_BACKLINKS = 5  # added to a page's degree when there are no backlinks at all
MANY_HOSTS = 30


class WalkDesign(Design):
    """A *visit* is a walker and a page. Groups of walkers check each other: the URLs that one
    group's pages list can be counted exactly, so what the others saw of them shows their bias."""

    def __init__(self, record: Record, burn_in: float = BURN_IN) -> None:
        from scipy.sparse import csr_array

        listed = Listed(record)
        rows, ids = len(listed.pages), len(listed.host)
        missed, reported = record["backlink_checks"]
        self._missing = (missed + 0.01) / (missed + reported + 0.01)
        self._rows = visited = listed.row_of[record["visit_page"]]
        self._groups = groups = record["visit_group"]
        degrees = record["strength"][visited] + UNSEEN_BACKLINKS * self._missing
        weights = np.minimum(record["visit_count"], MAX_VISITS) / degrees
        weights *= record["visit_time"] > burn_in * record["visit_time"].max()
        self._weights = weights = weights / weights.sum()

        self._listed_by_row = np.zeros(rows)  # each row's part in the votes on all listed URLs
        self._ballots = []
        self._known = np.zeros(len(visited), bool)
        to_rows = listed.row_of[listed.targets]
        heard = np.flatnonzero(to_rows >= 0)
        for group in np.unique(groups):
            mine = np.flatnonzero(groups == group)
            voters = np.bincount(visited[groups != group], minlength=rows) > 0
            votes = listed.votes * voters[listed.sources]
            received = np.bincount(listed.targets, votes, ids)
            votes = votes / np.maximum(received, 1e-300)[listed.targets]
            self._listed_by_row += weights[mine].sum() * np.bincount(listed.sources, votes, rows)
            ballots = csr_array(
                (votes[heard], (to_rows[heard], listed.sources[heard])), (rows, rows)
            )
            self._ballots.append((mine, ballots[visited[mine]]))
            self._known[mine] = received[listed.pages[visited[mine]]] > 0

        self.known_share = float(weights @ self._known)
        listed_count = self._listed_by_row.sum()
        self._listed_by_row /= max(listed_count, 1e-300)
        self.sized = self.known_share > 0
        self._size = listed_count / self.known_share if self.sized else 1.0
        hosts = listed.host[record["visit_page"]]
        self._clusters = hosts if len(np.unique(hosts)) >= MANY_HOSTS else visited
        super().__init__("walk", self._size * np.bincount(visited, weights, rows))

    def totals(self, values: Floats) -> Totals:
        corrections = np.outer(self._known, self._listed_by_row @ values)
        for visits, ballots in self._ballots:
            corrections[visits] -= ballots @ values
        weights = self._size * self._weights[:, None]
        parts = weights * (values[self._rows] + corrections)
        scatters = [cluster_scatter(by, parts) for by in (self._groups, self._clusters)]
        bias = min(1.0, 4 * self._missing) * (weights * corrections).sum(axis=0)
        return Totals(parts.sum(axis=0), [1.1 * scatter for scatter in scatters], [1.1 * bias])
