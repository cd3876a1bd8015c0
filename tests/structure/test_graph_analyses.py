import csv
import io

import networkx as nx
import numpy as np
import pytest

from tests.structure.webs import Web, random_web, url
from websample.analyses import catalog, graph_export
from websample.analyses.compare import compare
from websample.analyses.degrees import degrees
from websample.analyses.domains import domains
from websample.analyses.levels import levels
from websample.analyses.ranks import ranks
from websample.errors import UserError
from websample.report.formats import as_json, grid
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.sampling.adaptive import AdaptiveSampling
from websample.strategies.wander_walk import WanderWalk

NAMES = ["survival", "drift", "levels", "compare", "citations", "degrees", "domains", "ranks"]


@pytest.fixture(scope="module")
def web():
    return random_web()


def scores(pages):
    return {page.url: page.score for page in pages}


@pytest.mark.parametrize("jump", [0.15, 0.01, 1])
def test_pagerank_equals_networkx(web, jump):
    expected = nx.pagerank(web.networkx(), 1 - jump, tol=1e-13, max_iter=10_000)
    assert scores(ranks(web.census(), jump=jump, top=999).pagerank) == pytest.approx(expected)


def test_hits_equals_networkx(web):
    result = ranks(web.census(), top=999)
    for found, expected in zip(
        (result.hubs, result.authorities), nx.hits(web.networkx()), strict=True
    ):
        assert dict.fromkeys(expected, 0) | scores(found) == pytest.approx(expected, abs=1e-8)


def test_rare_jumps_move_the_top_pages_into_a_closed_group():
    links = {url(page): [url("hub")] for page in range(7)}
    links |= {url("hub"): [*links, url("x")], url("x"): [url("y")], url("y"): [url("x")]}
    topics = dict.fromkeys(links, "Arts") | {url("x"): "Sports", url("y"): "Sports"}
    everything, often, *_, rarely = ranks(Web(links, topics=topics).census()).by_jump
    assert (everything.shares, often.shares, rarely.shares) == ([0.8, 0.2], [1, 0], [0, 1])


def test_a_query_ranks_its_root_set_and_their_neighbours():
    web = Web.of(a="bc", b="c", c="f", d="a", e="f", f="", g="f", h="f")
    web.html = {url(page): "<p>Nothing to see here</p>" for page in "cdefgh"}
    web.html |= {
        url("a"): "<p>Many other words, then active volcanoes</p>",
        url("b"): "<title>An active volcano</title>",
    }
    result = ranks(web.census(), query="volcano ACTIVE")
    expected = nx.hits(web.networkx().subgraph(map(url, "abcd")))[1]
    assert dict.fromkeys(expected, 0) | scores(result.authorities) == pytest.approx(
        expected, abs=1e-8
    )
    assert result.root_set == [url("b"), url("a")]
    assert result.by_query[1].pages == 4
    with pytest.raises(UserError, match="every word"):
        ranks(web.census(), query="volcano nothing")


def test_levels_compare_topics_with_each_other_and_the_background():
    topics = {"a": "Arts", "b": "Arts", "c": "Sports", "d": "Sports"}
    web = Web.of(a="brx", b="d", c="", d="", redirects={"r": "c"}, topics=topics)
    result = levels(web.run(BfsLevels(), [url("a")], "bfs_levels"), background=web.census())
    assert [(at.urls, at.pages) for at in result.levels] == [(1, 1), (4, 2), (1, 1)]
    assert result.distances == [[0, 1, 2], [1, 0, 1], [2, 1, 0]]
    assert [at.from_background for at in result.levels] == [1, 0, 1]


def test_any_complete_run_has_levels_and_a_partial_walk_has_none(web):
    seeds = list(web.links)[:2]
    run = web.run(AdaptiveSampling(0), seeds, "sampling_walk")
    expected = [len(layer) for layer in nx.bfs_layers(web.networkx(), seeds)]
    assert [at.pages for at in levels(run).levels] == expected
    with pytest.raises(UserError, match="bfs_levels"):
        levels(web.run(WanderWalk(), seeds, "wander_walk"))


def test_degrees_of_a_full_crawl_by_topic(web):
    result, graph = degrees(web.census()), web.networkx()
    assert (result.in_degrees_are, result.warnings) == ("complete", [])
    for law in result.in_degree.by_topic:
        own = np.array([k for page, k in graph.in_degree if web.topics[page] == law.name])
        assert law.mean == pytest.approx(own.mean())
        assert law.at_least == pytest.approx([(own >= degree).mean() for degree in law.degrees])
    assert result.out_degree.overall.mean == pytest.approx(np.mean([*map(len, web.links.values())]))


def test_a_samples_in_degrees_come_from_backlinks_or_say_that_they_do_not():
    web = random_web(1500, hosts=1)
    web.redirects.clear()
    graph, seeds = web.networkx(), list(web.links)[:3]

    def sample(backlinks):
        strategy = AdaptiveSampling(0, backlinks=bool(backlinks))
        return degrees(web.run(strategy, seeds, "sampling_walk", 900, backlinks=backlinks))

    known = sample(
        lambda page: ([source for source in web.links if page in web.links[source]], False)
    )
    assert known.in_degrees_are == "backlinks"
    assert known.in_degree.overall.mean == pytest.approx(graph.size() / len(graph), rel=0.08)
    blind = sample(None)
    assert blind.in_degree.overall.name == "In-degree seen"
    assert "too low" in blind.warnings[-1]


@pytest.fixture
def sites():
    a, b, c, d = "http://www.a.co.uk/", "http://shop.a.co.uk/", "http://b.com/", "http://c.com/"
    links = {a: [b, c, "http://short.ly/x"], b: [c], c: [a, "http://10.0.0.1/"], d: []}
    return Web(links, {"http://short.ly/x": d})


def test_domains_merge_hosts_and_follow_redirects(sites):
    result = domains(sites.census())
    found = {one.domain: (one.pages, one.in_degree, one.out_degree) for one in result.top}
    assert found == {
        "a.co.uk": (2, 1, 2),
        "b.com": (1, 1, 2),
        "c.com": (1, 1, 0),
        "10.0.0.1": (0, 1, 0),
    }
    shares = {one.name: one.share for one in result.top_level_domains}
    assert shares == {"com": 0.5, "uk": 0.25, "(none)": 0.25}
    points = np.array([(point.x, point.y) for point in result.drawing.points])
    lengths = [np.linalg.norm(points[one] - points[other]) for one, other in result.drawing.edges]
    assert lengths == pytest.approx([1, 1, 1], abs=0.05)


def test_walked_domains_hold_only_the_links_followed(sites):
    run = sites.run(WanderWalk(1), ["http://shop.a.co.uk/"], "wander_walk")
    assert (domains(run).edges, domains(run, walked=True).edges) == (3, 1)


def test_graphml_opens_in_networkx_whatever_the_pages_hold():
    odd = 'http://site.test/?a=1&b="<x>"'
    web = Web({url("a"): [odd], odd: [url("a"), url("gone")]}, topics={odd: "</data>\x00 & é"})
    text = "".join(graph_export.graphml(graph_export.page_network(web.census())))
    graph = nx.read_graphml(io.BytesIO(text.encode()))
    assert set(graph.edges) == set(web.networkx().edges)
    assert dict(graph.nodes(data="topic")) == {url("a"): None, odd: "</data>\ufffd & é"}


def test_domain_edges_carry_their_number_of_links(sites):
    network = graph_export.domain_network(sites.census())
    edges = {
        (row["Source"], row["Target"]): row["Weight"] for row in graph_export.edge_rows(network)
    }
    graph = nx.parse_graphml("".join(graph_export.graphml(network)))
    assert edges["a.co.uk", "b.com"] == 2
    assert nx.get_edge_attributes(graph, "weight") == edges
    nodes = graph_export.node_rows(network)
    assert {row["Id"]: row["pages"] for row in nodes} == dict(graph.nodes(data="pages"))


def write_directory(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("Category", "Count"), *rows])
    return path


def test_a_directory_is_compared_with_holm_adjusted_tests(tmp_path):
    topics = {"a": "Arts", "b": "Arts", "c": "Science", "d": "Sports"}
    run = Web.of(a="", b="", c="", d="", topics=topics).census()
    rows = [("Top/arts/Film", 26), ("/Science/", "5.0E+01"), ("Sports", 24), ("Cooking", 7)]
    result = compare([run], directory=write_directory(tmp_path / "d.csv", rows))
    verdicts = [(topic.topic, topic.significant) for topic in result.topics]
    assert verdicts == [("Science", True), ("Sports", False), ("Arts", True)]
    assert result.distance == pytest.approx(0.5)
    assert result.topics[0].p_value == pytest.approx(3 * 5.733e-7, rel=1e-3)  # z = 5
    assert "7 of the directory's 107" in result.warnings[0]


@pytest.mark.parametrize("row", [("Arts", -1), ("Arts", "nan"), ("Arts", 0.5), ("Arts", "")])
def test_a_bad_directory_is_refused(web, tmp_path, row):
    with pytest.raises(UserError, match=r"d\.csv"):
        compare(
            [web.census()], directory=write_directory(tmp_path / "d.csv", [("Science", 5), row])
        )


def test_samples_of_one_web_seldom_differ_and_those_of_two_webs_do():
    def sample(web, seed):
        return web.run(AdaptiveSampling(seed), list(web.links)[:3], "sampling_walk", 500)

    one = random_web(1500, hosts=1, on_topic=0)
    other = Web(one.links, one.redirects, one.topics | dict.fromkeys(list(one.links)[::2], "Arts"))
    pairs = [compare([sample(one, seed), sample(one, seed + 50)]) for seed in range(15)]
    assert sum(any(topic.significant for topic in pair.topics) for pair in pairs) <= 3
    most = compare([sample(other, 0), sample(one, 1)]).topics[0]
    assert (most.topic, most.significant) == ("Arts", True)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "links", [{}, {"a": ""}, {"a": "x"}, {"a": "b", "b": ""}, {"a": "bc", "b": "a", "c": "ab"}]
)
def test_a_tiny_run_gets_a_result_or_a_plain_refusal(name, links):
    analysis = catalog.load(name)
    for topics in {}, dict.fromkeys(links, "Arts"):
        web = Web.of(topics=topics, **links)
        for spider, strategy in (
            ("bfs_levels", BfsLevels()),
            ("wander_walk", WanderWalk(walkers=20)),
        ):
            runs = [web.run(strategy, [url("a")], spider)] * (1 + analysis.takes_several)
            try:
                result = analysis.run(runs)
            except UserError:
                assert not analysis.applies(runs)
            else:
                assert result.summary().endswith(".")
                assert all(grid(table).columns for table in result.tables())
                assert all(chart.title for chart in result.charts())
                assert as_json(result)
