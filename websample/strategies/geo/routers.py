"""The slides' ways of telling which place a link leads to, each from one kind of clue."""

from array import array
from collections.abc import Mapping
from typing import Any

from websample.places.gazetteer import gazetteer
from websample.places.in_urls import url_towns
from websample.places.reading import ABOUT
from websample.places.territory import ELSEWHERE, Territory
from websample.strategies.base import Answer
from websample.strategies.known import KnownWeb

Route = tuple[int, int]  # a target or ELSEWHERE, and a rank in its node's queue
GENERAL: Route = ELSEWHERE, 0
_LIKELY = 0.5


class Router:
    """Sends everything to the general nodes."""

    def __init__(self, territory: Territory) -> None:
        self.territory = territory

    def start(self, web: KnownWeb) -> None:
        self.web = web

    def hear(self, answer: Answer) -> None:
        """Told of every answer, before its links are routed."""

    def route_seed(self, page: int) -> Route:
        return GENERAL

    def route_links(self, answer: Answer, came_by: Route) -> list[Route]:
        """For each followable link of a fetched page, which itself `came_by` a route."""
        return [self.route_seed(link) for link in answer.followable]

    def _route_to(self, target: int) -> Route:
        return GENERAL if target == ELSEWHERE else (target, 1)


class UrlRouter(Router):
    def __init__(self, territory: Territory) -> None:
        super().__init__(territory)
        self._targets, self._chances = array("i"), array("f")

    def clue(self, page: int) -> tuple[int, float]:
        """The place that a URL most surely names; of equals the last, as paths narrow down."""
        for url in self.web.urls[len(self._targets) :]:
            row, chance = max(url_towns(url)[::-1], key=_rounded_chance, default=(0, 0.0))
            self._targets.append(self.territory.target(int(gazetteer().ids[row]) if chance else 0))
            self._chances.append(chance)
        return self._targets[page], self._chances[page]

    def route_seed(self, page: int) -> Route:
        target, chance = self.clue(page)
        return self._route_to(target) if chance >= _LIKELY else GENERAL


class AnchorRouter(Router):
    def route_links(self, answer: Answer, came_by: Route) -> list[Route]:
        routes = {
            answer.links[index]: self._route_to(self.territory.target(town))
            for index, town, strength, *_ in anchor_clues(answer)
            if strength >= _LIKELY
        }
        return [routes.get(link, GENERAL) for link in answer.followable]


class PageRouter(Router):
    """All of a page's links go to its own place, as its `content`, `classifier` or `ip` has it."""

    def __init__(self, territory: Territory, clue: str) -> None:
        super().__init__(territory)
        self._clue = clue

    def route_links(self, answer: Answer, came_by: Route) -> list[Route]:
        target, strength = page_clue(self.territory, answer.notes, self._clue)
        sure = strength >= (ABOUT if self._clue == "content" else _LIKELY)
        return [self._route_to(target) if sure else GENERAL] * len(answer.followable)


def page_clue(territory: Territory, notes: Mapping[str, Any], clue: str) -> tuple[int, float]:
    town, strength = notes.get(clue, (None, 0.0))
    return territory.target(town), strength


def anchor_clues(answer: Answer) -> list[list[Any]]:
    return [clue for clue in answer.notes.get("anchors", ()) if clue[0] < len(answer.links)]


def _rounded_chance(town: tuple[int, float]) -> float:
    return round(town[1] * 4)
