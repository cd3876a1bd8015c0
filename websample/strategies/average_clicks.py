"""Dijkstra's search while fetching, by the link lengths of Matsuo, Ohsawa and Ishizuka (2003)."""

import heapq
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from websample.errors import UserError
from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Fetch, Strategy
from websample.strategies.known import MAX_REDIRECTS, KnownWeb
from websample.strategies.targets import Target

AVERAGE_LINKS = 7  # a link on a page with this many is one average-click long
ROUNDING = 1e-9  # sums of logarithms that differ by less are equal


def link_length(links: ArrayLike, alpha: float = 1.0) -> Any:
    """The length of each link on a page that has this many."""
    return np.log(np.divide(links, alpha)) / math.log(AVERAGE_LINKS)


def check_alpha(alpha: float) -> None:
    if not 0 < alpha <= 1:
        raise UserError(f"alpha is {alpha}, but it is a chance: give one above 0 and at most 1")


class Route(NamedTuple):
    distance: float
    clicks: int
    parent: int  # -1 for a seed
    redirects: int  # in a row, at its end


class AverageClicks(Strategy):
    """Asks for a page only once no answer still awaited could shorten the way to it.

    A redirect, or a page with one link, adds no length. So only pages at the same distance, such
    as those that one page links to, can be in flight together.
    """

    def __init__(
        self, target: str | None = None, radius: float | None = None, alpha: float = 1.0
    ) -> None:
        self.routes: dict[int, Route] = {}
        self._target = Target(target)
        self._radius = math.inf if radius is None else radius
        self._alpha = alpha
        self._queue: list[tuple[float, bool, int]] = []  # among equals, the target comes first
        self._front = 0.0  # the distance of the pages in flight
        self._exhausted = "no path of links leads to the target" if target else None
        if radius is not None:
            what = "the target is not" if target else "every page was fetched"
            self._exhausted = f"{what} within a radius of {radius:g} average-clicks"

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self._target.among(web.seeds, web)
        self._offer(web.seeds, Route(0.0, 0, -1, 0))

    def next_request(self) -> Fetch | None:
        web, queue = self.web, self._queue
        while queue and (web.asked(queue[0][2]) or self._barred(queue[0][2])):
            heapq.heappop(queue)
        if not queue:
            if not web.in_flight:
                self.finished = self._exhausted
            return None
        if not web.in_flight:
            self._front = queue[0][0]
        elif queue[0][0] > self._front + ROUNDING or self._target.pages & web.in_flight:
            return None
        page = heapq.heappop(queue)[2]
        route = self.routes[page]
        parent = web.urls[route.parent] if route.parent >= 0 else None
        return Fetch(page, {"distance": route.distance, "parent": parent})

    def hear(self, answer: Answer) -> None:
        page, route = answer.page, self.routes[answer.page]
        if answer.outcome is Outcome.REDIRECTED and route.redirects < MAX_REDIRECTS:
            if page in self._target.pages:
                self._target.pages.update(answer.links)
            onward = route._replace(parent=page, redirects=route.redirects + 1)
        elif page in self._target.pages:
            self._arrive(page)
            return
        elif answer.outcome is Outcome.FETCHED and answer.links:
            length = float(link_length(len(answer.links), self._alpha))
            onward = Route(route.distance + length, route.clicks + 1, page, 0)
        else:
            return
        # The user named the target, so a link to it counts even from outside the scope.
        sought = self._target.among(answer.links, self.web)
        self._offer([*answer.followable, *sought], onward)
        if route.clicks == 0:  # another seed's redirect may yet bring these into scope
            self._offer([link for link in answer.links if link in self.web.barred], onward)
        for known in map(self.web.resolve, sought):
            if known in self.web.outcomes:  # the target redirects to a page already passed
                self._arrive(known)

    def _barred(self, page: int) -> bool:
        return page in self.web.barred and page not in self._target.pages

    def _offer(self, pages: list[int], route: Route) -> None:
        distance = route.distance
        if distance > self._radius + ROUNDING:
            return
        routes, sought = self.routes, self._target.pages
        for page in pages:
            best = routes.get(page)
            if best is None or (distance < best.distance + ROUNDING and self._beats(route, page)):
                routes[page] = route
                heapq.heappush(self._queue, (distance, page not in sought, page))

    def _beats(self, route: Route, page: int) -> bool:
        """Ties go to fewer clicks, then by URL, so that the order of answers does not decide."""
        best, urls = self.routes[page], self.web.urls
        if self.web.asked(page) or best.parent < 0:
            return False
        shorter = route.distance < best.distance - ROUNDING
        return shorter or (route.clicks, urls[route.parent]) < (best.clicks, urls[best.parent])

    def _arrive(self, page: int) -> None:
        route = self.routes[page]
        self.finished = self.finished or (
            f"the target is {route.distance:.2f} average-clicks away, "
            f"by a path of {route.clicks} click{'s' * (route.clicks != 1)}"
        )
