import pytest

from tests.store.runs import FILM, GONE, HOME, MOVED, link, response, write_warc
from tests.support.crawling import crawl, websample
from websample import open_run
from websample.offline.replay import WarcWeb
from websample.offline.server import serve_in_thread
from websample.offline.synthetic import SyntheticWeb
from websample.store.open import open_store


def by_url(cli, run, fields="url,outcome,redirect,title"):
    return {row.pop("url"): row for row in cli.rows("export", run, "--fields", fields)}


def test_an_import_on_two_cores_equals_a_crawl_of_the_same_archive(cli, tmp_path):
    web = SyntheticWeb(pages=250, shape="site")
    answers = {url: web.respond(url) for url in web.urls}
    records = [
        response(url, got.body, got.status, content_type=got.content_type, **got.headers)
        for url, got in answers.items()
    ]
    warc = write_warc(tmp_path / "site.warc.gz", records)
    done = websample("import", warc, "--workers", 2, "--store", cli.store)
    assert done.returncode == 0, done.stderr
    with serve_in_thread(WarcWeb([warc])) as server:
        crawl("bfs_levels", cli.store, server.proxy, seeds=web.seeds, pages=150, run="crawled")

    fields = "url,outcome,status,redirect,size,domain,title,language,topic,links,html"
    crawled, imported = by_url(cli, "crawled", fields), by_url(cli, "site", fields)
    assert len(crawled) == 150 and imported.keys() == answers.keys()
    assert crawled == {url: imported[url] for url in crawled}


def test_each_url_gets_one_outcome(cli, tmp_path):
    home = f"<title>Home</title>{link('/index.html')}{link(MOVED)}"
    records = [
        response(MOVED, status=301, location="/film"),
        response(f"{HOME}?utm_source=mail", status=302, location="/"),
        response(HOME, home),
        response(f"{HOME}index.html", home),
        response(FILM, status=503),
        response(FILM, "<title>First</title><meta name=robots content=noindex>"),
        response(FILM, "<title>Second</title>"),
        response(GONE, status=404),
        response(GONE, status=304),
    ]
    said = cli("import", write_warc(tmp_path / "a.warc", records), "--workers", 1)
    assert "2 fetched, 2 redirected, 1 dead" in said
    assert {url: tuple(row.values()) for url, row in by_url(cli, "a").items()} == {
        HOME: ("fetched", None, "Home"),
        f"{HOME}index.html": ("redirected", HOME, None),
        MOVED: ("redirected", FILM, None),
        FILM: ("fetched", None, "First"),
        GONE: ("dead", None, None),
    }
    with open_run("a", cli.store) as run:
        assert run.info.arguments["seeds"] == [MOVED]
        assert [document.url for _, document in run.documents()] == [HOME]


def test_a_damaged_warc_makes_no_run_unless_its_good_part_is_asked_for(cli, tmp_path):
    records = [response(f"{HOME}{n}", f"<title>{n}</title>") for n in range(3)]
    warc = write_warc(tmp_path / "cut.warc.gz", records)
    warc.write_bytes(warc.read_bytes()[:-60])
    assert "--skip-damage" in cli("import", warc, "--workers", 1, status=1)
    assert cli.rows("runs", "--json") == []
    said = cli("import", warc, "--workers", 1, "--skip-damage")
    assert "2 fetched" in said and "cut.warc.gz only up to a damaged record" in said


def test_an_edge_list_with_labels(cli, tmp_path):
    edges, labels = tmp_path / "edges.txt", tmp_path / "labels.csv"
    edges.write_text("# FromNodeId\tToNodeId\n1\t2\n2\t3\n1\t3\n1\t2\n3\t3\n")
    labels.write_text(f"url,topic\n{HOME}1,Arts/Film\n{HOME}2,Science\n")
    assert "'1' is not a URL" in cli("import", edges, status=1)
    cli("import", edges, "--base", HOME, "--labels", labels, "--seeds", f"{HOME}2")
    with open_run("edges", cli.store) as run:
        assert run.column("url") == [f"{HOME}{n}" for n in (1, 2, 3)]
        assert [run.graph.links[row].tolist() for row in range(3)] == [[1, 2], [2], []]
        assert run.graph.seeds.tolist() == [1]
        assert run.topics().probabilities.tolist() == [[1, 0], [0, 1], [0, 0]]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("absent.warc", "is no file"),
        ("links.csv a.warc", "some are not"),
        ("links.csv --run one", "already has a run named 'one'"),
        ("links.csv --seeds other.test", "is not in these files"),
        ("links.csv --model m", "no text for --model"),
        ("a.warc --workers 0", "--workers is from 1"),
        ("a.warc --workers 1", "no HTTP responses"),
    ],
)
def test_mistakes_leave_the_store_as_it_was(cli, site, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "links.csv").write_text(f"{HOME},{FILM}\n")
    write_warc(tmp_path / "a.warc", [(HOME, "conversion", "text/plain", b"words")])
    assert cause in cli("import", *words.split(), status=1)
    with open_store(cli.store) as store:
        assert [info.name for info in store.runs()] == ["one"]


def test_wikispeedia_keeps_every_link(cli, public_data):
    cli("import", public_data / "wikispeedia/links.tsv.gz")
    with open_run("links", cli.store) as run:
        assert len(run.graph.links.ids) == 119_882 - 110  # the links of pages to themselves
