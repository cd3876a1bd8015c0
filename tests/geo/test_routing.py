from collections import Counter
from dataclasses import replace

import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from benchmarks.geography.routings import Arena
from websample.analyses.geo import geo
from websample.analyses.memory import MemoryRun
from websample.errors import UserError
from websample.offline.geographic import GeoWeb
from websample.pages.document import Document
from websample.pages.outcome import Outcome
from websample.places.classifier import NO_TOWN, TownClassifier
from websample.places.clues import ClueFinder
from websample.places.reading import read_page
from websample.places.servers import ServerLocator
from websample.places.territory import Territory
from websample.places.typed import find_place, read_places
from websample.strategies.geo.crawl import GeoCrawl
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits, Reply

HOUSTON, BOSTON, GENERAL = 0, 1, 2  # the nodes
HOME = "http://a.test/"
IN_BOSTON = "<p>9 Elm Street, Boston, MA 02108</p>"


def crawl(pages, routing, *, labelled=None, server=None, limits=Limits(100, 1), **options):  # noqa: B008
    """`pages` gives a URL's HTML, or a one-item list to redirect. Others are blank pages."""
    territory = Territory([choice.place for choice in read_places("Boston, MA; Houston, TX")], 5)
    finder, fields = ClueFinder(routing, territory, labelled), {}

    def fetch(url):
        if isinstance(html := pages.get(url.removeprefix("http://a.test"), ""), list):
            return Reply(url, Outcome.REDIRECTED, html)
        document = Document(url, html, keep_markup=True)
        reading = read_page(document, "en")
        fields[url] = reading.fields()
        return Reply(
            url, Outcome.FETCHED, document.links, notes=finder.clues(document, reading, server)
        )

    class Watched(GeoCrawl):
        def next_request(self):
            if request := super().next_request():
                nodes[self.web.urls[request.page]] = request.fields["node"]
            return request

    nodes = {}
    done = crawl_in_memory(Watched(territory, routing), fetch, [HOME], limits, **options)
    run = MemoryRun(
        done, ["Any"], lambda url: fields[url] | {"node": nodes[url]}, spider="geo_crawl"
    )
    return {url.removeprefix("http://a.test"): node for url, node in nodes.items()}, run


def links(*paths):
    return "".join(f'<p><a href="{path}">more</a></p>' for path in paths)


@pytest.mark.parametrize("routing", ["url", "combined"])
def test_a_url_goes_to_the_node_of_the_city_that_it_names(routing):
    nodes, _ = crawl(
        {"/": links("/boston/", "/houston-tx", "/boston-ny", "/sam-houston", "/x")}, routing
    )
    assert nodes == {"/": GENERAL, "/boston/": BOSTON, "/houston-tx": HOUSTON} | dict.fromkeys(
        ["/boston-ny", "/sam-houston", "/x"], GENERAL
    )


@pytest.mark.parametrize("routing", ["anchor", "combined"])
def test_the_mention_nearest_to_a_link_wins(routing):
    filler = "<p>" + "and so on " * 5
    home = (
        f'<p>In Houston we like the <a href="/1">bars</a> in Boston{filler}'
        f'<p>From Boston: <a href="/2">Houston, TX</a>{filler}'
        f'<p>Not Boston but in Seattle <a href="/3">this</a>{filler}<p><a href="/4">other</a>'
    )
    nodes, _ = crawl({"/": home}, routing)
    assert [nodes[f"/{n}"] for n in (1, 2, 3, 4)] == [BOSTON, HOUSTON, GENERAL, GENERAL]


@pytest.mark.parametrize("routing", ["content", "combined"])
def test_a_local_page_sends_its_links_to_its_node_even_through_a_redirect(routing):
    nodes, _ = crawl({"/": IN_BOSTON + links("/old"), "/old": [f"{HOME}new"]}, routing)
    assert nodes == {"/": GENERAL, "/old": BOSTON, "/new": BOSTON}


def test_the_classifier_learns_from_addresses_but_never_judges_its_own_example():
    pages = {f"/{n}": links(f"/{n + 1}") for n in range(6)} | {
        "/": links("/0"),
        "/6": f"{IN_BOSTON} Fenwayish Beaconside {links('/7')}",
        "/7": f"Fenwayish Beaconside {links('/8')}",
    }
    nodes, _ = crawl(pages, "classifier")
    assert (nodes["/7"], nodes["/8"]) == (GENERAL, BOSTON)


def test_the_classifier_takes_a_users_labels(tmp_path):
    rows = 'place,text\n"Boston, MA",clam chowder harbor\nHouston,rodeo brisket\n,taxes insurance\n'
    (tmp_path / "labels.csv").write_text(rows)
    labelled = TownClassifier.from_labels(str(tmp_path / "labels.csv"))
    assert labelled.classify({"taxes"})[0] == NO_TOWN
    nodes, _ = crawl({"/": "rodeo and brisket" + links("/1")}, "classifier", labelled=labelled)
    assert nodes["/1"] == HOUSTON
    (tmp_path / "labels.csv").write_text(rows + "Bostn,text\n")
    with pytest.raises(UserError, match=r"line 5.*Did you mean"):
        TownClassifier.from_labels(str(tmp_path / "labels.csv"))


def write_mmdb(path, record, kind="City"):
    writer = MMDBWriter(database_type=kind)
    writer.insert_network(IPSet(["127.0.0.0/8"]), record)
    writer.to_db_file(str(path))
    return str(path)


@pytest.mark.parametrize(
    "record",
    [
        {"city": {"geoname_id": 4930956}},
        {"city": {"names": {"en": "Boston"}}, "country": {"iso_code": "US"}},
        {"city": "Boston (Back Bay)", "state1": "Massachusetts", "country_code": "US"},
    ],
)
def test_a_server_is_placed_by_either_kind_of_database(record, tmp_path):
    locator = ServerLocator(write_mmdb(tmp_path / "city.mmdb", record))
    assert (
        locator.town_id("10.0.0.1") is locator.town_id("a.test") is locator.town_id("::1") is None
    )
    nodes, _ = crawl({"/": links("/1")}, "ip", server=locator.town_id("127.0.0.1"))
    assert nodes["/1"] == BOSTON


def test_a_file_without_towns_is_refused(tmp_path):
    (tmp_path / "text.mmdb").write_text("no database")
    for path in (
        tmp_path / "text.mmdb",
        write_mmdb(tmp_path / "c.mmdb", {"a": 1}, "GeoLite2-Country"),
    ):
        with pytest.raises(UserError, match="Name a city database"):
            ServerLocator(str(path))


def test_maxminds_own_test_database(public_data):
    locator = ServerLocator(str(public_data / "geo/GeoLite2-City-Test.mmdb"))
    assert locator.town_id("81.2.69.142") == find_place("London, UK").place.id


def test_hash_spreads_urls_evenly_whatever_they_say():
    nodes, _ = crawl({"/": links(*(f"/boston/{n}" for n in range(99)))}, "hash")
    assert min(Counter(nodes.values())[node] for node in (HOUSTON, BOSTON, GENERAL)) > 20


def test_combined_takes_the_surest_links_first():
    home = links("/boston/menu.pdf", "/boston/1") + '<p><a href="/boston/2">Bars in Boston, MA</a>'
    assert list(crawl({"/": home}, "combined")[0])[1:] == [
        "/boston/2",
        "/boston/1",
        "/boston/menu.pdf",
    ]


def test_combined_learns_that_a_folder_holds_no_pages():
    old = {f"/go/boston/{n}": [HOME] for n in range(9)}
    pages = old | {"/": links(*old, "/boston/0"), "/boston/0": links("/go/boston/9", "/boston/1")}
    assert list(crawl(pages, "combined")[0])[-2:] == ["/boston/1", "/go/boston/9"]


def test_a_slow_local_host_neither_stops_other_hosts_nor_loses_the_budget_to_them():
    local = [f"http://boston.test/{n}" for n in range(200)]
    home = links(*local, *(f"http://other{n}.test/" for n in range(200)))
    nodes, _ = crawl(
        {"/": home},
        "combined",
        limits=Limits(200, 32, 2),
        latency=lambda url: 1 + 99 * ("boston" in url),
    )
    assert list(nodes.values())[:30].count(GENERAL) > 20
    assert list(nodes.values()).count(BOSTON) > 120


def test_every_measure_on_a_web_small_enough_to_count():
    pages = {
        "/": links("/boston/1", "/x"),
        "/boston/1": IN_BOSTON + links("/boston/2", "/x"),
        "/boston/2": "<title>Bars in Boston</title>" + links("/boston/1"),
        "/x": "<p>1 Main St, Houston, TX 77002</p>",
    }
    [run] = geo([crawl(pages, "url")[1]]).runs
    whole = run.measures
    assert (whole.pages, whole.pages_about_places, whole.diversity) == (4, 3, 1 / 4)
    assert (whole.communication_overhead, whole.overlap) == (2 / 4, 0)
    assert (whole.geo_coverage, whole.geo_focus) == (2 / 4, 1 / 2)
    assert whole.geo_centrality == (1 / 2 + 1 + 1 / 2 + 1) / 4
    assert (whole.locality_linked, whole.locality_unlinked) == (2 / 5, 0)
    assert [node.measures.geo_focus for node in run.nodes] == [None, 1 / 2, None]
    assert [
        (p.place, p.pages_about, p.addresses, p.pages_routed, p.geo_focus) for p in run.places
    ] == [
        ("Boston, MA, US", 2, 1, 2, 1 / 2),
        ("Houston, TX, US", 1, 1, 0, None),
    ]


def test_overlap_counts_a_url_that_two_nodes_reach_and_one_fetches():
    pages = {"/": links("/1", "/2"), "/1": IN_BOSTON + links("/2")}
    nodes, run = crawl(pages, "content")
    assert nodes == {"/": GENERAL, "/1": GENERAL, "/2": BOSTON}
    assert geo([run]).runs[0].measures.overlap == 1 / 4
    with pytest.raises(UserError, match="no geographic crawl"):
        run.info = replace(run.info, spider="bfs_levels")
        geo([run])


def test_combined_beats_single_clues_on_the_synthetic_web():
    web, territory = GeoWeb(6000, 5), Territory([choice.place for choice in read_places(None)], 5)
    arena = Arena(web, territory)
    found = {way: arena.collected(way, [500], 2)[0] for way in ("combined", "url", "hash")}
    assert found["combined"] > max(1.2 * found["url"], 3 * found["hash"])
