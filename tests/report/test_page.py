"""The report in a real browser."""

import csv
import io
import subprocess
import sys
import zipfile
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import pytest

import websample.report
from tests.report.browser import Browser
from tests.report.results import AWKWARD
from tests.report.runs import memory_run, synthetic_web
from websample.analyses import ranks
from websample.analyses.topics import topics
from websample.report import write_report
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.sampling.adaptive import AdaptiveSampling

LEAVES = [f"{AWKWARD[number % 9].replace('/', '|')}/Part {number}" for number in range(482)]


def awkward_fields(url):
    number = synthetic_web().ids[url]
    return {"topic": LEAVES[number % 482], "title": AWKWARD[number % 7]}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("chromium")) as browser:
        yield browser


@pytest.fixture(scope="module")
def run():
    """482 topics, whose names and whose pages' titles look like markup."""
    run = memory_run(AdaptiveSampling(1), 900, fields=awkward_fields, topics=LEAVES, name="<b>run")
    run.info.model = replace(run.info.model, shown_levels=2)
    return run


@pytest.fixture(scope="module")
def report(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report([run], path)
    return path


def visible(browser, selector):
    return sum(browser.each(selector, "e.checkVisibility()"))


def test_it_opens_with_the_answer_the_population_and_the_trust(browser, report, run):
    browser.open(report)
    assert browser.each("h2", "e.textContent")[:2] == [
        "Which pages this describes",
        "How far to trust it",
    ]
    assert (
        topics(run).headline().split()[:3] == browser.each(".answer", "e.innerText")[0].split()[:3]
    )
    assert not browser.each("#left-out", "e.innerText")


def test_it_loads_nothing_and_breaks_none_of_its_own_policy(browser, report):
    browser.open(report)
    asked = {event["request"]["url"] for event in browser.heard("Network.requestWillBeSent")}
    assert {url for url in asked if not url.startswith("data:")} == {report.as_uri()}
    assert browser.heard("Log.entryAdded") == []
    assert browser.each("body", "getComputedStyle(e).maxWidth") != ["none"]
    widths = browser.each("img", "e.naturalWidth")
    assert widths
    assert all(widths)


def test_its_policy_stops_a_script_that_got_in(browser, report, tmp_path):
    edited = tmp_path / "edited.html"
    edited.write_bytes(report.read_bytes().replace(b"<main>", AWKWARD[0].encode()))
    browser.open(edited)
    assert len(browser.each("script", "0")) == 1
    assert browser.evaluate("document.title") != "ran"


def test_page_text_stays_text(browser, report):
    browser.open(report)
    assert browser.each("script, b, [onerror]", "e.outerHTML") == []
    assert set(AWKWARD[:3]) <= set(browser.each(".examples a", "e.textContent"))
    assert set(browser.each("a", "e.protocol")) == {"http:", "data:", "file:"}


def test_topics_open_down_to_example_pages(browser, report, run):
    browser.open(report)
    assert (visible(browser, ".topic"), len(browser.each(".topic", "0"))) == (9, 9 + 482)
    assert visible(browser, ".examples a") == 0
    browser.evaluate("document.querySelector('.topic > summary').click()")
    assert visible(browser, ".topic") == 9 + 20
    browser.evaluate("document.querySelector('.branch .topic > summary').click()")
    name = browser.each(".branch .name", "e.textContent")[0]
    pages = browser.each(".branch .topic[open] a", "e.checkVisibility() && e.href")
    assert pages
    assert all(awkward_fields(url)["topic"].endswith(f"/{name}") for url in pages)


def test_every_topic_has_an_interval(browser, report):
    browser.open(report)
    assert all(" to " in text for text in browser.each(".interval", "e.textContent"))


def test_a_long_table_unfolds(browser, report):
    browser.open(report)
    rows = "#outcomes .table:has(input) tbody tr"
    assert visible(browser, rows) == 10
    browser.evaluate("document.querySelector('#outcomes label').click()")
    assert visible(browser, rows) == len(browser.each(rows, "0")) > 10


def test_the_csv_holds_the_estimates_and_no_formula(browser, report, run):
    browser.open(report)
    address = browser.each("#topics [download$='.csv']", "e.href")[0]
    text = b64decode(address.partition(",")[2]).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    top = [float(row["Share"]) for row in rows if row["Level"] == "1"]
    assert (top, len(rows)) == ([row.share for row in topics(run).topics], 9 + 482)
    assert "'=SUM(A1:A9)" in [row["Topic"] for row in rows]


@pytest.mark.parametrize(("width", "media"), [(340, "screen"), (1200, "screen"), (670, "print")])
def test_nothing_spills_sideways_with_everything_open(browser, report, width, media):
    browser.open(report, width)
    browser.call("Emulation.setEmulatedMedia", media=media)
    browser.each("details", "e.open = true")
    spill = browser.evaluate("document.documentElement.scrollWidth") - width
    controls = visible(browser, "nav, figcaption .download, label")
    browser.call("Emulation.setEmulatedMedia", media="")
    assert spill <= 0
    assert (controls == 0) == (media == "print")


def test_a_failing_analysis_is_named_and_costs_no_other(browser, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(ranks, "applies", lambda runs: 1 / 0)
    write_report([memory_run(BfsLevels(), 20, spider="bfs_levels")], tmp_path / "report.html")
    browser.open(tmp_path / "report.html")
    [left_out] = browser.each("#left-out li", "e.innerText")
    assert "ranks" in left_out
    assert "ZeroDivisionError" in caplog.text
    assert visible(browser, "#topics, #levels, #outcomes") == 3


def test_templates_load_from_a_zipped_egg(tmp_path):
    package = Path(websample.report.__file__).parents[1]
    with zipfile.ZipFile(tmp_path / "project.egg", "w") as egg:
        for path in [*package.rglob("*.py"), *package.glob("report/templates/*")]:
            egg.write(path, path.relative_to(package.parent))
    code = (
        "import sys; sys.path.insert(0, 'project.egg'); from websample.report import page;"
        "print(page.__file__, page.environment().get_template('report.html').name)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.endswith("project.egg/websample/report/page.py report.html\n"), done.stderr
