import math
import random

import networkx as nx
import pytest

from tests.navigation.webs import as_run, crawl, fetched_names, url
from websample.analyses.clicks import applies, clicks
from websample.errors import UserError
from websample.pages.outcome import Outcome
from websample.strategies.average_clicks import AverageClicks, link_length
from websample.strategies.planner import Gate, Reply

PAPER = {"A": ["B", "E", "x"], "B": ["C", *"abcdef"], "E": ["D", "y"], "C": [], "D": ["F"], "F": []}


class Recording(AverageClicks):
    """Keeps the fields as they were when each page was asked for."""

    def start(self, web):
        super().start(web)
        self.fields, self.most_in_flight = {}, 0

    def next_request(self):
        if request := super().next_request():
            self.fields[self.web.urls[request.page]] = request.fields
            self.most_in_flight = max(self.most_in_flight, len(self.web.in_flight) + 1)
        return request


def random_web(seed, size=150):
    draw = random.Random(seed)
    web = {0: [1, 2, 3, 4, 5]}
    for page in range(1, size):
        others = [other for other in range(size + 10) if other != page]
        links = draw.sample(others, draw.choice([1, 1, 2, 3, 4, 6, 30]))
        web[page] = str(links[0]) if draw.random() < 0.1 else links
    return web


def true_distances(web, alpha=1.0, plain=False):
    graph = nx.DiGraph()
    for page, links in web.items():
        if isinstance(links, str):
            graph.add_edge(url(page), url(links), weight=0)
        else:
            length = 1 if plain else -math.log(alpha / len(links), 7)
            graph.add_edges_from(((url(page), url(link)) for link in links), weight=length)
    return nx.single_source_dijkstra_path_length(graph, url(0)), graph


def test_link_lengths_are_the_papers():
    assert link_length([1, 2, 3, 7]) == pytest.approx([0, 0.36, 0.56, 1], abs=0.005)


@pytest.mark.parametrize(("target", "distance", "via"), [("C", 1.56, "B"), ("D", 0.92, "E")])
def test_the_papers_example(target, distance, via):
    finished = crawl(AverageClicks(url(target)), PAPER, ["A"])
    assert f"{distance} average-clicks away, by a path of 2 clicks" in finished.planner.end_reason
    found = clicks(as_run(finished, target=url(target))).target
    assert (round(found.average_clicks, 2), found.clicks, found.exact) == (distance, 2, True)
    assert found.path == [url("A"), url(via), url(target)]


@pytest.mark.parametrize("alpha", [1.0, 0.85])
@pytest.mark.parametrize("seed", range(8))
def test_fields_equal_dijkstra_whatever_the_order_of_answers(seed, alpha):
    web = random_web(seed)
    truth, graph = true_distances(web, alpha)
    for order in range(3):
        strategy = Recording(alpha=alpha)
        finished = crawl(strategy, web, [0], shuffle=order)
        assert {page: got["distance"] for page, got in strategy.fields.items()} == pytest.approx(
            truth
        )
        for page, got in list(strategy.fields.items())[1:]:
            step = graph.edges[got["parent"], page]["weight"]
            assert truth[got["parent"]] + step == pytest.approx(truth[page])
        assert strategy.most_in_flight >= 5
    result = clicks(as_run(finished, alpha=alpha))
    plain, _ = true_distances(web, plain=True)
    for page in result.pages:
        assert page.average_clicks == pytest.approx(truth[page.url])
        assert (page.clicks, page.exact) == (plain[page.url], True)
    assert not result.warnings


@pytest.mark.parametrize("seed", range(4))
def test_a_radius_or_a_target_fetches_nothing_farther(seed):
    web = random_web(seed)
    truth, _ = true_distances(web)
    strategy = Recording(radius=2.5)
    finished = crawl(strategy, web, [0], shuffle=seed)
    assert set(strategy.fields) == {page for page, far in truth.items() if far <= 2.5}
    assert "radius of 2.5" in finished.planner.end_reason
    target = next(page for page in truth if page in map(url, range(150, 160)))
    strategy = Recording(target)
    crawl(strategy, web, [0], shuffle=seed)
    assert strategy.fields[target]["distance"] == pytest.approx(truth[target])
    assert max(truth[page] for page in strategy.fields) == pytest.approx(truth[target])


def test_a_page_exactly_at_the_radius_is_within_it():
    web = {"A": list("BCDEFGH"), "B": list("bcdefgh")}
    assert "b" in fetched_names(crawl(AverageClicks(radius=2), web, ["A"]))


class OneSite(Gate):
    def bar(self, web, address):
        return None if "//site.test/" in address else Outcome.OUT_OF_SCOPE


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("https://www.site.test/B/", "0.83 average-clicks away, by a path of 1 click"),
        (url("A"), "0.00 average-clicks away, by a path of 0 clicks"),
        (url("moved"), "0.83 average-clicks away"),
        (url("home"), "0.00 average-clicks away"),
        (url("loop"), "0.83 average-clicks away"),
        ("http://other.test/", "0.83 average-clicks away"),
        (url("nowhere"), "no path of links leads to the target"),
    ],
)
def test_targets_that_are_misspelt_moved_outside_or_absent(target, reason):
    links = ["B", "moved", "home", "loop", "http://other.test/"]
    web = {"A": links, "B": [], "moved": "new", "new": [], "home": "A", "loop": "loop"}
    assert reason in crawl(AverageClicks(target), web, ["A"], gate=OneSite()).planner.end_reason


def test_endless_redirects_do_not_use_up_the_budget():
    web = {"A": ["0", "B"], "B": ["C", "D"]} | {str(n): str(n + 1) for n in range(100)}
    assert "C" in fetched_names(crawl(AverageClicks(), web, ["A"], budget=20))


def test_a_partial_crawl_marks_as_exact_only_what_is():
    web = {"A": ["B", "C"], "B": [*"abcdef", "T"], "C": ["T"], "T": [], "D": []}
    finished = crawl(AverageClicks(), web, ["A"], budget=2)
    result = clicks(as_run(finished), target=url("T"))
    assert (round(result.target.average_clicks, 2), result.target.exact) == (1.36, False)
    assert "at most 1.36 average-clicks" in result.summary()
    assert all(page.exact for page in result.pages)


def test_pages_fetched_beyond_a_gap_are_upper_bounds():
    class Skipping(AverageClicks):
        def _offer(self, pages, route):
            super()._offer([page for page in pages if self.web.urls[page] != url("E")], route)

    result = clicks(as_run(crawl(Skipping(), PAPER, ["A"])))
    assert [page.url for page in result.pages if not page.exact] == [url("C")]
    assert "above 0.56 average-clicks are upper bounds" in result.warnings[0]


def test_buried_pages_broken_links_and_unread_pages():
    web = {
        "A": ["B", "gone", "old", "loop", "private"],
        "B": ["gone", "C"],
        "C": [],
        "old": "gone",
        "loop": "loop",
        "private": Outcome.REFUSED,
    }
    run = as_run(crawl(AverageClicks(), web, ["A"]))
    result = clicks(run, top=1)
    assert applies([run])
    assert [page.path for page in result.buried] == [[url("A"), url("B"), url("C")]]
    assert [(link.url, link.problem, link.held_by) for link in result.broken] == [
        (url("gone"), "dead", [url("A"), url("B")]),
        (url("loop"), "redirects without end", [url("A")]),
        (url("old"), f"dead, after a redirect to {url('gone')}", [url("A")]),
    ]
    assert "could not be read: 1" in result.warnings[0]
    assert [table.title for table in result.tables()][-1] == "Broken links"
    assert clicks(run, start=url("B")).unreached == [url("A")]


def test_the_analysis_treats_nofollow_as_the_crawl_does():
    links = [url("B"), url("C")]
    home = Reply(url("A"), Outcome.FETCHED, links, nofollow=[url("C")])
    strategy = Recording()
    finished = crawl(strategy, {"A": home, "B": ["C", "A"], "C": []}, ["A"])
    assert strategy.fields[url("C")]["distance"] == pytest.approx(math.log(4, 7))
    assert clicks(as_run(finished)).pages[-1].average_clicks == pytest.approx(math.log(4, 7))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 0}, "alpha is 0"),
        ({"alpha": math.nan}, "alpha is nan"),
        ({"start": url("Z")}, "did not fetch"),
        ({"target": "not a url"}, "saw no link"),
        ({"top": -1}, "top is -1"),
    ],
)
def test_mistaken_options_are_named(options, message):
    with pytest.raises(UserError, match=message):
        clicks(as_run(crawl(AverageClicks(), PAPER, ["A"])), **options)
