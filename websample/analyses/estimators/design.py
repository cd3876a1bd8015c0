"""What every sampling design offers: totals over a population, with their uncertainty."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Kind = Literal["census", "frontier", "walk", "paper", "frame draws", "no sample"]

TINY = 1e-300  # a divisor in place of 0, where the dividend is 0 too


@dataclass(frozen=True)
class Totals:
    """Each column's estimated total over the population.

    Each of `scatters` is one view of the sampling error: the squares of its rows sum to a variance,
    and the largest view counts. Each of `shifts` is how far another fair assumption would move the
    totals, and all of them count. `hidden` allows for branches that the sample missed: by row, a
    factor that turns its values into one more row of every scatter.
    """

    total: Floats
    scatters: list[Floats] = field(default_factory=list)
    shifts: list[Floats] = field(default_factory=list)
    hidden: Floats | None = None


class Design:
    """This one takes the answered URLs to be the population. `weights` says, by row, how many of
    the population's URLs each stands for; dead links and redirects have weights too."""

    sized = True  # whether the weights sum to an estimate of the population's size
    shortfall = ""  # why the population is less than the whole web, in words
    unseen_share = 0.0  # of the population, which no answered URL lists
    fetched_share = 0.0  # of the population, if it was drawn without replacement

    def __init__(self, kind: Kind, weights: Floats) -> None:
        self.kind = kind
        self.weights = weights

    @property
    def whole(self) -> bool:
        """Whether estimates describe the whole web, rather than the part found so far."""
        return not self.shortfall

    @property
    def exact(self) -> bool:
        return self.kind in ("census", "no sample")

    def totals(self, values: Floats) -> Totals:
        """`values` is by row. Its last column is 1 if a row counts; if not, the row is all 0."""
        return Totals(self.weights @ values)

    def effective_size(self, counted: Mask) -> float:
        """The size of a simple random sample as good as these rows (Kish)."""
        weights = self.weights[counted]
        return float(weights.sum() ** 2 / max(weights @ weights, TINY) / (1 - self.fetched_share))


def cluster_sums(clusters: NDArray[np.integer], values: Floats, weights: Floats) -> Floats:
    """The weighted sums of rows by cluster, for the clusters that occur."""
    from scipy.sparse import csc_array

    members = csc_array((weights, clusters, np.arange(len(clusters) + 1)))
    return np.asarray((members @ values)[np.bincount(clusters) > 0])


def scatter_of(sums: Floats) -> Floats:
    """A scatter that takes the clusters, of which these are the sums, to be independent."""
    count = len(sums)
    return np.asarray((sums - sums.mean(axis=0)) * np.sqrt(count / max(count - 1, 1)))
