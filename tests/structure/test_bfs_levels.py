import random
from collections import Counter

import networkx as nx
import pytest

from tests.structure.webs import Web, random_web, url
from websample.pages.outcome import Outcome
from websample.pages.urls import host_of
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Gate, Limits, Planner, Reply


class Spy(BfsLevels):
    """Keeps the `level` that each page is stored with."""

    def start(self, web):
        self.stored = {}
        super().start(web)

    def next_request(self):
        if request := super().next_request():
            self.stored[self.web.urls[request.page]] = request.fields["level"]
        return request


def stored_levels(web, seeds, budget=10**6, latency=None, gate=None, **arguments):
    spy = Spy(**arguments)
    crawl_in_memory(spy, web.reply, seeds, Limits(budget, 8, 2), latency=latency, gate=gate)
    return spy.stored


@pytest.mark.parametrize("seed", range(8))
def test_levels_equal_networkx_distances_in_any_order_of_answers(seed):
    web, rng = random_web(seed=seed), random.Random(seed)
    seeds = list(web.links)[:2]
    levels = stored_levels(web, seeds, latency=lambda _: rng.paretovariate(0.5))
    live = {page: level for page, level in levels.items() if page in web.links}
    assert live == nx.multi_source_dijkstra_path_length(web.networkx(), seeds)


def test_a_slow_redirect_adds_no_level():
    web = Web.of(a="br", b="c", c="d", d="", redirects={"r": "c"})
    levels = stored_levels(web, [url("a")], latency=lambda page: 99 if page == url("r") else 1)
    assert levels == {url("a"): 0, url("b"): 1, url("r"): 1, url("c"): 1, url("d"): 2}


def test_depth_is_the_last_level_and_its_redirects_are_followed():
    web = Web.of(a="r", b="c", c="", redirects={"r": "b"})
    assert stored_levels(web, [url("a")], depth=1) == {url("a"): 0, url("r"): 1, url("b"): 1}
    assert stored_levels(web, [url("a")], depth=0) == {url("a"): 0}


def test_an_endless_chain_of_redirects_is_given_up():
    web = Web({}, {url(hop): url(hop + 1) for hop in range(100)})
    assert len(stored_levels(web, [url(0)])) == 11


def test_a_link_counts_when_a_slower_seed_brings_its_host_into_scope():
    class Sites(Gate):
        hosts = frozenset()

        def widen(self, page):
            self.hosts |= {host_of(page)}
            return True

        def bar(self, web, page):
            return None if host_of(page) in self.hosts else Outcome.OUT_OF_SCOPE

    home, inner = "http://new.test/", "http://new.test/inner"
    web = Web({url("a"): [inner, "http://outside.test/"], home: [], inner: []}, {url("r"): home})
    slow_redirect = {url("a"): 1, url("r"): 9, home: 1, inner: 1}
    levels = stored_levels(web, [url("a"), url("r")], latency=slow_redirect.get, gate=Sites())
    assert levels == {url("a"): 0, url("r"): 0, home: 0, inner: 1}


@pytest.mark.parametrize("cut", [{"budget": 21}, {"sample": 20}])
def test_part_of_a_level_is_a_uniform_sample_whatever_its_hosts(cut):
    big = [f"http://big.test/{page}" for page in range(50)]
    small = [f"http://small{host}.test/" for host in range(50)]
    web = Web({url("a"): big + small} | {page: [f"{page}deeper"] for page in big + small})
    counts = Counter()
    for seed in range(150):
        levels = stored_levels(web, [url("a")], seed=seed, **cut)
        assert Counter(levels.values()) == {0: 1, 1: 20}
        counts.update(levels.keys())
    assert sum(counts[page] for page in big) / 3000 == pytest.approx(0.5, abs=0.03)
    assert min(counts.values()) > 12


def test_a_host_that_never_answers_holds_up_no_other_host_of_its_level():
    stuck = [f"http://stuck.test/{page}" for page in range(500)]
    others = [f"http://host{host}.test/{page}" for host in range(30) for page in range(5)]
    planner = Planner(BfsLevels())
    planner.start(stuck + others, Limits(10**6, 8, 2))
    while requests := planner.take_requests():
        for request in requests:
            if host_of(page := planner.web.urls[request.page]) != "stuck.test":
                planner.hear(Reply(page, Outcome.FETCHED))
    assert len(planner.web.outcomes) == len(others)
    assert len(planner.web.in_flight) == 2


def test_a_larger_budget_carries_on_where_a_run_stopped():
    web = random_web()
    seeds = list(web.links)[:2]
    spy = Spy()
    planner = crawl_in_memory(spy, web.reply, seeds, Limits(40)).planner
    planner.set_limits(Limits(10**6))
    while requests := planner.take_requests():
        for request in requests:
            planner.hear(web.reply(planner.web.urls[request.page]))
    assert spy.stored == stored_levels(web, seeds)
