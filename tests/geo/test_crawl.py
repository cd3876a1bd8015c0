"""geo_crawl through real HTTP, and the commands that read its runs."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.geo.test_routing import write_mmdb
from tests.support.crawling import crawl
from websample import open_run
from websample.cli.main import main
from websample.errors import UserError
from websample.offline.folder import FolderWeb
from websample.offline.geographic import GeoWeb
from websample.offline.server import serve_in_thread
from websample.spiders.geo_crawl import GeoArguments

PLACES = "Portland; NYC; Chicago, IL; Houston, TX; Los Angeles, CA; Phoenix, AZ"


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """A run of 100 pages, then resumed to 250."""
    store, web = tmp_path_factory.mktemp("geo") / "store.db", GeoWeb(20_000, 3, signal=0.6)
    with serve_in_thread(web) as server:
        for pages in 100, 250:
            given = {"seeds": web.seeds, "places": PLACES, "nodes": 2, "pages": pages}
            done = crawl("geo_crawl", store, server.proxy, run="local", **given)
            assert done.returncode == 0, done.stderr
    return store, web, server, done


def command(capsys, store, *words):
    assert main([*words, "--store", str(store)]) == 0
    return capsys.readouterr().out


def test_a_resumed_run_keeps_its_budget_and_says_which_portland(crawled):
    _, web, server, done = crawled
    pages = [url for url in server.pages_requested if url in web.ids]
    assert len(pages) == len(set(pages)) == 250
    assert "'Portland' was taken as Portland, OR, US" in done.stderr


def test_stored_pages_have_their_true_places(crawled, capsys):
    store, web, *_ = crawled
    pages = list(map(json.loads, command(capsys, store, "export", "local", "pages").splitlines()))
    assert {page["node"] for page in pages} == {0, 1, 2}
    sure = [page for page in pages if page.get("places") and page["places"][0]["score"] > 0.7]
    right = [
        page
        for page in sure
        if (true := web.place(page["url"])) and true.id == page["places"][0]["geonames_id"]
    ]
    assert len(right) > 0.9 * len(sure) > 40
    assert {"name", "region", "country", "latitude", "longitude"} < set(right[0]["places"][0])


def test_addresses_export_as_csv_and_geojson(crawled, capsys, tmp_path):
    for ending in "csv", "geojson":
        command(
            capsys, crawled[0], "export", "local", "addresses", "--out", f"{tmp_path}/a.{ending}"
        )
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    features = json.loads((tmp_path / "a.geojson").read_text())["features"]
    assert len(rows) == len(features) == len({row["text"] for row in rows}) > 20
    point = [float(rows[0]["longitude"]), float(rows[0]["latitude"])]
    assert features[0]["geometry"] == {"type": "Point", "coordinates": point} and point[0] < -60
    first = json.loads(command(capsys, crawled[0], "export", "local", "places").splitlines()[0])
    assert first["rank"] == 1 and first["url"] in crawled[1].ids


def test_the_analysis_adds_up(crawled, capsys):
    [run] = json.loads(command(capsys, crawled[0], "analyze", "geo", "local", "--json"))["runs"]
    assert sum(node["measures"]["pages"] for node in run["nodes"]) == run["measures"]["pages"]
    assert (
        sum(place["pages_about"] for place in run["places"])
        == run["measures"]["pages_about_places"]
    )
    assert run["measures"]["locality_linked"] > run["measures"]["locality_unlinked"]
    assert run["measures"]["geo_focus"] > 0.1


def test_the_papers_script_draws_a_map(crawled, tmp_path):
    script = Path(__file__).parents[2] / "analysis/geo_crawling.py"
    subprocess.run([sys.executable, script, crawled[0], "local", "--out", tmp_path], check=True)
    [figure] = tmp_path.glob("*.svg")
    assert figure.read_text().count("<path") > 20 and len(list(tmp_path.glob("*.csv"))) == 3


def test_ip_routes_by_the_address_that_a_page_came_from(tmp_path):
    (tmp_path / "index.html").write_text('<a href="/next.html">Next</a>')
    geoip = write_mmdb(tmp_path / "city.mmdb", {"city": {"geoname_id": 4930956}})
    with serve_in_thread(FolderWeb(tmp_path)) as server:
        given = {"places": "Boston, MA", "strategy": "ip", "geoip": geoip, "run": "ip"}
        done = crawl(
            "geo_crawl", tmp_path / "s.db", seeds=f"http://localhost:{server.port}/", **given
        )
    assert done.returncode == 0, done.stderr
    with open_run("ip", str(tmp_path / "s.db")) as run:
        assert run.column("node") == [1, 0]


def test_an_unknown_place_is_one_line_and_leaves_no_run(tmp_path):
    done = crawl("geo_crawl", tmp_path / "s.db", seeds="http://a.test/", places="Bostn, MA")
    [line] = done.stderr.splitlines()
    assert done.returncode and "Did you mean 'Boston, MA, US'" in line
    assert not (tmp_path / "s.db").exists()


@pytest.mark.parametrize(
    "given",
    [{"nodes": 0}, {"radius": -1}, {"strategy": "ip"}, {"strategy": "url", "labels": "a.csv"}],
)
def test_arguments_that_cannot_work_are_refused(given):
    with pytest.raises(UserError):
        GeoArguments(**given)
