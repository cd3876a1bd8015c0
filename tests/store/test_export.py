import csv
import gzip
import io
import json

import networkx
import pytest

from tests.store.runs import FILM, GONE, HOME, MOVED, UNSEEN, page, store_site
from websample.files.lists import read_urls
from websample.files.warc import read_warc
from websample.store.open import open_store


def test_pages_are_the_committed_ones_in_order_from_either_store(cli, store):
    store_site(store)
    pages = cli.rows("export", "one", "pages", "--store", store.location)
    assert [row["url"] for row in pages] == [HOME, MOVED, FILM, GONE]
    assert pages[0]["links"] == [MOVED, GONE, UNSEEN] and "weight" not in pages[0]


def test_csv_has_every_key_and_text_stays_text(cli, tmp_path):
    with open_store(cli.store, create=True) as store:
        store_site(store, title='=HYPERLINK("x"),\nmore')
    cli("export", "one", "--out", tmp_path / "pages.CSV.gz")
    text = gzip.decompress((tmp_path / "pages.CSV.gz").read_bytes()).decode()
    home, moved, *_ = csv.DictReader(io.StringIO(text))
    assert home["title"] == '\'=HYPERLINK("x"),\nmore' and home["link_count"] == "3"
    assert moved["redirect"] == FILM and "links" not in home


def test_no_terminal_control_is_written_raw(cli, site):
    site.put_pages("one", [page(HOME, title="\x1b[2J\x9b2J")])
    assert cli.rows("export", "one")[0]["title"] == "\x1b[2J\x9b2J"
    assert not {"\x1b", "\x9b"} & set(
        cli("export", "one") + cli("export", "one", "--format", "csv")
    )


def test_fields_choose_columns(cli, site):
    home = cli.rows("export", "one", "--fields", "text, weight,url,titel")[0]
    assert list(home) == ["text", "weight", "url", "titel"]
    assert "Welcome to the café" in home["text"] and home["weight"] == 1
    assert cli.errors == "Warning: no row has the field 'titel'.\n"


def test_links_say_what_became_of_them(cli, site):
    assert [tuple(row.values()) for row in cli.rows("export", "one", "links")] == [
        (HOME, MOVED, False, FILM, "fetched"),
        (HOME, GONE, True, None, "dead"),
        (HOME, UNSEEN, False, None, None),
    ]


def test_a_sample_leaves_the_topic_to_the_user(cli, site):
    sample = cli.rows("export", "one", "sample", "--size", 5)
    assert {(row["url"], row["model_topic"], row["topic"]) for row in sample} == {
        (HOME, "Science", None),
        (FILM, None, None),
    }
    assert "only 2 pages" in cli.errors and "not a fair sample" in cli.errors
    draws = [cli.rows("export", "one", "sample", "--size", 1, "--random-seed", n) for n in range(8)]
    assert {(row["url"], row["weight"]) for [row] in draws} == {(HOME, 2), (FILM, 2)}


def test_graphs_open_in_networkx(cli, site, tmp_path):
    cli("export", "one", "graph", "--out", tmp_path / "pages.graphml")
    assert list(networkx.read_graphml(tmp_path / "pages.graphml").edges) == [(HOME, FILM)]
    edges = cli("export", "one", "graph", "--format", "csv").splitlines()
    assert edges == ["Source,Target,Weight", f"{HOME},{FILM},1"]
    assert cli("export", "one", "domains", "--format", "csv") == "Source,Target,Weight\r\n"
    assert [row["Id"] for row in cli.rows("export", "one", "nodes")] == [HOME, FILM]
    assert [row["pages"] for row in cli.rows("export", "one", "domain-nodes")] == [2]


def test_texts(cli, site):
    [home] = cli.rows("export", "one", "texts")
    assert home["url"] == HOME and home["text"].startswith("Welcome to the café")
    assert cli.rows("export", "one", "texts", "--topic", "science")[0]["relevance"] == 1
    assert cli("export", "one", "texts", "--topic", "Arts") == ""
    assert cli("export", "one", "texts", "--without", "one") == ""


def test_the_pages_on_a_topic_can_seed_another_crawl(cli, site, tmp_path):
    site.put_pages("one", [page(FILM, topic="Arts/Film")])
    cli("export", "one", "--topic", "arts", "--fields", "url", "--out", tmp_path / "seeds.csv")
    assert read_urls(tmp_path / "seeds.csv") == [FILM]


def test_places_as_geojson_and_an_empty_table_of_addresses(cli, site, tmp_path):
    place = {"name": "Boston", "region": "MA", "country": "US", "latitude": 42.4}
    place |= {"longitude": -71.1, "score": 1, "geonames_id": 1}
    site.put_pages("one", [page(HOME, places=[place])])
    site.update_run("one", spider="geo_crawl")
    cli("export", "one", "places", "--out", tmp_path / "places.geojson")
    [feature] = json.loads((tmp_path / "places.geojson").read_text())["features"]
    assert feature["geometry"]["coordinates"] == [-71.1, 42.4]
    assert ",42.4,-71.1," in cli("export", "one", "places", "--format", "csv")
    [header] = cli("export", "one", "addresses", "--format", "csv").splitlines()
    assert "postcode" in header


@pytest.mark.parametrize("name", ["one.warc", "one.warc.gz"])
def test_a_warc_imports_as_the_same_run(cli, site, tmp_path, name):
    site.put_pages("one", [page(GONE, "dead", status=200, links=[])])  # a soft 404
    cli("export", "one", "warc", "--out", tmp_path / name)
    assert [found.status for found in read_warc(tmp_path / name)] == [200, 302, 200, 404]
    cli("import", tmp_path / name, "--run", "again", "--workers", 1)
    fields = ("--fields", "url,outcome,title,redirect,html")
    before, after = (cli("export", run, *fields).splitlines() for run in ("one", "again"))
    assert sorted(before) == sorted(after)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("two pages", "no run named 'two'"),
        ("one pages --format graphml", "Use jsonl or csv"),
        ("one pages --size 5", "is for `export RUN sample`"),
        ("one sample --size 0", "at least 1 page"),
        ("one sample --random-seed -1", "0 or more"),
        ("one pages --topic Artz", "Arts"),
        ("one places", "only a run of geo_crawl"),
        ("one texts --min-relevance 2", "0 to 1"),
        ("one links --fields title", "Choose from source, target"),
    ],
)
def test_a_mistake_leaves_the_output_file_as_it_was(cli, site, tmp_path, words, cause):
    out = tmp_path / "kept" / "out.txt"
    out.parent.mkdir()
    out.write_text("earlier work")
    assert cause in cli("export", *words.split(), "--out", out, status=1)
    assert out.read_text() == "earlier work" and list(out.parent.iterdir()) == [out]


def test_the_store_itself_is_never_overwritten(cli, site):
    assert "is a store" in cli("export", "one", "--out", cli.store, status=1)
    assert len(cli.rows("export", "one")) == 4
