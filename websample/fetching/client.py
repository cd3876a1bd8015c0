"""The rules that every request keeps: robots.txt, the host's pace, back-off and retries."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings

from websample.fetching.failures import FetchFailed, RunInterrupted
from websample.fetching.outage import OutageWatch
from websample.fetching.robots import MAX_ROBOTS_BYTES, Rules, RulesCache
from websample.fetching.throttle import Throttles
from websample.fetching.transport import header_text
from websample.fetching.turns import Pace, Turns
from websample.pages.directives import ROBOT_NAME
from websample.pages.outcome import Outcome
from websample.pages.reading import status_outcome
from websample.pages.urls import canonical, host_of, origin_of
from websample.sources.base import Download
from websample.strategies.known import MAX_REDIRECTS

_STRIKES_TO_GIVE_UP = 12
_GATEWAY_ERRORS = (502, 504)  # also how a proxy says that it has lost the network


def new_request(url: str, **meta: object) -> Request:
    return Request(url, meta={"verbatim_url": True, **meta}, dont_filter=True)


class Client:
    """A request's `witnesses` meta lists the origins that last served the run a page."""

    def __init__(
        self,
        settings: BaseSettings,
        turns: Turns,
        send: Callable[[Request], Awaitable[Response]],
        say: Callable[[str], None],
    ) -> None:
        self.other_requests: Counter[str] = Counter()
        self._turns, self._send = turns, send
        self._pace = Pace.from_settings(settings)
        self._obeys = settings.getbool("ROBOTSTXT_OBEY")
        self._robot = settings["ROBOTSTXT_USER_AGENT"] or ROBOT_NAME
        self._max_delay = settings.getfloat("WEBSAMPLE_MAX_CRAWL_DELAY")
        self._retries = settings.getint("RETRY_TIMES") * settings.getbool("RETRY_ENABLED")
        self._outages = OutageWatch(self._answers, settings.getfloat("WEBSAMPLE_PATIENCE"), say)
        self._throttles = Throttles()
        self._rules = RulesCache()
        self._loading: dict[str, asyncio.Future[Rules]] = {}
        self.crawl_delays: dict[str, float] = {}

    async def page(self, request: Request) -> Response | None:
        """Use the turn that the queue gave a request. None if it needs another turn."""
        url, witnesses = request.url, request.meta.get("witnesses", ())
        if self._obeys:
            rules = self._rules.get(origin_of(url)) or self._shared_rules(url)
            spent = rules is None
            if rules is None:
                request.meta["used"] = True
                rules = await self._load_rules(url, witnesses, has_turn=True)
            self._check(rules, url, witnesses)
            if spent and self.delay(host_of(url)):
                return None
        return await self._attempt(request)

    async def get(
        self, url: str, purpose: str, *, max_bytes: int | None = None, obey_robots: bool = True
    ) -> Download:
        """Fetch something that is not one of the run's pages, following redirects."""
        try:
            response = await self._follow(
                url, purpose, obey_robots=obey_robots, download_maxsize=max_bytes
            )
        except FetchFailed as failure:
            return Download(url, failure.outcome, None, {}, b"")
        outcome, headers = status_outcome(response.status), header_text(response)
        return Download(response.url, outcome, response.status, headers, response.body)

    async def rules(self, url: str) -> Rules:
        known = self._rules.get(origin_of(url)) or self._shared_rules(url)
        return known or await self._load_rules(url, (), has_turn=False)

    def delay(self, host: str) -> float:
        return self.crawl_delays.get(host, self._pace.delay)

    def _check(self, rules: Rules, url: str, witnesses: Sequence[str]) -> None:
        if rules.outcome:
            if _is_only_site(url, witnesses):
                raise RunInterrupted(f"{origin_of(url)}: {rules.reason}")
            raise FetchFailed(rules.outcome, rules.reason)
        if not rules.allows(url, self._robot):
            raise FetchFailed(Outcome.BLOCKED_BY_ROBOTS, "robots.txt disallows it")

    async def _attempt(self, request: Request) -> Response | None:
        """Send a request now. None means try again."""
        meta, host, began = request.meta, host_of(request.url), time.monotonic()
        witnesses = meta.get("witnesses", ())
        if closed := self._throttles.closed_for(host):
            reason = f"{host} asked to be left alone for {closed / 60:.0f} minutes"
            if _is_only_site(request.url, witnesses):
                raise RunInterrupted(reason)
            raise FetchFailed(Outcome.THROTTLED, reason)
        meta["used"] = True
        try:
            response = await self._send(request)
        except FetchFailed as failure:
            if failure.unreachable and await self._outages.explains(began, witnesses):
                return None
            if failure.retry and self._may_retry(meta):
                return None
            raise
        delay, status = self.delay(host), response.status
        if status in (429, 503):
            header = header_text(response).get("retry-after", "")
            self._turns.hold(host, max(delay, self._throttles.strike(host, header)), delay)
            if _is_only_site(request.url, witnesses):
                if (
                    self._throttles.strikes(host)
                    >= _STRIKES_TO_GIVE_UP + self._pace.max_concurrency
                ):
                    raise RunInterrupted(f"{host} keeps answering {status}")
                if self._throttles.closed_for(host):
                    return None
        else:
            self._throttles.clear(host)
            if delay:
                self._turns.hold(host, meta.get("sent_at", began) + delay - time.monotonic(), delay)
        if status not in _GATEWAY_ERRORS:
            self._outages.answered()
        elif await self._outages.explains(began, witnesses):
            return None
        passing = status in (408, 429) or 500 <= status < 600
        return None if passing and self._may_retry(meta) else response

    def _may_retry(self, meta: dict[str, int]) -> bool:
        meta["retry_times"] = meta.get("retry_times", 0) + 1
        return meta["retry_times"] <= self._retries

    async def _follow(
        self, url: str, purpose: str, *, obey_robots: bool, has_turn: bool = False, **meta: object
    ) -> Response:
        for _ in range(MAX_REDIRECTS):
            if obey_robots and self._obeys:
                self._check(await self.rules(url), url, ())
            request, response = new_request(url, **meta), None
            while response is None:
                if not has_turn:
                    await asyncio.sleep(self._turns.reserve(host_of(url)))
                has_turn = False
                self.other_requests[purpose] += 1
                response = await self._attempt(request)
            if status_outcome(response.status) is not Outcome.REDIRECTED:
                return response
            target = canonical(header_text(response).get("location", ""), url)
            if target is None:
                break
            url = target
        raise _RedirectsLeadNowhere(Outcome.DEAD, "redirects that lead nowhere")

    def _shared_rules(self, url: str) -> Rules | None:
        shared = self._turns.recall(origin_of(url))
        return self._adopt(url, Rules.unpack(shared)) if shared else None

    async def _load_rules(self, url: str, witnesses: Sequence[str], *, has_turn: bool) -> Rules:
        origin = origin_of(url)
        if origin not in self._loading:
            task = asyncio.ensure_future(self._fetch_rules(url, witnesses, has_turn))
            task.add_done_callback(lambda _: self._loading.pop(origin))
            self._loading[origin] = task
        return await self._loading[origin]

    async def _fetch_rules(self, url: str, witnesses: Sequence[str], has_turn: bool) -> Rules:
        try:
            response = await self._follow(
                f"{origin_of(url)}/robots.txt",
                "robots",
                obey_robots=False,
                has_turn=has_turn,
                download_maxsize=MAX_ROBOTS_BYTES,
                truncate=True,
                witnesses=witnesses,
            )
            if response.status >= 500 or response.status == 429:
                raise FetchFailed(Outcome.SERVER_ERROR, f"HTTP {response.status}")
            rules = Rules.from_body(response.body if response.status < 300 else b"")
        except _RedirectsLeadNowhere:
            rules = Rules()
        except FetchFailed as failure:
            rules = Rules.from_failure(failure)
        if not rules.outcome:
            self._turns.share(origin_of(url), rules.pack(), rules.lifetime)
        return self._adopt(url, rules)

    def _adopt(self, url: str, rules: Rules) -> Rules:
        self._rules.put(origin_of(url), rules)
        asked, host = min(rules.crawl_delay(self._robot), self._max_delay), host_of(url)
        if self._obeys and asked > self.delay(host):
            self.crawl_delays[host] = asked
            self._turns.hold(host, asked, asked)
        return rules

    async def _answers(self, origin: str) -> bool:
        request = new_request(f"{origin}/robots.txt", download_maxsize=1, truncate=True)
        await asyncio.sleep(self._turns.reserve(host_of(request.url)))
        self.other_requests["robots"] += 1
        try:
            return (await self._send(request)).status not in _GATEWAY_ERRORS
        except FetchFailed as failure:
            return not failure.unreachable


class _RedirectsLeadNowhere(FetchFailed):
    pass


def _is_only_site(url: str, witnesses: Sequence[str]) -> bool:
    """Losing the one site that a run has read would turn the rest of it into non-response."""
    return len(witnesses) == 1 and witnesses[0] == origin_of(url)
