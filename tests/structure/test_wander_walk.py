import random
from collections import Counter
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from tests.structure.webs import Web, random_web, url
from websample.analyses.drift import drift
from websample.analyses.networks.walks import walks_of
from websample.analyses.survival import survival
from websample.analyses.weights import page_weights
from websample.errors import UserError
from websample.strategies.wander_walk import WanderWalk


def wander(web, seeds, steps=20, budget=10**6, latency=None, **arguments):
    strategy = WanderWalk(steps, **arguments)
    return web.run(strategy, seeds, "wander_walk", budget, arguments, latency=latency)


def paths(run):
    visits, urls = walks_of(run).visits, run.column("url")
    return [[urls[row] for row in visits[walker]] for walker in range(len(visits.lengths))]


def letters(run):
    return Counter("".join(page[-1] for page in path) for path in paths(run))


def test_each_link_is_equally_likely_however_slow_and_a_redirect_is_no_hop():
    web, rng = Web.of(a="bcrx", b="", c="", d="", redirects={"r": "d"}), random.Random(0)
    run = wander(web, [url("a")], walkers=4000, latency=lambda _: rng.random())
    shares = {path: count / 4000 for path, count in letters(run).items()}
    assert shares == pytest.approx(dict.fromkeys(["ab", "ac", "ad", "a"], 0.25), abs=0.025)


def test_there_is_one_walker_a_seed_and_it_takes_its_steps():
    run = wander(Web.of(a="b", b="a"), [url("a"), url("b"), url("x")], steps=3)
    assert letters(run) == {"abab": 1, "baba": 1, "": 1}
    assert survival(run).endings == {"took all its steps": 2, "seed not read: dead": 1}


def test_backtracking_tries_other_links_and_goes_back_only_one_step():
    web = Web.of(a="bxd", b="c", c="", d="")
    assert set(letters(wander(web, [url("a")], backtrack=True, walkers=50))) == {"abc", "adbc"}


def test_a_segment_ends_in_a_jump_to_the_walkers_own_history():
    chains = [[url(f"{name}{page}") for page in range(60)] for name in "ab"]
    web = Web({page: [following] for chain in chains for page, following in pairwise(chain)})
    run = wander(web, [chains[0][0], chains[1][0]], steps=39, backtrack=True, segment=3)
    for path in paths(run):
        assert len(path) == 40
        for hop in range(1, 40):
            assert path[hop] in (web.links[path[hop - 1]] if hop % 4 else path[:hop])


def test_a_walk_with_jumps_and_no_steps_ends_when_nothing_is_new():
    run = wander(Web.of(a="b", b="r", redirects={"r": "r"}), [url("a")], steps=None, jump=0.15)
    assert run.info.end_reason == "every walker had stopped"
    assert run.graph.fetched.sum() == 2


def test_the_walk_with_jumps_visits_pages_in_proportion_to_pagerank():
    web = Web.of(a="bcx", b="c", c="ad", d="e", e="")
    visits = letters(wander(web, [url("a")], steps=60_000, jump=0.15)).popitem()[0]
    shares = {url(page): count / len(visits) for page, count in Counter(visits).items()}
    assert shares == pytest.approx(nx.pagerank(web.networkx()), abs=0.006)


def test_henzingers_correction_takes_the_popularity_out_of_the_visits():
    rng, pages = random.Random(0), [url(page) for page in range(1000)]
    web = Web({page: rng.sample(pages[:100], 4) + rng.sample(pages, 4) for page in pages})
    run = wander(web, pages[:5], steps=None, budget=900, jump=0.15)
    popular = np.isin(run.column("url"), pages[:100])
    assert popular[walks_of(run).visits.ids].mean() > 0.4
    assert np.average(popular, weights=page_weights(run)) == pytest.approx(0.1, abs=0.025)


def test_survival_follows_the_chance_of_a_broken_link():
    web = Web.of(a="bcdx", b="acdx", c="abdx", d="abcx", topics=dict.fromkeys("abcd", "Arts"))
    result = survival(wander(web, [url("a")], steps=5, walkers=4000))
    assert [curve.start for curve in result.curves] == ["All walkers", "Arts"]
    assert result.curves[0].share == pytest.approx(0.75 ** np.arange(6), abs=0.02)
    assert result.curves[0].half_life == 3


def test_walkers_that_the_budget_stops_are_not_counted_as_dead():
    web = Web({url(page): [url(page + 10)] for page in range(1000)})
    result = survival(wander(web, [url(page) for page in range(10)], budget=35))
    assert result.curves[0].alive == [10, 10, 10, 5]
    assert result.curves[0].share == [1, 1, 1, 1]
    assert "10 of 10 walkers" in result.warnings[0]


@pytest.fixture(scope="module")
def two_topics():
    """Three links in four stay on topic, so the memory of a topic halves at each hop."""
    topics = dict.fromkeys("abcd", "Arts") | dict.fromkeys("efgh", "Sports")
    links = {"a": "bcde", "b": "acdf", "c": "abdg", "d": "abch"}
    links |= {"e": "fgha", "f": "eghb", "g": "efhc", "h": "efgd"}
    return Web.of(topics=topics, **links)


def test_drift_matches_a_chain_whose_memory_halves_at_each_hop(two_topics):
    run = wander(two_topics, [url("a"), url("e")], steps=6, walkers=8000)
    arts = next(s for s in drift(run, background=two_topics.census()).starts if s.start == "Arts")
    memory = 0.5 ** np.arange(7)
    assert [hop.memory for hop in arts.hops] == pytest.approx(memory, abs=0.025)
    assert [hop.from_background for hop in arts.hops] == pytest.approx(memory, abs=0.035)
    assert [hop.from_start for hop in arts.hops] == pytest.approx(1 - memory, abs=0.035)
    assert arts.memory_lost_at == 4


def test_one_starting_topic_needs_a_background_for_its_memory(two_topics):
    run = wander(two_topics, [url("a")], steps=2, walkers=3000)
    assert drift(run).starts[0].hops[1].memory is None
    assert "background" in drift(run).warnings[0]
    measured = drift(run, background=two_topics.census()).starts[0].hops[1]
    assert measured.memory_low < 0.5 < measured.memory_high < 0.56


def test_runs_that_cannot_show_drift_are_refused(two_topics):
    with pytest.raises(UserError, match="wander_walk"):
        drift(two_topics.census())
    with pytest.raises(UserError, match="at least 10 walkers"):
        drift(wander(two_topics, [url("a")]))
    with pytest.raises(UserError, match="same model"):
        drift(wander(two_topics, [url("a")], walkers=20), background=random_web().census())
