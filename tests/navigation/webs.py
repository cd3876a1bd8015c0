"""Small webs written out as dictionaries, and crawls of them in memory."""

import random

from websample.analyses.memory import MemoryRun
from websample.pages.outcome import Outcome
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits, Reply


def url(name):
    return name if "://" in str(name) else f"http://site.test/{name}"


def crawl(strategy, web, seeds, budget=10_000, shuffle=None, gate=None):
    """In `web` a list is a page's links, a string a redirect, and a missing name a dead link."""
    pages = {url(name): page for name, page in web.items()}

    def fetch(address):
        match pages.get(address, Outcome.DEAD):
            case Outcome() as outcome:
                return Reply(address, outcome)
            case Reply() as reply:
                return reply
            case str(target):
                return Reply(address, Outcome.REDIRECTED, [url(target)])
            case links:
                return Reply(address, Outcome.FETCHED, [url(link) for link in links])

    delays = random.Random(shuffle)
    latency = None if shuffle is None else lambda _: delays.expovariate(1)
    seeds = [url(seed) for seed in seeds]
    return crawl_in_memory(strategy, fetch, seeds, Limits(budget), latency=latency, gate=gate)


def as_run(finished, spider="average_clicks", **arguments):
    return MemoryRun(finished, ["Any"], lambda _: {}, spider=spider, arguments=arguments)


def fetched_names(finished):
    web = finished.planner.web
    return [web.urls[page].rpartition("/")[2] for page in web.outcomes]
