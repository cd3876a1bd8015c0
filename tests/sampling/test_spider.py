"""The spider, through real HTTP."""

import json

import pytest

from tests.sampling.webs import synthetic
from tests.support.crawling import crawl, websample
from websample import analyze, open_run
from websample.errors import UserError
from websample.offline.server import serve_in_thread
from websample.spiders.sampling_walk import SamplingWalkSpider


@pytest.mark.parametrize("method", ["adaptive", "paper"])
def test_each_url_is_requested_once_within_the_budget_and_counted(method, tmp_path):
    web, store = synthetic(3000, 4, redirects=0.2), tmp_path / "store.db"
    web.complete_oracle().write(tmp_path / "links.tsv")
    dead = next(url for url in web.urls if web.reply(url).outcome == "dead")
    seeds = [*web.seeds[:3], dead]  # a walk seldom meets a dead link by itself
    given = {"seeds": seeds, "backlinks": tmp_path / "links.tsv", "random_seed": 1}
    with serve_in_thread(web) as server:
        done = crawl(
            "sampling_walk", store, server.proxy, method=method, pages=400, run="r", **given
        )
    assert done.returncode == 0, done.stderr
    assert len(set(server.pages_requested)) == len(server.pages_requested) == 400
    with open_run("r", store) as run:
        outcomes = dict(zip(run.column("url"), run.column("outcome"), strict=True))
        assert analyze("topics", run).population.design in {method, "walk", "frontier"}
    assert all(outcomes[url] == web.reply(url).outcome for url in server.pages_requested)
    assert {"fetched", "redirected", "dead"} <= set(outcomes.values())


def test_a_site_is_measured_to_a_precision_through_its_sitemap(tmp_path):
    web, store = synthetic(2000, 2, shape="site"), tmp_path / "store.db"
    given = {"scope": "site", "measure": "img:not([alt])", "precision": 0.07, "random_seed": 1}
    with serve_in_thread(web) as server:
        done = crawl("sampling_walk", store, server.proxy, seeds=web.seeds, run="r", **given)
    assert done.returncode == 0, done.stderr
    assert len(server.pages_requested) < 800
    found = json.loads(websample("analyze", "measure", "r", "--store", store, "--json").stdout)
    truth = sum(map(web.lacks_alt_text, web.pages_about())) / 2000
    assert found["high"] - found["low"] <= 0.14
    assert found["share"] == pytest.approx(truth, abs=0.12)
    assert "sitemap" in found["population"]["description"]


@pytest.mark.parametrize(
    ("given", "cure"),
    [
        ({"precision": "3"}, "0.03"),
        ({"precision": "0"}, "0.03"),
        ({"jump": "0.1"}, "method=paper"),
        ({"method": "paper", "frame": "auto"}, "method=adaptive"),
        ({"measure": "a["}, "css:SELECTOR"),
    ],
)
def test_bad_arguments_name_the_cure(given, cure):
    with pytest.raises(UserError, match=cure):
        SamplingWalkSpider(seeds="http://site.test/", **given)
