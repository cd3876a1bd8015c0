"""Each design is judged by what it estimates, on a web whose answer is known."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from tests.sampling.webs import HOME, mean_share, row_of, sampled, sections, skewed, synthetic
from websample.analyses.estimate import estimate_mean
from websample.analyses.estimators.lottery import lottery_weights
from websample.analyses.estimators.stride import MAX_DEGREE, hop_counts
from websample.analyses.size import size
from websample.analyses.topics import topics
from websample.analyses.weights import page_weights, uniform_sample
from websample.offline.graph import GraphWeb
from websample.pages.outcome import Outcome
from websample.pages.urls import host_of
from websample.strategies.planner import Frame, Reply
from websample.strategies.sampling.paper import PaperWalk


def true_quiet():
    return skewed().shares(skewed().seeds)["Quiet"]


def test_a_virtual_walk_stays_in_inverse_proportion_to_degree():
    degrees = np.tile([2, 20], 20_000)
    counts = hop_counts(degrees, 1000)
    assert counts[::2].mean() == pytest.approx(MAX_DEGREE / 2 / 1000, rel=0.03)
    assert counts[1::2].mean() == pytest.approx(MAX_DEGREE / 20 / 1000, rel=0.03)


def test_the_papers_self_loops_undo_the_pull_of_popular_pages():
    web = skewed()
    runs = [
        sampled(web, 600, strategy=PaperWalk(seed), backlinks=web.complete_oracle())
        for seed in range(6)
    ]
    assert np.mean(np.array(runs[0].column("topic")) == "Quiet") < 0.6
    assert mean_share(runs, "Quiet") == pytest.approx(true_quiet(), abs=0.03)


@pytest.mark.parametrize("backlinks", [True, False])
def test_intervals_on_a_site_cover_the_truth(backlinks):
    web = skewed()
    given = {"backlinks": web.complete_oracle()} if backlinks else {}
    runs = [sampled(web, 400, seed, **given) for seed in range(20)]
    rows = [row_of(run, "Quiet") for run in runs]
    assert sum(row.low <= true_quiet() <= row.high for row in rows) >= 18
    assert np.median([row.high - row.low for row in rows]) < 0.22
    assert np.mean([row.share for row in rows]) == pytest.approx(true_quiet(), abs=0.03)
    assert np.mean([size(run).pages for run in runs]) == pytest.approx(1500, rel=0.1)


def test_every_known_url_has_an_expected_weight_of_one():
    web, total, runs = sections({"A": 30, "B": 60, "C": 200}), 0, 60
    for seed in range(runs):
        run = sampled(web, 90, seed)
        by_url = dict(zip(run.graph.urls, lottery_weights(run.record)[1], strict=True))
        total += np.array([by_url[url] for url in web.urls])
    for topic in "ABC":
        mine = web.labels == web.topics.index(topic)
        assert (total / runs)[mine].mean() == pytest.approx(1, abs=0.1)


def test_a_web_of_many_hosts_is_walked():
    web = synthetic(12_000, 3, farms=0)
    oracle = web.complete_oracle()
    truth = web.shares(web.seeds, oracle)
    results = [topics(sampled(web, 1000, seed, backlinks=oracle)) for seed in range(4)]
    assert {result.population.design for result in results} == {"walk"}
    rows = [row for result in results for row in result.topics]
    assert np.mean([row.low <= truth[row.topic] <= row.high for row in rows]) > 0.9
    assert sum(abs(row.share - truth[row.topic]) for row in rows) / 4 < 0.3


def test_slow_hosts_keep_their_share():
    web = synthetic(12_000, 3, farms=0)

    def slow(url):
        return len(host_of(url)) % 2 == 0

    def estimate(seed, lag):
        run = sampled(web, 600, seed, backlinks=oracle, latency=lambda url: lag if slow(url) else 1)
        return estimate_mean(run, [slow(url or HOME) for url in run.column("url")]).value

    oracle = web.complete_oracle()
    truth = np.mean([slow(url) for url in web.pages_about()])
    assert np.mean([estimate(seed, 50) for seed in range(8)]) == pytest.approx(truth, abs=0.08)


@pytest.mark.parametrize("share", [0.2, 1.0])
def test_redirects_neither_bias_nor_inflate(share):
    web = skewed()

    def reply(url):
        if url.endswith("/old"):
            return Reply(url, Outcome.REDIRECTED, [url.removesuffix("/old")])
        random, plain = Random(url), web.reply(url)
        return replace(plain, links=[to + "/old" * (random.random() < share) for to in plain.links])

    runs = [sampled(web, 800, seed, reply=reply) for seed in range(8)]
    assert mean_share(runs, "Quiet") == pytest.approx(true_quiet(), abs=0.04)
    assert np.mean([size(run).pages for run in runs]) == pytest.approx(1500, rel=0.15)


def test_a_partial_stale_frame_is_not_taken_for_the_site():
    web = sections({"Listed": 600, "Unlisted": 400})
    listed = web.pages_about("Listed") + [f"{HOME}Listed/gone-{n}.html" for n in range(100)]
    run = sampled(web, 300, frame=lambda _: Frame(listed))
    assert row_of(run, "Unlisted").share == pytest.approx(0.4, abs=0.03)
    assert size(run).pages == pytest.approx(1001, rel=0.06)


def test_a_frame_that_was_cut_off_does_not_speak_for_the_site():
    web = skewed()
    result = topics(sampled(web, 200, frame=lambda _: Frame(web.urls, cut_off=True)))
    assert not result.population.whole
    assert "too large to read" in result.warnings[0]


def test_random_pages_are_a_uniform_sample_whose_repeats_tell_the_size():
    web, random = skewed(), Random(0)
    run = sampled(web, 600, frame=lambda n: Frame(random.choices(web.urls, k=n), drawn=True))
    row, pages = row_of(run, "Quiet"), size(run)
    assert row.low < true_quiet() < row.high < row.low + 0.1
    assert pages.low < 1500 < pages.high < 2000
    assert "random pages" in pages.population.description


def test_a_site_that_keeps_growing_says_what_was_found():
    urls = [HOME + "".join(f"{d}x/" for d in str(n)) + "a.html" for n in range(20_000)]
    edges = [(urls[n // 10], urls[n]) for n in range(1, len(urls))]
    web = GraphWeb.from_edges(edges, dict.fromkeys(urls, "Deep"))
    result = size(sampled(web, 300, seeds=urls[:1]))
    assert result.high is None
    assert "pages found so far" in result.population.description
    assert "more `pages`" in result.warnings[0]


def test_pages_drawn_for_an_audit_are_near_uniform():
    web = skewed()
    run = sampled(web, 900, strategy=PaperWalk(0), backlinks=web.complete_oracle())
    quiet = np.array(run.column("topic")) == "Quiet"
    draws = [uniform_sample(run, 30, seed) for seed in range(40)]
    assert all(len(set(rows)) == 30 and page_weights(run)[rows].all() for rows in draws)
    assert quiet[draws].mean() == pytest.approx(true_quiet(), abs=0.05)
    assert quiet.mean() < true_quiet() - 0.08


def flat_reference(classes, functions, members):
    """One folder, whose index lists classes and functions. Only a class lists its members."""
    tops = [f"{HOME}api/item{n}.html" for n in range(classes + functions)]
    Random(0).shuffle(tops)
    labels = dict.fromkeys([HOME, *tops], "Listed")
    edges = []
    for part in range(0, len(tops), 20):
        labels[module := f"{HOME}api/module{part}.html"] = "Listed"
        edges += [(HOME, module), *((module, top) for top in tops[part : part + 20])]
    for top in tops[:classes]:
        chain = [top.replace(".html", f".m{n}.html") for n in range(members)]
        labels |= dict.fromkeys(chain, "Member")
        edges += [(top, member) for member in chain]
        edges += [*pairwise(chain), *pairwise(chain[::-1])]
    web = GraphWeb.from_edges(edges, labels)
    web.seeds = [HOME]
    return web


def test_hubs_that_look_like_any_page_are_found_or_allowed_for():
    web = flat_reference(classes=20, functions=1400, members=40)
    runs = [sampled(web, 500, seed) for seed in range(10)]
    truth = web.shares(web.seeds)["Member"]
    rows = [row_of(run, "Member") for run in runs]
    assert sum(row.low <= truth <= row.high for row in rows) >= 9
    assert np.mean([abs(row.share - truth) for row in rows]) < 0.05


def test_hosts_behind_a_single_link_are_allowed_for():
    web = synthetic(20_000, 0, redirects=0)
    oracle = web.complete_oracle()
    pages = len(web.population(web.seeds, oracle))
    found = [size(sampled(web, 2000, seed, backlinks=oracle)) for seed in range(4)]
    assert all(result.low < pages < result.high < 1.5 * pages for result in found)
