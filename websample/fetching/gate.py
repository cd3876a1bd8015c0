"""A run's scope and its rules against traps, as the planner consults them."""

from typing import Literal

from websample.fetching.scope import Scope
from websample.fetching.traps import Calendars, Facets, Sessions, breaks_paper_rules, runs_away
from websample.pages.outcome import Outcome
from websample.strategies.known import KnownWeb
from websample.strategies.log import Entry
from websample.strategies.planner import Gate

UrlRules = Literal["standard", "paper", "none"]


class WebGate(Gate):
    def __init__(self, scope: str, rules: UrlRules = "standard", max_length: int = 2083) -> None:
        self._scope, self._rules, self._max_length = Scope(scope), rules, max_length
        self._facets, self._calendars, self._sessions = Facets(), Calendars(), Sessions()

    def widen(self, url: str) -> bool:
        return self._scope.widen(url)

    def bar(self, web: KnownWeb, url: str) -> Outcome | None:
        if url not in self._scope:
            return Outcome.OUT_OF_SCOPE
        if self._rules == "standard":
            trap = runs_away(url) or ("?" in url and self._facets.combines(url, web.ids))
        else:
            trap = self._rules == "paper" and breaks_paper_rules(url)
        return Outcome.TRAP if trap or 0 < self._max_length < len(url) else None

    def learn(self, web: KnownWeb, entry: Entry) -> None:
        if self._rules != "standard":
            return
        url = web.urls[entry.page]
        if entry.outcome == Outcome.FETCHED:
            found = [link for link in entry.new if web.ids[link] not in web.barred]
            self._calendars.learn(url, found)
            self._sessions.fetched(url)
        elif entry.outcome == Outcome.REDIRECTED:
            self._sessions.learn(url, web.urls[entry.links[0]])

    def late_trap(self, web: KnownWeb, page: int) -> str | None:
        url = web.urls[page]
        if self._calendars.endless(url):
            return "an endless calendar"
        return "a fetched page under a new session id" if self._sessions.repeats(url) else None
