"""`analyze` and `report` on stored runs of real crawls."""

import html
import json
import re
import shlex
from dataclasses import replace

import pytest

from tests.report.runs import synthetic_web
from tests.support.crawling import crawl, websample
from websample import open_run
from websample.analyses.topics import topics
from websample.cli.main import main
from websample.offline.server import serve_in_thread
from websample.report import figures
from websample.report.methods import crawl_command, seeds_file

# The guides' test writes reports of the other spiders' runs, and of an import.
CRAWLS = {
    "wander_walk": {"walkers": 8},
    "average_clicks": {},
    "geo_crawl": {"places": "Boston, MA; Houston, TX", "nodes": 2},
}


@pytest.fixture(scope="module")
def proxy():
    with serve_in_thread(synthetic_web()) as server:
        yield server.proxy


@pytest.fixture(scope="module")
def store(proxy, tmp_path_factory):
    store = str(tmp_path_factory.mktemp("runs") / "store.db")
    for spider, own in CRAWLS.items():
        done = crawl(spider, store, proxy, seeds=synthetic_web().seeds, pages=60, run=spider, **own)
        assert done.returncode == 0, done.stderr
    return store


@pytest.fixture
def command(store, capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBSAMPLE_STORE", store)
    return lambda line: (main(line.split()), *capfd.readouterr())


def test_json_is_the_functions_result(command, store):
    status, out, _ = command("analyze topics --json wander_walk --counting hard")
    with open_run("wander_walk", store) as run:
        expected = [(row.topic, row.share) for row in topics(run, counting="hard").topics]
    assert status == 0
    assert [(row["topic"], row["share"]) for row in json.loads(out)["topics"]] == expected


def test_out_saves_files_and_keeps_json_clean(command, tmp_path):
    _, out, _ = command("analyze --json topics wander_walk --out figures")
    assert json.loads(out)["level"] == 1
    assert {"topics.csv", "topics.svg"} <= {path.name for path in (tmp_path / "figures").iterdir()}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("analyze topic wander_walk", "no analysis 'topic'"),
        ("analyze topics missing", "missing"),
        ("analyze topics wander_walk geo_crawl", "takes one run"),
        ("analyze topics wander_walk --store nowhere.db", "no store"),
        ("report wander_walk missing --out kept.html", "missing"),
        ("report wander_walk --out no/such/folder.html", "folder"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(command, tmp_path, line, cause):
    (tmp_path / "kept.html").write_text("mine")
    status, out, error = command(line)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert cause in error
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_one_report_of_several_spiders_opens_each_with_its_own_answer(command, monkeypatch):
    monkeypatch.setattr(figures, "as_svg", lambda chart: b"")  # the slow part, tested elsewhere
    status, page, _ = command(f"report {' '.join(CRAWLS)} --out -")
    answers = re.findall(r'<div class="answer">(.*?)</div>', html.unescape(page), re.DOTALL)
    assert status == 0
    assert "It failed with" not in page
    for answer, word in zip(answers, ["walkers", "clicks", "pages"], strict=True):
        assert word in answer
    assert all(f'<section id="{name}">' in page for name in ("survival", "clicks", "geo"))


def test_the_command_in_a_report_makes_the_run_again(store, proxy):
    with open_run("geo_crawl", store) as run:
        words, arguments = shlex.split(crawl_command(run).replace("\\\n", "")), run.info.arguments
    done = websample(*words[1:], "--store", store, "-s", "DOWNLOAD_DELAY=0", proxy=proxy)
    assert done.returncode == 0, done.stderr
    with open_run("geo_crawl-again", store) as again:
        assert again.info.arguments == arguments | {"run": "geo_crawl-again"}


def test_the_command_keeps_no_password_and_puts_awkward_seeds_in_a_file(store):
    with open_run("wander_walk", store) as run:
        run.info.arguments["backlinks"] = "mediawiki:https://me:secret@wiki.test/w/api.php"
        run.graph = replace(run.graph, urls=list(run.graph.urls))
        run.graph.urls[run.graph.seeds[0]] = "http://a.test/1,2"
        assert "secret" not in crawl_command(run)
        assert "-a seeds=seeds.txt" in crawl_command(run)
        assert seeds_file(run).startswith(b"http://a.test/1,2\n")
