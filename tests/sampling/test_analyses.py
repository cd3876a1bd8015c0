import numpy as np
import pytest

from tests.sampling.webs import HOME, row_of, sampled, sections, skewed, synthetic
from websample.analyses.convergence import convergence
from websample.analyses.estimate import estimate_mean
from websample.analyses.measure import measure, measure_with
from websample.analyses.properties import properties
from websample.analyses.size import size
from websample.analyses.topics import topics
from websample.errors import UserError
from websample.pages.document import Document
from websample.pages.measures import measure_of
from websample.pages.outcome import Outcome
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.planner import Frame, Reply
from websample.strategies.sampling.paper import PaperWalk

PAGE = Document(HOME, "<nav>Menu</nav><p>Call\n us</p><img src=a.png>", keep_markup=True)


@pytest.mark.parametrize(
    ("spec", "value"),
    [
        ("css:img:not([alt])", 1),
        ("img:not([alt])", 1),
        ("img[alt]", 0),
        ("regex:<nav>", 1),
        ("text:Call us", 1),
        ("text:<nav>", 0),
        ("python:builtins:bool", 1),
    ],
)
def test_forms_of_measure(spec, value):
    assert measure_of(spec)(PAGE) == value


@pytest.mark.parametrize("spec", ["css:", "a[", "regex:(", "text:", "python:gone.py:f", "math:pi"])
def test_a_bad_measure_is_a_users_error(spec):
    with pytest.raises(UserError):
        measure_of(spec)


@pytest.fixture(scope="module")
def site_run():
    web = synthetic(2000, 2, shape="site")

    def fields(url):
        html = web.html(url)
        return web.fields(url) | {"html": html, "size": len(html), "language": "en"}

    return web, sampled(web, 700, fields=fields)


def test_a_measure_is_estimated_from_stored_html(site_run):
    web, run = site_run
    result = measure(run, measure="img:not([alt])")
    assert (
        result.low < np.mean([web.lacks_alt_text(url) for url in web.pages_about()]) < result.high
    )
    assert result.high - result.low < 0.15
    assert result.examples and all(map(web.lacks_alt_text, result.examples))
    assert all(part.part.startswith("www.site.test/") for part in result.parts)


def test_a_function_may_give_numbers_but_not_words(site_run):
    web, run = site_run
    result = measure_with(run, lambda page: len(page.html))
    assert result.share is None
    assert result.low < np.mean([len(web.html(url)) for url in web.pages_about()]) < result.high
    with pytest.raises(UserError, match="failed on http"):
        measure_with(run, lambda page: page.title)


def test_properties_match_the_site(site_run):
    web, run = site_run
    found = properties(run).overall
    outcomes = [web.outcome(page) for page in range(len(web.urls))]
    dead, files = outcomes.count(Outcome.DEAD), outcomes.count(Outcome.NOT_HTML)
    assert found.dead_links.low < dead / (2000 + dead + files) < found.dead_links.high
    assert found.links.low < np.diff(web.links.starts)[web.live].mean() < found.links.high
    assert [(share.name, share.share) for share in found.languages] == [("en", 1)]
    assert found.backlinks is None


def test_stale_frame_entries_are_not_dead_links():
    web = sections({"A": 20})
    run = sampled(web, 100, frame=lambda _: Frame([f"{HOME}gone"]))
    assert properties(run).overall.dead_links.value == 0


def test_sections_are_found_below_a_folder_that_holds_most_pages():
    run = sampled(sections({"docs/A": 30, "docs/B": 20, "news": 9}), 100)
    parts = [(part.part, part.pages) for part in size(run).parts]
    assert parts[:3] == [("site.test/docs/A", 30), ("site.test/docs/B", 20), ("site.test/news", 9)]
    assert size(run, by="host").parts == []


def test_unread_pages_bound_each_share():
    web = sections({"A": 49, "B": 50})
    refused = set(web.pages_about("B")[1:21])
    run = sampled(
        web,
        200,
        reply=lambda url: Reply(url, Outcome.REFUSED) if url in refused else web.reply(url),
    )
    row = row_of(run, "B")
    assert (row.share, row.least, row.most) == pytest.approx((30 / 80, 0.3, 0.5))
    assert "20% of the pages could not be read" in topics(run).warnings[0]


def test_a_sample_that_all_agrees_still_leaves_room():
    run = sampled(skewed(), 200)
    found = estimate_mean(run, np.zeros(len(run.graph.pages)))
    assert found.value == 0 and 0.01 < found.high < 0.06


def test_a_crawl_that_is_no_sample_speaks_only_for_itself():
    run = sampled(skewed(), 100, strategy=BfsLevels())
    run.info.spider = "bfs_levels"
    assert topics(run).population.description == "the 100 pages fetched"
    with pytest.raises(UserError, match="cannot tell"):
        size(run)


def test_labels_correct_a_model_that_is_wrong(tmp_path):
    web = skewed()
    run = sampled(web, 400, fields=lambda url: {"url": url, "topic": "Loud"})
    rows = [f"{url},{web.topic(url)}\n" for url in run.column("url")]
    (tmp_path / "labels.csv").write_text("url,topic\n" + "".join(rows))
    assert row_of(run, "Quiet").share == 0
    row = row_of(run, "Quiet", labels=tmp_path / "labels.csv")
    assert 0.6 < row.low < web.shares(web.seeds)["Quiet"] < row.high


def test_walks_from_different_topics_converge_at_each_stride_and_level():
    web = synthetic(12_000, 3, farms=0)
    runs = [
        sampled(web, 1500, strategy=PaperWalk(0), seeds=[seed], backlinks=web.complete_oracle())
        for seed in (web.pages_about("Arts")[0], web.pages_about("Sports")[0])
    ]
    curves = convergence(runs, strides="30000,300000").curves
    assert [(curve.level, curve.stride) for curve in curves] == [
        (level, stride) for level in (1, 2) for stride in (30_000, 300_000)
    ]
    assert all(curve.distance[-1] < curve.distance[0] - 0.5 for curve in curves)
    assert curves[0].distance[-1] < curves[2].distance[-1]
    assert curves[0].samples[-1] == pytest.approx(10 * curves[1].samples[-1], rel=0.01)
    assert convergence(runs[:1]).compared == "two halves of the run"
