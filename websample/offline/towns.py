"""The towns of the synthetic web with places, and which pages are about them."""

from typing import Any

import numpy as np

from websample.offline.graph import Ids
from websample.offline.layout import Layout, draw_within
from websample.places.gazetteer import Place, gazetteer

CITIES = 100  # the largest in the United States come first among the towns
NOWHERE = -1
_OTHER_TOWNS = 500
_LARGEST_LOCAL_HOST = 400


def choose_towns() -> list[Place]:
    """The largest US cities, their namesakes, and the towns next in size."""
    known = gazetteer()
    cities = [known.place(row) for row in known.largest_us]
    names = {city.name for city in cities}
    american = np.array(known.region_countries)[known.regions] == "US"
    rows = np.flatnonzero(american & (known.populations >= 15_000))
    rows = rows[np.argsort(-known.populations[rows], kind="stable")].tolist()
    taken = {*known.largest_us, *known.parts}
    others = [known.place(row) for row in rows if row not in taken]
    others.sort(key=lambda town: town.name not in names)
    return cities + others[:_OTHER_TOWNS]


class TownLayout(Layout):
    """Three in ten small hosts are local; one in five large ones is a directory, with a branch for
    each of many towns. A third of either's pages are about the largest cities."""

    town: Ids  # by page, an index into the towns, or NOWHERE
    host_town: Ids  # by host; NOWHERE unless it is local

    def __init__(self, *shape: Any, towns: list[Place], signal: float, **options: Any) -> None:
        weights = np.sqrt([town.population for town in towns])
        weights[:CITIES] *= weights[CITIES:].sum() / weights[:CITIES].sum() / 2
        self._town_shares, self._signal = weights / weights.sum(), signal
        super().__init__(*shape, **options)

    def _any_towns(self, count: int) -> Ids:
        return self._random.choice(len(self._town_shares), count, p=self._town_shares)

    def _settle(self) -> None:
        random, small = self._random, self.sizes <= _LARGEST_LOCAL_HOST
        drawn = np.where(self.homes < self.honest, random.random(len(small)), 1)
        self.host_town = np.where(small & (drawn < 0.3), self._any_towns(len(small)), NOWHERE)
        branch = np.arange(self.pages)  # the ancestor two steps under the home page
        while (deep := (self.section != self.parent[branch]) & (self.section != branch)).any():
            branch[deep] = self.parent[branch[deep]]
        listed = (~small & (drawn < 0.2))[self.host] & (branch != self.section)
        self.town = np.where(listed, self._any_towns(self.pages)[branch], self.host_town[self.host])
        general = random.random(self.pages) < 0.2  # such as advice, or terms of use
        self.town[general & (self.parent != np.arange(self.pages))] = NOWHERE

    def _link_across_hosts(self, linking: Ids) -> None:
        """A share `signal` of a local page's links to other hosts stay in its town."""
        self._settle()
        before = len(self._parts)
        super()._link_across_hosts(linking)
        appeal = np.ones(self.pages)
        appeal[self.homes] = 20
        for sources, targets, _ in self._parts[before:]:
            local = (self.town[sources] != NOWHERE) & (
                self._random.random(len(sources)) < self._signal
            )
            targets[local] = draw_within(self._random, self.town, appeal, self.town[sources[local]])
