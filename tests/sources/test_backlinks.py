import asyncio
import json
from collections import defaultdict
from random import Random

import pytest

from tests.store.runs import FILM, GONE, HOME, MOVED, link, response, store_site, write_warc
from websample.errors import UserError
from websample.sources import index, local
from websample.sources.open import open_backlinks, open_frame
from websample.store.open import open_store

OWN = """
import websample

class Links(websample.BacklinkSource):
    async def backlinks(self, url, http):
        return ["HTTP://Site.Test/film#x", "http://site.test/film", "mailto:x", url], False

class Endless(websample.BacklinkSource):
    async def backlinks(self, url, http):
        return (f"{url}{n}" for n in range(10**12)), False

class Bare(websample.BacklinkSource):
    async def backlinks(self, url, http):
        return [url, url]

class Blocking(websample.BacklinkSource):
    def backlinks(self, url, http): ...

class Pages(websample.FrameSource):
    async def frame(self, sites, draws, http):
        return websample.Frame([sites[0] + "#top"] * draws, drawn=True)
"""


def ask(spec, *urls, store=None):
    async def each():
        return [await source.backlinks(url, None) for url in urls]

    source = open_backlinks(str(spec), store)
    answers = asyncio.run(each())
    source.close()
    return answers


def described(url, status="200", headers=None, **html):
    metadata = {"Response-Message": {"Status": status}, "Headers": headers or {}}
    envelope = {
        "WARC-Header-Metadata": {"WARC-Type": "response", "WARC-Target-URI": url},
        "Payload-Metadata": {"HTTP-Response-Metadata": metadata | {"HTML-Metadata": html}},
    }
    return url, "metadata", "application/json", json.dumps({"Envelope": envelope}).encode()


def test_the_index_equals_the_reversed_list_when_built_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "LINKS_IN_MEMORY", 50)
    random, urls, expected = Random(0), [f"{HOME}{n}" for n in range(60)], defaultdict(set)
    for name in ("a.tsv", "b.tsv"):
        edges = [random.choices(urls, k=2) for _ in range(300)]
        (tmp_path / name).write_text("".join(f"{source}\t{target}\n" for source, target in edges))
        for source, target in edges:
            expected[target] |= {source} - {target}
    for spec in (tmp_path / "*.tsv", f"{tmp_path}/a.tsv, {tmp_path}/b.tsv"):
        assert ask(spec, *urls, HOME) == [(sorted(expected[url]), False) for url in [*urls, HOME]]


def test_a_large_file_is_indexed_once_until_it_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("WEBSAMPLE_CACHE", str(cache := tmp_path / "cache"))
    monkeypatch.setattr(local, "KEEP_FROM_BYTES", 0)
    (path := tmp_path / "links.csv").write_text(f"{HOME},{FILM}\n")
    assert ask(path, FILM) == [([HOME], False)]
    with monkeypatch.context() as patch:
        patch.delattr(local, "read_edges")
        assert ask(path, FILM) == [([HOME], False)]
    path.write_text(f"{HOME},{FILM}\n{HOME},nowhere\n")
    with pytest.raises(UserError, match="line 2"):
        ask(path)
    path.write_text(f"{GONE},{FILM}\n")
    assert ask(path, FILM) == [([GONE], False)]
    assert sorted(file.suffix for file in cache.iterdir()) == [".db", ".lock"]


def test_a_long_list_is_sampled_and_marked(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "MAX_BACKLINKS", 100)
    (path := tmp_path / "links.csv").write_text(
        "".join(f"{HOME}{n:03},{FILM}\n" for n in range(999))
    )
    (urls, cut_off), again = ask(path, FILM, FILM)
    assert cut_off and len(urls) == 100 and again == (urls, True)
    assert 35 < sum(url < f"{HOME}500" for url in urls) < 65


@pytest.mark.parametrize("keep_from", [0, 100])
def test_an_earlier_run(store_location, monkeypatch, keep_from):
    monkeypatch.setattr(local, "KEEP_FROM_PAGES", keep_from)
    with open_store(store_location, create=True) as store:
        store_site(store)
    assert ask("run:one", FILM, GONE, store=store_location) == [([HOME], False), ([], False)]


def test_a_warc_and_its_wat_agree(tmp_path):
    query, loop = f"{HOME}sub/q?a=1&b=2", f"{HOME}loop"
    page = f"<base href=/sub/>{link(MOVED)}{link('q?a=1&amp;b=2')}<a rel=nofollow href=/gone>x</a>"
    warc = [response(HOME, page), response(GONE, link(FILM), 404)]
    warc += [response(MOVED, status=301, location="/film")]
    warc += [
        response(loop, status=301, location="/loop2"),
        response(f"{loop}2", "", 301, location=loop),
    ]
    links = [{"path": "A@/href", "url": href} for href in (MOVED, "q?a=1&amp;b=2")]
    links += [
        {"path": "A@/href", "url": GONE, "rel": "nofollow"},
        {"path": "IMG@/src", "url": GONE},
    ]
    wat = [
        (HOME, "metadata", "application/json", b'{"Envelope": {"Payload-Metadata": {}}}'),
        described(HOME, Head={"Base": "/sub/"}, Links=links),
        described(GONE, "404", Links=links),
        described(MOVED, "301", {"location": "/film"}),
    ]
    (tmp_path / "folder").mkdir()
    write_warc(tmp_path / "folder/a.warc.wat.gz", wat)
    for spec in (write_warc(tmp_path / "a.warc.gz", warc), tmp_path / "folder"):
        assert [urls for urls, _ in ask(spec, FILM, query, GONE, loop)] == [[HOME], [HOME], [], []]


def test_a_users_classes_are_tidied_bounded_and_checked(tmp_path):
    (own := tmp_path / "own.py").write_text(OWN)
    assert ask(f"{own}:Links", HOME) == [([FILM], False)]
    [(urls, cut_off)] = ask(f"{own}:Endless", HOME)
    assert len(urls) == 10_000 and cut_off
    assert asyncio.run(open_frame(f"{own}:Pages").frame([HOME], 2, None)).urls == [HOME, HOME]
    for name, cause in {
        "Bare": "must return",
        "Blocking": "async def",
        "Pages": "subclass",
    }.items():
        with pytest.raises(UserError, match=cause):
            ask(f"{own}:{name}", HOME)


@pytest.mark.parametrize("spec", ["absent.csv", "", "google", "https://me:hunter2@site.test/links"])
def test_a_mistaken_source_lists_the_forms(spec):
    with pytest.raises(UserError, match=r"names no file.*run:NAME") as refusal:
        open_backlinks(spec)
    assert "hunter2" not in str(refusal.value)
