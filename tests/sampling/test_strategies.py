from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sampling.webs import HOME, sampled, sections, skewed, synthetic
from websample.analyses.size import size
from websample.analyses.topics import topics
from websample.driver.snapshot import restore_snapshot, take_snapshot
from websample.errors import UserError
from websample.offline.graph import GraphWeb
from websample.pages.outcome import Outcome
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Frame, Limits, Planner, Reply
from websample.strategies.sampling.adaptive import AdaptiveSampling
from websample.strategies.sampling.paper import PaperWalk
from websample.strategies.sampling.precision import Precision
from websample.strategies.sampling.shapes import Shape, shape_of
from websample.topics.card import ModelCard

METHODS = pytest.mark.parametrize("method", [AdaptiveSampling, PaperWalk])
CARD = ModelCard("test", "", ["Loud", "Quiet"], [0.5, 0.5])


@METHODS
def test_a_small_site_is_an_exact_census(method):
    result = topics(sampled(sections({"A": 10, "B": 29}), 1000, strategy=method(0)))
    assert result.population.census
    assert [(row.topic, row.low, row.high) for row in result.topics[:2]] == [
        ("B", 29 / 40, 29 / 40),
        ("A", 10 / 40, 10 / 40),
    ]


def test_a_web_of_many_hosts_can_be_fetched_whole():
    web = synthetic(800, 1)
    run = sampled(web, 5000)
    assert size(run).population.census
    assert size(run).pages == len(web.population(web.seeds))


@METHODS
def test_dead_and_dead_end_seeds_stop_no_walker(method):
    web = synthetic(12_000, 3, farms=0)
    pocket = {"http://a.test/": "http://a.test/b", "http://a.test/b": "http://a.test/"}

    def reply(url):
        return Reply(url, Outcome.FETCHED, [pocket[url]]) if url in pocket else web.reply(url)

    seeds = ["http://gone.test/", "http://a.test/", web.seeds[0]]

    def fields(url):
        return web.fields(web.seeds[0] if url in pocket else url) | {"url": url}

    run = sampled(web, 400, strategy=method(0), reply=reply, seeds=seeds, fields=fields)
    assert len(run.graph.pages) >= 400
    assert len(run.record.get("path", ())) < 20_000
    assert topics(run).population.non_response < 0.1


@METHODS
@pytest.mark.parametrize("web", [skewed(), synthetic(12_000, 3, farms=0)], ids=["site", "web"])
def test_a_run_resumes_alike_from_its_log_and_from_a_snapshot(method, web):
    crawl = crawl_in_memory(method(5), web.reply, web.seeds, Limits(300))
    halfway = Planner(method(5))
    halfway.replay(crawl.log[:150])
    resumed = restore_snapshot(take_snapshot(halfway))
    resumed.replay(crawl.log[150:])
    np.testing.assert_equal(dict(resumed.record()), dict(crawl.planner.record()))


def with_values(url):
    quiet = float(skewed().topic(url) == "Quiet")
    return replace(skewed().reply(url), notes={"values": [1 - quiet, quiet]})


def test_precision_stops_once_the_reported_intervals_are_that_narrow():
    strategy = AdaptiveSampling(0, precision=Precision(0.04, CARD))
    run = sampled(skewed(), 1400, strategy=strategy, reply=with_values)
    assert run.info.end_reason == "the intervals were within ±0.04"
    assert 0.06 < max(row.high - row.low for row in topics(run).topics) <= 0.08
    assert restore_snapshot(take_snapshot(Planner(strategy)))


def test_a_precision_that_the_budget_cannot_reach_is_reported():
    strategy = AdaptiveSampling(0, precision=Precision(0.01, CARD))
    run = sampled(
        skewed(), 300, strategy=strategy, reply=with_values, arguments={"precision": 0.01}
    )
    assert "ran out before a precision of 0.01" in topics(run).warnings[-1]


@settings(max_examples=120)
@given(random=st.randoms(use_true_random=True), budget=st.integers(1, 160), kind=st.integers(0, 4))
def test_any_web_gives_sound_estimates_within_the_budget(random, budget, kind):
    hosts = random.choice([1, 60])
    urls = [f"http://h{random.randrange(hosts)}.test/{n % 3}/{n}" for n in range(150)]
    outcomes = [Outcome.FETCHED] * 6 + [Outcome.REDIRECTED] * 2 + [Outcome.DEAD, Outcome.REFUSED]
    replies = {}
    for url in urls:
        outcome = random.choice(outcomes)
        count = {Outcome.FETCHED: random.randrange(9), Outcome.REDIRECTED: 1}.get(outcome, 0)
        replies[url] = Reply(url, outcome, random.sample([u for u in urls if u != url], count))
    sources = [
        {},
        {"strategy": PaperWalk(0)},
        {"backlinks": lambda url: (random.sample(urls, 2), False)},
        {"frame": lambda _: Frame(urls[::2])},
        {"frame": lambda n: Frame(random.choices(urls, k=n), drawn=True)},
    ][kind]
    web = GraphWeb.from_edges([], {url: random.choice("ABC") for url in urls})
    web.seeds = urls[: random.randint(1, 3)]
    run = sampled(web, budget, reply=replies.get, latency=lambda _: random.random(), **sources)
    assert len(set(run.graph.pages)) == len(run.graph.pages) <= budget
    try:
        result = topics(run)
    except UserError:
        assert run.graph.fetched.sum() < 10
    else:
        assert sum(row.share for row in result.topics) == pytest.approx(1)
        assert all(0 <= t.least <= t.low <= t.share <= t.high <= t.most <= 1 for t in result.topics)


@pytest.mark.parametrize(
    ("path", "shape"),
    [
        ("", Shape("site.test", "site.test", "/", 0, True)),
        ("a/b/Index.HTML", Shape("site.test/a", "site.test/a/b", "html", 0, True)),
        ("blog/2020/05/post/", Shape("site.test/blog", "site.test/blog/#/#", "/", 4, False)),
        ("v1.2?p=a/b", Shape("site.test", "site.test", "?", 9, False)),
        ("all-posts.php", Shape("site.test", "site.test", "php", 13, True)),
    ],
)
def test_shapes_of_urls(path, shape):
    assert shape_of(HOME + path) == shape
