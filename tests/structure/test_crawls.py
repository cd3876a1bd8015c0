"""The spiders over HTTP, and the papers' scripts on what they stored."""

import runpy
import sys
from pathlib import Path

import pytest

from tests.support.crawling import crawl
from websample import UserError, analyze, open_run
from websample.offline.server import serve_in_thread
from websample.offline.synthetic import SyntheticWeb
from websample.spiders.bfs_levels import BfsArguments
from websample.spiders.wander_walk import WanderArguments
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits

SCRIPTS = Path(__file__).parents[2] / "analysis"


@pytest.fixture(scope="module")
def web():
    return SyntheticWeb(pages=3000, seed=1, farms=0)


@pytest.fixture(scope="module")
def store(web, tmp_path_factory):
    path = tmp_path_factory.mktemp("structure") / "store.db"
    runs = [
        ("bfs_levels", {"run": "bfs", "seeds": web.seeds[:2], "depth": 2, "pages": 2000}),
        (
            "wander_walk",
            {"run": "walk", "seeds": web.seeds, "walkers": 15, "steps": 5, "pages": 40},
        ),
        (
            "wander_walk",
            {"run": "walk", "seeds": web.seeds, "walkers": 15, "steps": 5, "pages": 400},
        ),
        ("sampling_walk", {"run": "sample", "seeds": web.seeds, "citations": "true", "pages": 200}),
    ]
    with serve_in_thread(web, latency=lambda host: 0.03 * (len(host) % 2)) as server:
        for spider, arguments in runs:
            done = crawl(spider, path, server.proxy, random_seed=1, **arguments)
            assert done.returncode == 0, done.stderr
    return path


def run_script(monkeypatch, name, *words):
    monkeypatch.setattr(sys, "argv", [name, *map(str, words)])
    runpy.run_path(str(SCRIPTS / name), run_name="__main__")


def test_stored_levels_are_those_of_a_crawl_that_hears_answers_in_order(web, store):
    planner = crawl_in_memory(BfsLevels(2), web.reply, web.seeds[:2], Limits(2000)).planner
    levels = planner.record()["level"]
    expected = {planner.web.urls[page]: levels[page] for page in planner.web.outcomes}
    with open_run("bfs", store) as run:
        assert dict(zip(run.column("url"), run.column("level"), strict=True)) == expected
        assert run.info.end_reason == "level 2 was finished"


def test_a_resumed_walk_finishes_its_walkers(store):
    with open_run("walk", store) as run:
        result = analyze("survival", run)
    assert result.curves[0].walkers == sum(result.endings.values()) == 60
    assert len(result.curves[0].alive) == 6
    assert not result.warnings


def test_the_broad_topics_script(store, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("websample.report.figures.as_svg", lambda chart: chart.title.encode())
    directory, out = tmp_path / "directory.csv", tmp_path / "out"
    directory.write_text("topic\nArts/Music\nScience\n")
    words = store, "sample", "bfs", "walk", "--out", out, "--directory", directory
    run_script(monkeypatch, "broad_topics.py", *words)
    drawn = {figure.parent.name.split("-")[1] for figure in out.glob("*/*.svg")}
    wanted = {"topics", "compare", "degrees", "citations", "levels", "ranks", "survival", "drift"}
    assert wanted <= drawn, capsys.readouterr().out


def test_the_random_walk_script(store, tmp_path, monkeypatch):
    run_script(monkeypatch, "random_walk_web.py", store, "walk", "--out", tmp_path)
    assert ".test" in (tmp_path / "domains-walk/most-linked-domains.csv").read_text()
    assert "<svg" in next(tmp_path.glob("*/*strongest-ties.svg")).read_text()
    with pytest.raises(SystemExit, match="absent"):
        run_script(monkeypatch, "random_walk_web.py", store, "absent")


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        (BfsArguments, {"depth": -1}),
        (BfsArguments, {"sample": 0}),
        (WanderArguments, {"steps": 0}),
        (WanderArguments, {"jump": 1.0}),
        (WanderArguments, {"jump": float("nan")}),
        (WanderArguments, {"segment": 5, "jump": 0.1}),
        (WanderArguments, {"walkers": 0}),
    ],
)
def test_a_bad_argument_is_named(kind, given):
    with pytest.raises(UserError, match=next(iter(given))):
        kind(seeds="http://site.test/", **given)
