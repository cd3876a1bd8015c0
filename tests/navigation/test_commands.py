"""The spiders, analyses and scripts as a user runs them, over HTTP."""

import csv
import json
import math
import runpy
import sys
from pathlib import Path

import networkx as nx
import pytest

from tests.support.crawling import crawl
from websample import UserError, analyze, open_run
from websample.cli.main import main
from websample.driver.arguments import parse_arguments
from websample.offline.server import serve_in_thread
from websample.offline.synthetic import SyntheticWeb
from websample.spiders.average_clicks import AverageClicksArguments
from websample.spiders.focused_crawl import FocusedArguments, _read_example

SCRIPTS = Path(__file__).parents[2] / "analysis"
WEB = SyntheticWeb(250, seed=2, shape="site")
EXAMPLE = WEB.pages_about()[-1]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("navigation")

    def run(spider, name, **arguments):
        feeds = {"FEEDS": json.dumps({str(folder / f"{name}.jsonl"): {"format": "jsonlines"}})}
        done = crawl(
            spider, folder / "db", server.proxy, feeds, seeds=WEB.seeds, run=name, **arguments
        )
        assert done.returncode == 0, done.stderr

    with serve_in_thread(WEB) as server:
        run("average_clicks", "near")
        run("focused_crawl", "alike", like=EXAMPLE, pages=40)
    return folder


def feed(folder, name):
    return [json.loads(line) for line in (folder / f"{name}.jsonl").read_text().splitlines()]


def script(monkeypatch, name, *words):
    monkeypatch.setattr(sys, "argv", [name, *map(str, words)])
    runpy.run_path(str(SCRIPTS / name), run_name="__main__")


def test_the_feed_and_the_analysis_equal_dijkstra_on_the_true_graph(folder):
    graph = nx.DiGraph()
    for reply in map(WEB.reply, WEB.urls):
        length = math.log(len(reply.links) or 1, 7)
        graph.add_edges_from(((reply.url, link) for link in reply.links), weight=length)
    truth = nx.multi_source_dijkstra_path_length(graph, set(WEB.seeds))
    assert {page["url"]: page["distance"] for page in feed(folder, "near")} == pytest.approx(truth)
    with open_run("near", folder / "db") as run:
        result = analyze("clicks", run)
    assert all(
        page.exact and page.average_clicks == pytest.approx(truth[page.url])
        for page in result.pages
    )
    assert {link.url for link in result.broken} == {
        at for at in truth if WEB.reply(at).outcome == "dead"
    }


def test_a_crawl_collects_pages_like_its_example_and_exports_their_text(folder, capfd):
    pages = feed(folder, "alike")
    assert all((page["relevance"] is None) == (page["outcome"] != "fetched") for page in pages)
    same = WEB.pages_about(WEB.topic(EXAMPLE))
    assert sum(page["url"] in same for page in pages) >= 0.6 * min(len(same), 40)
    assert main(["export", "alike", "texts", "--store", str(folder / "db")]) == 0
    texts = [json.loads(line) for line in capfd.readouterr().out.splitlines()]
    assert (texts[0]["url"], texts[0]["relevance"]) == (EXAMPLE, 1)


def test_the_script_for_menczers_paper(folder, monkeypatch):
    script(monkeypatch, "small_world_content.py", folder / "db", "near", "alike", "--out", folder)
    figures = [len(list((folder / name).glob("*.svg"))) for name in ("growth-near", "discovery")]
    assert figures == [1, 2] and len(list((folder / "locality-near").glob("*.svg"))) >= 3


def test_the_script_for_the_average_clicks_paper(folder, monkeypatch, capsys):
    rated = [page for page in feed(folder, "near") if page["outcome"] == "fetched"][::10]
    with (folder / "ratings.csv").open("w") as file:
        rows = [(page["url"], 1 + 2 * page["distance"]) for page in rated]
        csv.writer(file).writerows([("url", "rating"), *rows])
    options = ["--ratings", folder / "ratings.csv", "--out", folder]
    script(monkeypatch, "average_clicks.py", folder / "db", "near", *options)
    assert "1.00 with average-clicks" in capsys.readouterr().out
    assert list((folder / "clicks-near").glob("*.csv"))


def test_an_example_that_cannot_be_fetched_is_one_line(tmp_path):
    with serve_in_thread(WEB) as server:
        like = f"{WEB.seeds[0]}missing"
        done = crawl("focused_crawl", tmp_path / "db", server.proxy, seeds=WEB.seeds, like=like)
    assert done.returncode and "could not be read (dead)" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\r\nOwls\r\nThey hunt.\r\n".encode("utf-16")),
        ("a.HTML", b"<title>Owls</title><script>x</script><p>They hunt."),
    ],
)
def test_an_example_may_be_a_file(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    title, text = _read_example(str(tmp_path / name))
    assert (title, text.strip()) == ("Owls", "They hunt.")


@pytest.mark.parametrize(
    ("kind", "given", "message"),
    [
        (FocusedArguments, {}, "exactly one of"),
        (FocusedArguments, {"topic": "Arts", "query": "owls"}, "exactly one of"),
        (FocusedArguments, {"topic": "Arts", "strategy": "best"}, "must be one of learned"),
        (AverageClicksArguments, {"alpha": "2"}, "alpha is 2"),
        (AverageClicksArguments, {"radius": "-1"}, "radius is -1"),
        (AverageClicksArguments, {"target": "the end"}, "not a URL"),
    ],
)
def test_mistaken_arguments_are_named(kind, given, message):
    with pytest.raises(UserError, match=message):
        parse_arguments(kind, given, "spider")
