import json

import numpy as np
import pytest
from scipy.stats import ks_2samp

from tests.navigation.webs import as_run, crawl
from tests.support.crawling import websample
from websample.analyses.growth import models
from websample.analyses.growth.mixture_fit import fit_psi, log_chance
from websample.analyses.growth.settings import MODELS, Growth
from websample.analyses.growth.simulation import simulate
from websample.errors import UserError
from websample.files.lists import read_edges
from websample.strategies.bfs_levels import BfsLevels


def in_degrees(model, **settings):
    growth = Growth(**settings)
    return np.bincount(growth.grow(model)[1], minlength=growth.pages)


@pytest.mark.parametrize("model", MODELS)
def test_a_model_makes_distinct_links_that_follow_from_its_seed(model):
    sources, targets = Growth(pages=300, links=5).grow(model)
    assert len(set(zip(sources, targets, strict=True))) == len(sources) == 1500
    assert (sources != targets).all() and targets.max() < 300
    assert np.array_equal(targets, Growth(pages=300, links=5).grow(model)[1])
    assert not np.array_equal(targets, Growth(pages=300, links=5, random_seed=1).grow(model)[1])


@pytest.mark.parametrize(
    ("model", "settings", "psi"),
    [
        ("mixture", {"psi": 0.3}, 0.3),
        ("mixture", {"psi": 0.6}, 0.6),
        ("barabasi-albert", {}, 0.5),
        ("copying", {"phi": 0.6}, 0.4),
    ],
)
def test_in_degrees_agree_with_theory(model, settings, psi):
    degrees = in_degrees(model, pages=20_000, links=5, **settings)
    assert Growth(**settings).theory(model) == pytest.approx(1 + 1 / psi)
    assert fit_psi(degrees) == pytest.approx(psi, abs=0.02)
    below = np.exp(log_chance(np.arange(60), psi, 5)).cumsum()
    for least in (1, 10, 30, 60):
        expected = 20_000 * (1 - below[least - 1])
        assert (degrees >= least).sum() == pytest.approx(expected, abs=4 * expected**0.5)


def test_barabasi_albert_has_the_known_distribution():
    k = np.arange(4, 30)
    known = 2 * 4 * 5 / (k * (k + 1) * (k + 2))
    assert np.exp(log_chance(k - 4, 0.5, 4)) == pytest.approx(known)


@pytest.mark.parametrize("mean_similarity", [0.06, 0.2])
def test_the_content_model_agrees_with_a_distance_drawn_for_every_pair(mean_similarity):
    pages, links, random = 2000, 3, np.random.default_rng(0)
    distances, shares = models.exponential_distances(mean_similarity)
    pool = random.choice(distances, 200_000, p=shares)
    degrees = np.zeros(pages)
    degrees[: links + 1] = links
    for page in range(links + 1, pages):
        r = pool[random.integers(len(pool), size=page)]
        weights = np.where(r < 3, degrees[:page] / (links * page), 0.01282 * r**-1.68894) + 1e-12
        degrees[random.choice(page, links, replace=False, p=weights / weights.sum())] += 1
    averaged = in_degrees("content", pages=pages, links=links, mean_similarity=mean_similarity)
    assert ks_2samp(degrees, averaged).statistic < 0.05
    assert fit_psi(averaged) == pytest.approx(fit_psi(degrees), abs=0.1)


def test_the_eighty_twenty_generator_keeps_four_fifths_of_links_within_a_half():
    sources, targets = Growth(pages=2**14, links=2).grow("80-20")
    assert np.mean((sources < 2**13) == (targets < 2**13)) == pytest.approx(0.8, abs=0.02)


def test_a_run_is_nearest_the_model_that_made_its_web():
    sources, targets = Growth(pages=2000, links=4, random_seed=5).grow("barabasi-albert")
    web = {page: targets[sources == page].tolist() for page in range(2000)}
    run = as_run(crawl(BfsLevels(), web, range(2000)), "bfs_levels")
    result = simulate(["content", "barabasi-albert", "80-20"], run=run)
    assert (result.growth.pages, result.growth.links, result.warnings) == (2000, 4, [])
    assert result.summary().endswith("nearest those of barabasi-albert.")


@pytest.mark.parametrize(
    "settings",
    [
        {"links": 0},
        {"pages": 10},
        {"pages": 10**9},
        {"psi": 1.5},
        {"phi": float("nan")},
        {"mean_similarity": 0},
        {"quadrants": [0.5, 0.5, 0.5, 0.5]},
        {"pages": 64, "quadrants": [1, 0, 0, 0]},
    ],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(UserError):
        simulate(["80-20"], **settings)


def test_the_command_writes_json_and_an_edge_list(tmp_path):
    words = ["simulate", "copying", "--pages", 400, "--links", 3, "--json"]
    done = websample(*words, "--edges", tmp_path / "edges.tsv")
    (model,) = json.loads(done.stdout)["models"]
    edges = list(read_edges(tmp_path / "edges.tsv"))
    assert len(edges) == model["links"] == 1200
    assert (
        np.unique([target for _, target in edges], return_counts=True)[1].max() == model["largest"]
    )
    assert "no model 'ba'" in websample("simulate", "ba").stderr
