import hashlib
from collections import Counter

import networkx
import numpy as np
import pytest
from protego import Protego

from websample.errors import UserError
from websample.files.tables import read_table
from websample.offline.geographic import GeoWeb
from websample.offline.graph import GraphWeb
from websample.offline.synthetic import SyntheticWeb
from websample.offline.web import OfflineWeb
from websample.pages.outcome import Outcome
from websample.pages.urls import canonical, host_of
from websample.places.typed import find_place
from websample.topics.model import TopicModel


@pytest.fixture(scope="module")
def web():
    return SyntheticWeb(3000, seed=1)


@pytest.mark.parametrize(
    "make",
    [
        lambda: SyntheticWeb(700, 2, redirects=0.2),
        lambda: SyntheticWeb(300, 2, shape="site"),
        lambda: GeoWeb(700, 2, signal=0.6),
    ],
)
def test_what_is_served_is_what_a_crawl_in_memory_hears(make):
    web = make()
    assert len(set(web.urls)) == len(web.urls)
    for url in web.urls:
        assert canonical(url) == url
        known, served = web.reply(url), OfflineWeb.reply(web, url)
        if known.outcome is Outcome.BLOCKED_BY_ROBOTS:
            rules = web.respond(f"http://{host_of(url)}/robots.txt").body.decode()
            assert not Protego.parse(rules).can_fetch(url, "anyone")
        else:
            assert (served.outcome, list(served.links)) == (known.outcome, known.links)


@pytest.mark.parametrize("pages", [20, 21, 99, 600, 3001])
def test_it_has_exactly_the_pages_asked_for(pages):
    for seed in range(5):
        assert len(SyntheticWeb(pages, seed).pages_about()) == pages


def test_a_seed_fixes_the_web(web):
    def digest(web):
        return hashlib.sha1("".join(map(web.html, web.pages_about()[::50])).encode()).digest()

    assert digest(web) == digest(SyntheticWeb(3000, seed=1)) != digest(SyntheticWeb(3000, seed=2))


def test_redirects_take_their_share_and_change_nothing_else(web):
    moved = SyntheticWeb(3000, seed=1, redirects=0.2)

    def final_links(web, page):
        redirected = Outcome.REDIRECTED
        return [web.links[to][0] if web.outcome(to) is redirected else to for to in web.links[page]]

    assert all(final_links(web, page) == final_links(moved, page) for page in range(3000))
    outcomes = Counter(moved.outcome(to) for page in range(3000) for to in moved.links[page])
    share = outcomes[Outcome.REDIRECTED] / (
        outcomes[Outcome.REDIRECTED] + outcomes[Outcome.FETCHED]
    )
    assert share == pytest.approx(0.2, abs=0.01)
    assert min(outcomes[kind] for kind in (Outcome.DEAD, Outcome.NOT_HTML)) > 20


def test_links_cross_hosts_and_stay_on_topic_as_documented():
    web = SyntheticWeb(50_000, farms=0, redirects=0)
    sources, targets, layout = web.links.sources, web.links.targets, web.layout
    hosts, tops = layout.host[layout.owner], layout.topic[layout.owner] // 4
    assert np.mean(hosts[sources] != hosts[targets]) == pytest.approx(0.12, abs=0.02)
    assert np.mean(tops[sources] == tops[targets]) == pytest.approx(0.75, abs=0.05)


@pytest.mark.parametrize("kind", ["none", "partial", "complete"])
def test_the_population_is_what_networkx_can_reach(web, kind):
    oracle = None if kind == "none" else getattr(web, f"{kind}_oracle")()
    graph = networkx.DiGraph((url, to) for url in web.urls for to in web.reply(url).links)
    if oracle:
        graph.add_edges_from((target, source) for source, target in oracle.edges())
    reached = {web.seeds[0], *networkx.descendants(graph, web.seeds[0])}
    live = {url for url in reached if web.topic(url)}
    assert {web.urls[page] for page in web.population(web.seeds[:1], oracle)} == live
    science = sum(web.topic(url, 1) == "Science" for url in live)
    assert web.shares(web.seeds[:1], oracle)["Science"] == science / len(live)


def test_backlinks_reach_a_page_that_links_do_not():
    web = GraphWeb.from_edges([("a", "b"), ("c", "b"), ("b", "x")], {"a": "A", "b": "A", "c": "C"})
    assert web.shares(["a"]) == {"A": 1, "C": 0}
    assert web.shares(["a"], web.complete_oracle()) == pytest.approx({"A": 2 / 3, "C": 1 / 3})
    assert web.reply("x").outcome is Outcome.DEAD


def test_the_partial_oracle_is_incomplete_stale_and_cut_off(web):
    true, given = set(web.complete_oracle().edges()), set(web.partial_oracle().edges())
    assert 0.4 < len(given & true) / len(true) < 0.8
    assert len(given - true) / len(given) == pytest.approx(0.05, abs=0.01)
    sources, cut_off = web.partial_oracle(limit=3)(web.seeds[0])
    assert (len(sources), cut_off) == (3, True)


def test_a_sitemap_lists_most_pages_and_some_dead_ones():
    site = SyntheticWeb(500, shape="site")
    listed = site.sitemap("www.site.test")
    outcomes = Counter(site.reply(url).outcome for url in listed)
    assert 350 < outcomes[Outcome.FETCHED] < 450 and outcomes[Outcome.DEAD] > 10
    assert site.respond("http://www.site.test/sitemap.xml").body.count(b"<loc>") == len(listed)


def test_missing_alt_text_is_as_its_truth_says(web):
    urls = web.pages_about()[::30]
    seen = [bool(web.document(url).tree.css("img:not([alt])")) for url in urls]
    assert seen == [web.lacks_alt_text(url) for url in urls] and 0 < sum(seen) < len(urls)


def test_the_built_in_model_can_read_its_pages(web):
    model, urls = TopicModel.load(None), web.pages_about()[::20]
    guesses = [(model.classify(web.document(url)).topic or "").split("/")[0] for url in urls]
    assert (
        np.mean([guess == web.topic(url, 1) for guess, url in zip(guesses, urls, strict=True)])
        > 0.6
    )


@pytest.mark.parametrize(
    "options", [{"pages": 3}, {"pages": 10**9}, {"seed": -1}, {"redirects": 2}]
)
def test_impossible_webs_are_refused(options):
    with pytest.raises(UserError):
        SyntheticWeb(**options)


def test_the_true_towns_are_written_as_people_would_type_them(tmp_path):
    web = GeoWeb(300, 1)
    web.write_places(tmp_path / "towns.csv")
    rows = list(read_table(tmp_path / "towns.csv", "url", "place"))
    towns = [find_place(row["place"]).place if row["place"] else None for row in rows]
    assert towns == [web.place(url) for url in web.pages_about()]
    assert any(towns)
