import random
from dataclasses import replace

import numpy as np
import pytest

from tests.structure.webs import Web, random_web, url
from websample.analyses.citations import applies, citations
from websample.analyses.memory import MemoryRun
from websample.analyses.weights import page_weights
from websample.errors import UserError
from websample.pages.outcome import Outcome
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.link_draws import LinkDraws
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits, Reply
from websample.strategies.sampling.adaptive import AdaptiveSampling
from websample.strategies.sampling.paper import PaperWalk


@pytest.fixture
def small():
    topics = {"a": "Arts/Film", "b": "Arts/Music", "c": "Sports/Golf"}
    return Web.of(a="bcxr", b="a", c="b", redirects={"r": "c"}, topics=topics)


def test_each_page_counts_once_and_a_dead_link_is_a_failed_draw(small):
    result = citations(small.census())
    assert result.matrix == pytest.approx(np.array([[1.25, 0.5], [1, 0]]) / 2.75)
    assert (result.error, result.design) == (0, "all links")
    assert [(c.source, c.target) for c in result.strongest] == [
        ("Sports", "Arts"),
        ("Arts", "Sports"),
    ]
    assert citations(small.census(), level=2).matrix[0] == pytest.approx([0, 1 / 11, 2 / 11])


def test_a_nofollow_link_is_not_drawn(small):
    def reply(page):
        return Reply(page, Outcome.FETCHED, small.links[page], small.links[url("a")][1:])

    crawl = crawl_in_memory(BfsLevels(), reply, list(small.links), Limits(9))
    leaves = sorted(small.topics.values())
    run = MemoryRun(crawl, leaves, lambda page: {"topic": small.topics[page]}, spider="bfs_levels")
    assert citations(run).matrix == pytest.approx(np.array([[2, 0], [1, 0]]) / 3)


def test_the_correction_is_equation_5_on_both_ends(small):
    run = small.census()
    run.info.model = replace(run.info.model, confusion=[[9, 0, 2], [0, 9, 0], [0, 0, 6]])
    result = citations(run)
    truth_given_guess = np.array([[1, 0.25], [0, 0.75]])
    arts, sports = truth_given_guess.T
    expected = 1.25 * np.outer(arts, arts) + 0.5 * np.outer(arts, sports) + np.outer(sports, arts)
    assert result.corrected == pytest.approx(expected / 2.75)


def test_links_that_happen_to_join_fetched_pages_are_refused():
    web = random_web()
    for strategy, spider in (BfsLevels(), "bfs_levels"), (PaperWalk(0), "sampling_walk"):
        run = web.run(strategy, list(web.links)[:3], spider, budget=100)
        assert not applies([run])
        with pytest.raises(UserError, match="citations=true"):
            citations(run)


@pytest.fixture(scope="module")
def lopsided():
    """Sports pages have many links and Arts pages few, and 30 Science pages draw a third of all."""
    rng, pages = random.Random(0), [url(page) for page in range(1500)]
    topics = {page: rng.choice(["Arts", "Sports"]) for page in pages}
    topics |= dict.fromkeys(pages[:30], "Science")
    web = Web({}, {f"{page}/old": page for page in pages[::20]}, topics)
    for page in pages:
        count = 12 if topics[page] == "Sports" else 2
        targets = rng.sample(pages[:30], count // 2) + rng.sample([*pages, *web.redirects], count)
        web.links[page] = [target for target in dict.fromkeys(targets) if target != page]
    return web


# The stated error of pairs takes no credit for calibration by popularity, which here is a topic.
@pytest.mark.parametrize(("design", "least"), [("drawn links", 0.6), ("weighted pairs", 0.3)])
def test_a_sample_is_unbiased_and_as_close_as_it_says(lopsided, design, least):
    truth, results = np.array(citations(lopsided.census()).matrix), []
    for seed in range(20):
        sampler = AdaptiveSampling(seed)
        strategy = LinkDraws(sampler, seed) if design == "drawn links" else sampler
        results.append(citations(lopsided.run(strategy, [url(40)], "sampling_walk", budget=600)))
    assert {result.design for result in results} == {design}
    matrices = np.array([result.matrix for result in results])
    assert matrices.mean(axis=0) == pytest.approx(truth, abs=0.025)
    error = abs(matrices - truth).sum(axis=(1, 2)).mean()
    assert least < error / np.mean([result.error for result in results]) < 1.4


def test_drawn_targets_do_not_enter_the_sample_of_pages(lopsided):
    run = lopsided.run(LinkDraws(AdaptiveSampling(0)), [url(40)], "sampling_walk", budget=400)
    assert len(run.graph.pages) == 400
    assert page_weights(run)[:200].any()
    assert not page_weights(run)[200:].any()
