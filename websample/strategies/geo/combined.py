"""All the clues together, as a chance that a link leads to a target's page."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from websample.pages.outcome import Outcome
from websample.places.territory import ELSEWHERE, Territory
from websample.strategies.base import Answer
from websample.strategies.geo.node_queue import TOP_RANK
from websample.strategies.geo.prospects import Prospects
from websample.strategies.geo.routers import Route, UrlRouter, anchor_clues, page_clue
from websample.strategies.known import KnownWeb

Clue = tuple[int, float]  # a target or ELSEWHERE, and the chance that the clue alone gives it
_NO_CLUE: Clue = ELSEWHERE, 0

# How far each kind of clue is trusted when it is at full strength.
_URL, _IN_ANCHOR, _BESIDE_ANCHOR = 0.85, 0.9, 0.85
_CONTENT, _CLASSIFIER, _IP, _ROUTE = 1.4, 0.3, 0.15, 0.5
_SAME_HOST, _OTHER_HOST = 0.7, 0.35  # that a link stays in its page's town
_UNVOUCHED = 0.5  # even a local site has pages that are not local; an anchor rules that out
_USUAL_EVIDENCE = 0.3  # what a local page shows, on average
_WORTH_A_NODE = 0.5
_NEW_HOST = 0.35  # one page shows whether a whole site is local, so it is worth a look


@dataclass(slots=True)
class _Host:
    pages: int = 0
    urls: int = 0
    evidence: dict[int, float] = field(default_factory=dict)  # by target, summed over its pages
    tries: dict[int, int] = field(default_factory=dict)  # by target, the pages fetched for it
    best: int = ELSEWHERE

    def add(self, found: Clue, hoped_for: int) -> None:
        self.pages += 1
        self.tries[hoped_for] = self.tries.get(hoped_for, 0) + 1
        total = self.evidence[found[0]] = self.evidence.get(found[0], 0) + found[1]
        if total > self.evidence.get(self.best, 0):
            self.best = found[0]

    @property
    def clue(self) -> Clue:
        return self.best, self.evidence.get(self.best, 0) / (self.pages + 1)

    def credit(self, target: int) -> float:
        """Falls from 1 when pages fetched for a target fail to show it, as on a namesake's site."""
        expected = _USUAL_EVIDENCE * self.tries.get(target, 0)
        return min(1, (self.evidence.get(target, 0) + 1) / (expected + 1))


class CombinedRouter(UrlRouter):
    """Besides the slides' clues it uses what a host's other pages were about, and lets a page that
    says nothing keep some of the belief that it was fetched on."""

    def __init__(self, territory: Territory) -> None:
        super().__init__(territory)
        self._hosts: dict[int, _Host] = defaultdict(_Host)
        self._anchors: dict[int, Clue] = {}  # by page, the best so far

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self._prospects = Prospects(web)

    def hear(self, answer: Answer) -> None:
        self._prospects.hear(answer.page, answer.outcome is Outcome.FETCHED)

    def route_seed(self, page: int) -> Route:
        return self._route(page, _NO_CLUE)

    def route_links(self, answer: Answer, came_by: Route) -> list[Route]:
        target, score = page_clue(self.territory, answer.notes, "content")
        own = [
            (target, _CONTENT * score**2),  # squared, since one mention is often in passing
            _scaled(page_clue(self.territory, answer.notes, "classifier"), _CLASSIFIER),
            _scaled(page_clue(self.territory, answer.notes, "ip"), _IP),
        ]
        host = self.web.host[answer.page]
        self._hosts[host].add(weigh(own), came_by[0])
        page = weigh(
            [*own, (came_by[0], _ROUTE * came_by[1] / TOP_RANK * (came_by[0] != ELSEWHERE))]
        )
        inside, outside = _scaled(page, _SAME_HOST), _scaled(page, _OTHER_HOST)
        anchors = {
            answer.links[index]: (
                self.territory.target(town),
                strength * (_BESIDE_ANCHOR / max(1, words - 1) ** 0.5 if words else _IN_ANCHOR),
            )
            for index, town, strength, words, apart in anchor_clues(answer)
            if not apart
        }
        routes = []
        for link in answer.followable:
            if link in anchors and anchors[link][1] > self._anchors.get(link, _NO_CLUE)[1]:
                self._anchors[link] = anchors[link]
            routes.append(self._route(link, inside if self.web.host[link] == host else outside))
        self._anchors.pop(answer.page, None)
        return routes

    def _route(self, page: int, from_parent: Clue) -> Route:
        host, anchor = self._hosts[self.web.host[page]], self._anchors.get(page, _NO_CLUE)
        host.urls += self._prospects.is_new(page)
        worth = self._prospects.linked(page)
        target, chance = weigh([from_parent, anchor, _scaled(self.clue(page), _URL), host.clue])
        chance *= 0 if target == ELSEWHERE else host.credit(target)
        if chance >= _WORTH_A_NODE:
            vouched = 1 if anchor[0] == target else _UNVOUCHED
            return target, round(chance * vouched * worth * TOP_RANK)
        hope = min(chance + _NEW_HOST / host.urls**2, _WORTH_A_NODE)
        return ELSEWHERE, round(hope * _UNVOUCHED * worth * TOP_RANK)


def weigh(clues: Iterable[Clue]) -> Clue:
    """The best supported place. Clues that agree add up as a noisy-or; rivals take from it."""
    doubts: dict[int, float] = {}
    for target, chance in clues:
        if chance:
            doubts[target] = doubts.get(target, 1) * (1 - min(chance, 0.99))
    if not doubts:
        return ELSEWHERE, 0
    best = min(doubts, key=doubts.__getitem__)
    odds = sum(1 / doubt - 1 for doubt in doubts.values())
    return best, (1 / doubts[best] - 1) / (1 + odds)


def _scaled(clue: Clue, trust: float) -> Clue:
    return clue[0], clue[1] * trust
