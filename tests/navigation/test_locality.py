import math
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.feature_extraction.text import CountVectorizer

from tests.navigation.webs import as_run, crawl, url
from websample.analyses.locality import applies, locality
from websample.analyses.memory import MemoryRun
from websample.analyses.navigation import pairs, tails
from websample.errors import UserError
from websample.offline.synthetic import SyntheticWeb
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.focus.semantic import semantic_distances
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits
from websample.topics.words import words


@pytest.fixture(scope="module")
def run():
    web = SyntheticWeb(400, seed=1, farms=0)
    finished = crawl_in_memory(BfsLevels(), web.reply, web.seeds, Limits(10_000))
    return MemoryRun(finished, web.topics, lambda at: web.fields(at) | {"html": web.html(at)})


def test_curves_equal_a_count_of_every_pair_by_the_definitions(run):
    graph, rows = run.graph, np.flatnonzero(run.graph.fetched)
    texts = [f"{page.title} {page.text}" for _, page in run.documents(rows)]
    counts = CountVectorizer(analyzer=words).fit_transform(texts).toarray()
    vectors = np.log(np.maximum(counts, 1)) + (counts > 0)
    vectors *= np.log((len(rows) + 1) / (counts > 0).sum(axis=0))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    around = {page: {page} for page in range(len(graph.urls))}
    for row in rows:
        for target in graph.resolved[graph.links[row]].tolist():
            around[graph.pages[row]].add(target)
            around[target].add(graph.pages[row])
    sets = [around[page] for page in graph.pages[rows]]
    overlap = np.array([len(a & b) / len(a | b) for a, b in combinations(sets, 2)])
    first, second = np.triu_indices(len(rows), 1)
    similarity = (vectors @ vectors.T)[first, second]
    topics = np.array(run.column("topic"))[rows]

    result = locality(run)
    assert (result.pairs, result.sampled) == (len(overlap), False)
    assert result.pair_kinds[0].similarity == pytest.approx(similarity.mean(), rel=1e-4)
    for curve in result.lexical:
        assert curve.distances
        for middle, chance in zip(curve.distances, curve.probabilities, strict=True):
            in_bin = np.abs(np.log10((1 / similarity - 1) / middle)) < 1 / 16
            assert chance == pytest.approx((overlap[in_bin] > curve.threshold).mean(), rel=0.01)
    for curve in result.semantic:
        alike = overlap[topics[first] == topics[second]] > curve.threshold
        assert (curve.distances[0], curve.probabilities[0]) == (0, pytest.approx(alike.mean()))


def test_linked_pages_are_more_alike_than_random_ones_and_figures_are_drawn(run):
    result = locality(run)
    random, *linked = result.pair_kinds
    assert all(kind.low > random.similarity for kind in linked)
    assert result.tails[1].exponent > 0 and result.tails[1].base > 1
    assert len(result.charts()) == 6 and applies([run])


def test_a_sample_of_pages_estimates_the_same_mean(run):
    sample = locality(run, pages=200)
    assert (sample.pairs, sample.sampled) == (200 * 199 // 2, True)
    whole = locality(run).pair_kinds[0].similarity
    assert sample.pair_kinds[0].similarity == pytest.approx(whole, rel=0.2)


def test_products_are_right_across_blocks(monkeypatch):
    monkeypatch.setattr(pairs, "_BLOCK", 8)
    matrix = random_array((150, 90), density=0.04, dtype=np.float32, rng=0, format="csr")
    truth = (matrix @ matrix.T).toarray()
    for start, block in pairs._products(matrix):
        assert np.triu(block, 1) == pytest.approx(np.triu(truth[start : start + 8, start:], 1))


def test_fits_recover_a_planted_corner_exponent_and_base():
    x = np.logspace(-1, 2, 25)
    planted = [tails.Curve(0.1, list(x), list(0.2 * np.maximum(x, 1) ** -a)) for a in (1.7, 2.5)]
    assert tails.critical_distance(planted) == pytest.approx(1)
    assert tails.power_tail(planted[0], 1) == pytest.approx((1.7, 0.2))
    falling = tails.Curve(0.1, [0, 0.5, 0.75, 1], [0.1, 0.1, 0.01, 0.001])
    assert tails.exponential_tail(falling, 0.5)[0] == pytest.approx(10_000)


def test_semantic_distance_follows_the_formula():
    h = semantic_distances(["A/x", "A/y", "B", "A"], [1, 2, 4, 1])
    assert h[0, 1] == pytest.approx(1 - 2 * math.log(4 / 8) / (math.log(1 / 8) + math.log(2 / 8)))
    assert h[0, 3] == pytest.approx(1 - 2 * math.log(4 / 8) / (math.log(1 / 8) + math.log(4 / 8)))
    assert h[0, 2] == 1 and not h.diagonal().any() and np.array_equal(h, h.T)


def test_kinds_of_pairs_on_a_web_small_enough_to_work_out():
    other = "http://other.test/"
    texts = {url("A"): "red", url("B"): "red", other: "blue"}
    finished = crawl(BfsLevels(), {"A": ["B", other], "B": [], other: []}, ["A"])
    result = locality(MemoryRun(finished, ["Any"], lambda at: {"html": texts[at]}))
    means = {kind.kind: kind.similarity for kind in result.pair_kinds}
    assert means == pytest.approx({"random": 1 / 3, "sibling": 0, "same host": 1, "cross host": 0})
    assert result.critical_distance is None and "Too few pairs" in result.warnings[0]
    assert result.summary() and result.tables()


def test_a_run_without_html_is_refused():
    with pytest.raises(UserError, match="WEBSAMPLE_KEEP_HTML"):
        locality(as_run(crawl(BfsLevels(), {"A": ["B"], "B": []}, ["A"])))
