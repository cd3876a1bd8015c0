"""A user's mistake gets one line and a non-zero status."""

import subprocess
import sys
from dataclasses import dataclass
from typing import Literal

import pytest

from tests.support.crawling import crawl, environment
from tests.support.servers import PROJECT
from tests.support.site import Site, page, stored_pages
from websample.driver.arguments import Arguments, parse_arguments
from websample.driver.launch import project_settings
from websample.driver.registry import open_run
from websample.driver.setting_checks import check_settings
from websample.errors import UserError
from websample.store.open import open_store
from websample.topics.card import ModelCard


@dataclass(frozen=True, kw_only=True)
class Example(Arguments):
    jump: float | None = None
    backtrack: bool = False
    method: Literal["paper", "adaptive"] = "adaptive"


def test_strings_become_typed_arguments():
    given = {"pages": " 20", "jump": "0.1", "backtrack": "Yes", "method": "PAPER", "scope": "Site"}
    assert parse_arguments(Example, given, "x") == Example(
        pages=20, jump=0.1, backtrack=True, method="paper", scope="site"
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"page": "5"}, "no argument 'page'. Did you mean pages"),
        ({"pages": "1,000"}, "pages must be a whole number"),
        ({"pages": "0"}, "pages must be 1 or more"),
        ({"jump": "nan"}, "jump must be a number"),
        ({"backtrack": "maybe"}, "true or false"),
        ({"method": "best"}, "one of paper, adaptive"),
        ({"scope": "sight"}, "scope must be web, site, domain or a URL prefix"),
    ],
)
def test_bad_arguments_are_named(given, message):
    with pytest.raises(UserError, match=message):
        parse_arguments(Example, given, "x")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DOWNLOAD_DELAY", "1s"),
        ("DOWNLOAD_DELAY", "-1"),
        ("CONCURRENT_REQUESTS", "many"),
        ("DEPTH_LIMIT", "2"),
        ("DEFAULT_REQUEST_HEADERS", "Cookie: a=b"),
    ],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises(UserError, match=name):
        check_settings(project_settings({name: value}))


@pytest.mark.parametrize(
    ("words", "message"), [([], "no seeds"), (["-a", "seed=x.test"], "Did you mean seeds?")]
)
def test_scrapy_crawl_says_one_line(tmp_path, words, message):
    command = [sys.executable, "-m", "scrapy", "crawl", "sampling_walk", *words]
    command += ["-s", f"WEBSAMPLE_STORE={tmp_path}/s.db"]
    done = subprocess.run(command, cwd=PROJECT, env=environment(), capture_output=True, text=True)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert message in line


def test_seeds_that_cannot_be_fetched_fail_and_leave_the_name_free(tmp_path):
    with Site() as site:
        done = crawl("sampling_walk", tmp_path / "s.db", seeds=site.url, run="r")
        assert done.returncode == 1
        assert f"none of the seeds could be fetched ({site.url}/: HTTP 404)" in done.stderr
        site.routes["/"] = page()
        settings = {"WEBSAMPLE_SEEDS": site.url}
        assert crawl("sampling_walk", tmp_path / "s.db", None, settings, run="r").returncode == 0
    assert stored_pages(tmp_path / "s.db")[site.url + "/"]["outcome"] == "fetched"


def reopen(store, spider="bfs_levels", identity="m", **given):
    arguments = {"seeds": ["http://a.test/"], "run": "r", "pages": 9, "random_seed": 0, "depth": 2}
    card = ModelCard("model", identity, ["A"], [1.0])
    return open_run(store, spider, arguments | given, {"pages", *given}, card)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"depth": 3}, "depth=2, not 3"),
        ({"seeds": ["http://b.test/"]}, "other seeds"),
        ({"pages": 5}, "can only grow"),
        ({"random_seed": -1}, "random_seed="),
        ({"spider": "wander_walk"}, "made by bfs_levels"),
        ({"identity": "other"}, "Give the same model file"),
    ],
)
def test_a_resumed_run_refuses_changes_by_name(tmp_path, change, message):
    with open_store(tmp_path / "s.db", create=True) as store:
        first = reopen(store)
        with pytest.raises(UserError, match=message):
            reopen(store, **change)
        assert reopen(store, pages=20).arguments == first.arguments | {"pages": 20}


def test_an_unnamed_command_resumes_until_its_run_is_finished(tmp_path):
    with open_store(tmp_path / "s.db", create=True) as store:
        name = reopen(store, run="").name
        assert reopen(store, run="").name == name
        store.update_run(name, end_reason="the page budget was spent")
        assert reopen(store, run="", pages=20).name == name
        store.update_run(name, end_reason="the page budget was spent")
        assert reopen(store, run="", pages=20).name == f"{name}-2"
