"""The examples in the docs run, and give what they say."""

import argparse
import asyncio
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import websample
from tests.sources.webs import DirectHttp
from tests.store.runs import FILM, GONE, HOME, link, response, store_site, write_warc
from tests.support import crawling
from websample.cli import export, import_, runs
from websample.offline.replay import WarcWeb
from websample.offline.server import serve_in_thread
from websample.offline.web import Response
from websample.sources.open import open_backlinks, open_frame
from websample.store.open import open_store

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_store("websample.db", create=True) as store:
        store_site(store, "mine")


@pytest.mark.parametrize(
    ("command", "page"), [(export, "files.md"), (import_, "files.md"), (runs, "stores.md")]
)
def test_every_option_and_choice_is_documented(command, page):
    command.configure(parser := argparse.ArgumentParser(add_help=False))
    words = {
        word for one in parser._actions for word in [*one.option_strings, *(one.choices or ())]
    }
    text = (DOCS / page).read_text()
    assert [word for word in words - {"--store"} if not re.search(rf"[` ]{word}[` ]", text)] == []


def test_every_public_name_is_documented():
    text = (DOCS / "python.md").read_text()
    assert [name for name in websample.__all__ if not re.search(rf"[`.]{name}\b", text)] == []


def test_sql_queries(mine):
    with closing(sqlite3.connect("websample.db")) as db:
        outcomes, titles = (db.execute(sql).fetchall() for sql in examples("stores.md", "sql"))
    assert outcomes == [("dead", 1), ("fetched", 3), ("redirected", 1)]
    assert titles == [(HOME, "Home")]


def test_mongodb_queries(mongodb_uri):
    with open_store(mongodb_uri, create=True) as store:
        store_site(store, "mine")
    [code] = examples("stores.md", "python")
    exec(code.replace("mongodb://localhost/websample", mongodb_uri), names := {})
    names["db"].client.close()
    assert (names["dead"], names["holders"]) == ([GONE], [HOME])
    assert names["topics"] == [{"_id": "Science", "count": 1}]


def test_reading_a_run(mine):
    exec(examples("python.md", "python")[0], names := {})
    assert names["broken"].values.tolist() == [[HOME, GONE]]
    assert names["tables"] and list(Path("figures").glob("*.svg"))


def test_a_spider_of_ones_own(mine):
    Path("short.py").write_text(examples("python.md", "python")[1])
    short = f"{HOME}a"
    web = WarcWeb([write_warc(Path("a.warc"), [response(HOME, link(short) + link("long" * 10))])])
    words = examples("python.md", "sh")[0].replace("example.org", HOME).split()[3:]
    with serve_in_thread(web) as server:
        done = crawling.websample(*words, "-s", "DOWNLOAD_DELAY=0", proxy=server.proxy)
    assert done.returncode == 0, done.stderr
    info = websample.list_runs("websample.db")[-1]
    with websample.open_run(info.name, "websample.db") as run:
        assert run.column("url") == [HOME, short]


def test_sources_of_ones_own(tmp_path):
    class Service:
        def respond(self, url):
            return Response(200, f'{{"sources": ["{FILM}"], "more": true}}'.encode())

    (own := tmp_path / "own.py").write_text(examples("sources.md", "python")[0])
    answer = open_backlinks(f"{own}:LinkService").backlinks(HOME, DirectHttp(Service()))
    assert asyncio.run(answer) == ([FILM], True)
    assert len(asyncio.run(open_frame(f"{own}:Catalogue").frame([], 0, None)).urls) == 5000
