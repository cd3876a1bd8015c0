"""The synthetic web's hosts, topics and links, as arrays."""

from enum import IntEnum

import numpy as np

from websample.offline.graph import Ids, Links, distinct_links
from websample.pages.outcome import OUTCOME_CODES, Outcome

SUBTOPICS = 4  # leaf i is under top-level topic i // SUBTOPICS
# By top-level topic, in alphabetical order.
_HOST_SHARES = np.array([13, 16, 12, 4, 6, 3, 8, 4, 7, 9, 12, 6]) / 100
_LINK_DENSITY = np.array([1.0, 0.4, 2.0, 1.5, 0.7, 0.8, 0.9, 1.6, 1.2, 0.5, 1.1, 1.0])
_POPULARITY = np.array([1.2, 0.5, 2.5, 1.0, 0.8, 0.6, 0.8, 2.0, 1.3, 0.5, 1.0, 0.9])
_LINK_ROT = np.array([0.2, 0.1, 0.3, 0.4, 0.1, 0.1, 0.2, 0.15, 0.25, 0.35, 0.2, 0.3])
_SUBTOPIC_SHARES = [0.4, 0.3, 0.2, 0.1]
_FARM_TOPIC = 9 * SUBTOPICS + 2  # Shopping/Gifts
_CROSS_HOST, _ON_TOPIC = 0.12, 0.75
_MENU_ITEMS = 5


class Role(IntEnum):
    """Where on its page a link stands."""

    MENU = 0
    BREADCRUMB = 1
    CHILD = 2
    TEXT = 3


class Layout:
    """Ids below `pages` are live pages, host by host, each host's home page first.

    Dead URLs, PDFs, pages that robots.txt bars, and redirects follow. Each of those has an `owner`:
    the live page whose host and topic it takes.
    """

    def __init__(
        self, pages: int, seed: int, *, one_site: bool, farms: int, redirects: float
    ) -> None:
        self.pages = pages
        self._random = np.random.default_rng(seed)
        self._parts: list[tuple[Ids, Ids, Role]] = []
        farm_size = min(400, pages // 100)
        self.farms = farms = 0 if one_site or farm_size < 6 else farms
        self.honest = honest = pages - farms * farm_size  # the pages before the farms'
        sizes = np.array([pages]) if one_site else self._host_sizes(honest)
        self.sizes: Ids = np.concatenate([sizes, np.full(farms, farm_size)])
        self.homes: Ids = self.sizes.cumsum() - self.sizes
        self.host: Ids = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.has_robots = (self._random.random(len(self.sizes)) < 0.4) | one_site
        self.owner: Ids = np.arange(pages)
        self.outcomes: Ids = np.full(pages, OUTCOME_CODES[Outcome.FETCHED], np.int8)
        self._grow_trees(one_site)
        linking = self._link_within_hosts()
        if not one_site:
            self._link_across_hosts(linking)
        for home in self.homes[len(sizes) :]:
            self._link_farm(home, farm_size, self._random.choice(linking))
        self._link_to_non_pages(linking)
        self._finish(redirects)

    def _host_sizes(self, pages: int) -> Ids:
        largest = min(4000, max(4, pages // 10))
        sizes = np.minimum(4 * (1 + self._random.pareto(0.9, pages // 4 + 1)), largest).astype(int)
        fitting: Ids = sizes[sizes.cumsum() <= pages]
        fitting[-1] += pages - fitting.sum()
        return fitting

    def _any_topics(self, count: int) -> Ids:
        return self._subtopics(self._random.choice(len(_HOST_SHARES), count, p=_HOST_SHARES))

    def _subtopics(self, tops: Ids) -> Ids:
        drawn = self._random.choice(SUBTOPICS, len(tops), p=_SUBTOPIC_SHARES)
        return np.asarray(tops * SUBTOPICS + drawn)

    def _grow_trees(self, one_site: bool) -> None:
        """A page mostly takes its parent's topic, so that sections hang together."""
        random, home = self._random, self.homes[self.host]
        rank = np.arange(self.pages) - home
        fan_out = 12 if one_site else random.integers(3, 11, len(self.sizes))[self.host]
        uneven = ((rank - 1) / fan_out * random.uniform(0.5, 1.5, self.pages)).astype(int)
        self.parent: Ids = home + np.where(rank <= fan_out, 0, np.maximum(uneven, 1))
        self.section: Ids = np.arange(self.pages)  # the ancestor just under the home page
        self.topic: Ids = self._any_topics(self.pages)
        level, depth = rank == 0, 0
        while (level := level[self.parent] & (rank > 0)).any():
            pages, depth = np.flatnonzero(level), depth + 1
            inherited = self.topic[self.parent[pages]]
            strays = (1.0 if one_site else 0.2) if depth == 1 else 0.09
            drawn = random.random(len(pages))
            related = np.where(drawn > 0.85, self._subtopics(inherited // SUBTOPICS), inherited)
            self.topic[pages] = np.where(drawn < strays, self.topic[pages], related)
            if depth > 1:
                self.section[pages] = self.section[self.parent[pages]]
        self.topic[self.honest :] = _FARM_TOPIC

    def _link(self, sources: Ids, targets: Ids, role: Role = Role.TEXT) -> None:
        self._parts.append((sources.astype(np.int32), targets.astype(np.int32), role))

    def _repeated(self, pages: Ids, mean: Ids | float) -> Ids:
        return np.repeat(pages, self._random.poisson(mean, len(pages)))

    def _link_within_hosts(self) -> Ids:
        """Returns the pages that are not dead ends."""
        random, pages = self._random, np.arange(self.honest)
        childless = np.bincount(self.parent, minlength=self.pages)[pages] == 0
        linking: Ids = pages[~(childless & (random.random(self.honest) < 0.08))]
        host = self.host[linking]
        menu = np.minimum(random.integers(1, _MENU_ITEMS + 1, len(self.sizes)), self.sizes - 1)
        for item in range(_MENU_ITEMS + 1):
            shown = menu[host] >= item
            self._link(linking[shown], self.homes[host[shown]] + item, Role.MENU)
        below, above = linking, self.parent[linking]
        while len(below):
            self._link(below, above, Role.BREADCRUMB)
            more = self.parent[above] != above
            below, above = below[more], self.parent[above[more]]
        self._link(self.parent[pages], pages, Role.CHILD)
        sources = self._repeated(linking, 2 * _LINK_DENSITY[self.topic[linking] // SUBTOPICS])
        # Half go to a page nearby in the tree, and half to one on the same subtopic.
        home, size = self.homes[self.host[sources]], self.sizes[self.host[sources]]
        nearby = home + (sources - home + random.integers(-8, 9, len(sources))) % size
        groups = self.host[pages] * len(_HOST_SHARES) * SUBTOPICS + self.topic[pages]
        alike = draw_within(random, groups, 1 + random.pareto(1.5, self.honest), groups[sources])
        self._link(sources, np.where(random.random(len(sources)) < 0.5, nearby, alike))
        return linking

    def _link_across_hosts(self, linking: Ids) -> None:
        random, topic = self._random, self.topic[: self.honest]
        top = topic // SUBTOPICS
        # Some of the links drawn within hosts repeat another.
        wanted = sum(len(part[0]) for part in self._parts) * 0.87 * _CROSS_HOST / (1 - _CROSS_HOST)
        eagerness = _LINK_DENSITY[top[linking]] * random.gamma(0.7, size=len(linking))
        sources = self._repeated(linking, eagerness * wanted / eagerness.sum())
        appeal = _POPULARITY[top] * (1 + random.pareto(1.3, self.honest))
        homes = self.homes[self.homes < self.honest]
        appeal[homes] *= 5 + self.sizes[: len(homes)] ** 0.7
        drawn = random.random(len(sources))
        for groups, chosen in (
            (topic, drawn < 0.5),
            (top, (drawn >= 0.5) & (drawn < _ON_TOPIC)),
            (np.zeros_like(top), drawn >= _ON_TOPIC),
        ):
            some = sources[chosen]
            self._link(some, draw_within(random, groups, appeal, groups[some]))

    def _link_farm(self, home: int, size: int, entrance: int) -> None:
        """A lollipop: a chain of pages that leads to a clique, which holds a walker for long."""
        chain = np.concatenate([[entrance], home + np.arange(size // 2 + 1)])
        self._link(chain[:-1], chain[1:])
        self._link(chain[1:], chain[:-1])
        clique = home + np.arange(size // 2, size)
        self._link(np.repeat(clique, len(clique)), np.tile(clique, len(clique)), Role.CHILD)

    def _add(self, owners: Ids, outcome: Outcome) -> Ids:
        added = len(self.owner) + np.arange(len(owners))
        self.owner = np.concatenate([self.owner, owners])
        self.outcomes = np.append(self.outcomes, np.full(len(owners), OUTCOME_CODES[outcome], "i1"))
        return added

    def _link_to_non_pages(self, linking: Ids) -> None:
        for outcome, mean in (
            (Outcome.DEAD, _LINK_ROT[self.topic[linking] // SUBTOPICS] / 2),
            (Outcome.NOT_HTML, 0.03),
            (Outcome.BLOCKED_BY_ROBOTS, 0.02 * self.has_robots[self.host[linking]]),
        ):
            sources = self._repeated(linking, mean)
            targets = self._add(sources, outcome)
            self._link(sources, targets)
            twice = self._random.random(len(sources)) < 0.3
            self._link(self.parent[sources[twice]], targets[twice])

    def _finish(self, redirects: float) -> None:
        """Redirects are drawn last, so that their share changes nothing else."""
        self._parts.sort(key=lambda part: part[2])
        sources = np.concatenate([part[0] for part in self._parts])
        targets = np.concatenate([part[1] for part in self._parts])
        roles = np.concatenate([np.full(len(ids), role, np.int8) for ids, _, role in self._parts])
        self._parts.clear()
        kept = distinct_links(sources, targets)
        sources, targets, roles = sources[kept], targets[kept], roles[kept]
        moved = (self._random.random(len(targets)) < redirects) & (targets < self.pages)
        destinations, which = np.unique(targets[moved], return_inverse=True)
        aliases = self._add(destinations, Outcome.REDIRECTED)
        targets[moved] = aliases[which]
        sources = np.concatenate([sources, aliases])
        self.links = Links.from_pairs(sources, np.append(targets, destinations), len(self.owner))
        roles = np.append(roles, np.full(len(aliases), Role.TEXT, np.int8))
        self.roles: Ids = roles[np.argsort(sources, kind="stable")]


def draw_within(random: np.random.Generator, groups: Ids, weights: Ids, wanted: Ids) -> Ids:
    """For each wanted group, one of its members, drawn in proportion to `weights`."""
    order = np.argsort(groups, kind="stable")
    totals = np.concatenate([[0], weights[order].cumsum()])
    first = np.searchsorted(groups[order], wanted)
    end = np.searchsorted(groups[order], wanted, side="right")
    points = random.uniform(totals[first], totals[end])
    return order[np.clip(np.searchsorted(totals, points) - 1, first, end - 1)]
