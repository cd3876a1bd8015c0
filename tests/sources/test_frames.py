import asyncio
import gzip

import pytest

from tests.sources.webs import SITE, DirectHttp, Site, index, sitemap
from tests.support.crawling import crawl
from websample import open_run
from websample.errors import UserError
from websample.offline.server import serve_in_thread
from websample.sources import frames
from websample.sources import sitemap as sitemaps
from websample.sources.open import open_frame
from websample.sources.sitemap import Sitemap, parse_sitemap

A, B = PAGES = [f"{SITE}/p/a", f"{SITE}/p?b=1&c=2"]
CLEAN = sitemap(PAGES)


def frame_of(files, spec="auto", seed=f"{SITE}/"):
    http = DirectHttp(Site(files))
    return asyncio.run(open_frame(spec).frame([seed], 0, http)), http.asked


@pytest.mark.parametrize(
    "body",
    [
        CLEAN.encode(),
        gzip.compress(CLEAN.encode()),
        CLEAN.replace("UTF-8", "UTF-16").encode("utf-16"),
        f"\ufeff\n\n{CLEAN}<!-- cached -->junk".encode(),
        CLEAN.replace("&amp;", "&").replace("<loc>", "<loc>\n  ").encode(),
        f"<urlset><url><loc>{A}</loc></url><url><loc><![CDATA[{B}]]></loc></url></urlset>".encode(),
        CLEAN.replace(
            "</url>", "<image:image><image:loc>i</image:loc></image:image></url>"
        ).encode(),
        f"<s:urlset><s:url><s:loc>{A}</s:loc><s:loc>{B}</s:loc></s:url></s:urlset>".encode(),
        f"{A}\r\n\r\n {B} ".encode(),
        f"<rss><channel><link>x</link><item><link>{A}</link></item><item><link>{B}</link></item>"
        "</channel></rss>".encode(),
        f'<feed><entry><link href="{A}"/><link rel="edit" href="x"/></entry>'
        f'<entry><link rel="alternate" href="{B}"/></entry></feed>'.encode(),
    ],
    ids=range(11),
)
def test_every_form_of_sitemap(body):
    assert parse_sitemap(body) == Sitemap(PAGES)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"Not found",
        b"<!doctype html><p>\nhttp://site.test/",
        b'<!DOCTYPE urlset [<!ENTITY a "aaaa">]><urlset><url><loc>&a;</loc></url></urlset>',
    ],
)
def test_what_is_no_sitemap(body):
    assert parse_sitemap(body) is None


def test_a_damaged_or_oversized_sitemap_gives_its_start_and_says_so(monkeypatch):
    assert parse_sitemap(CLEAN[:-25].encode()) == Sitemap([A], cut_off=True)
    monkeypatch.setattr(sitemaps, "MAX_BYTES", 30)
    assert parse_sitemap(gzip.compress(f"{A}\n".encode() * 9)) == Sitemap([A], cut_off=True)


def test_indexes_are_followed_once_and_a_missing_part_is_marked():
    files = {
        "/robots.txt": f"Sitemap: {SITE}/all.xml",
        "/all.xml": index([f"{SITE}/all.xml", "/more.xml", f"{SITE}/a.txt"]),
        "/more.xml": index([f"{SITE}/all.xml", f"{SITE}/b.xml.gz"]),
        "/a.txt": f"{A}#top\n{B}",
        "/b.xml.gz": gzip.compress(sitemap([B, "mailto:x"]).encode()),
    }
    frame, asked = frame_of(files)
    assert (set(frame.urls), len(frame.urls), frame.cut_off, len(asked)) == ({A, B}, 2, False, 4)
    del files["/b.xml.gz"]
    assert frame_of(files)[0].cut_off


@pytest.mark.parametrize("path", ["/sitemap.xml", "/sitemap_index.xml", "/docs/sitemap.xml"])
@pytest.mark.parametrize("robots", ["", "Sitemap: http://site.test/moved.xml"])
def test_the_usual_places_are_tried(path, robots):
    frame, _ = frame_of({path: CLEAN, "/robots.txt": robots}, seed=f"{SITE}/docs/start")
    assert frame.urls == PAGES


def test_a_site_without_a_sitemap_has_an_empty_frame_unless_one_was_named():
    frame, asked = frame_of({})
    assert (frame.urls, frame.cut_off, len(asked)) == ([], False, 2)
    assert frame_of({"/map": CLEAN}, f"{SITE}/map")[0].urls == PAGES
    with pytest.raises(UserError, match="gave no sitemap"):
        frame_of({}, f"{SITE}/map")


def test_limits_cut_a_frame_off_evenly(monkeypatch):
    parts = {f"/{n:03}": sitemap(f"{SITE}/p/{n:03}/{i}" for i in range(20)) for n in range(300)}
    monkeypatch.setattr(frames, "MAX_REQUESTS", 101)
    monkeypatch.setattr(frames, "MAX_URLS", 500)
    frame, asked = frame_of({"/sitemap.xml": index(parts), **parts})
    assert (len(asked), len(frame.urls), frame.cut_off) == (101, 500, True)
    assert 0.35 < sum(url < f"{SITE}/p/150" for url in frame.urls) / 500 < 0.65


@pytest.mark.parametrize("content", [CLEAN, f"Pages\n{A}\n{B}\n"], ids=["xml", "list"])
def test_a_file(tmp_path, content):
    (tmp_path / "frame").write_text(content)
    frame, asked = frame_of({}, str(tmp_path / "frame"))
    assert frame.urls == PAGES and not asked


@pytest.mark.parametrize(
    ("content", "cause"),
    [(index(PAGES), "is an index"), (CLEAN[:-20], "not well-formed")],
    ids="ab",
)
def test_a_file_that_is_not_the_whole_list_is_refused(tmp_path, content, cause):
    (tmp_path / "frame").write_text(content)
    with pytest.raises(UserError, match=cause):
        open_frame(str(tmp_path / "frame"))


def test_a_crawl_finds_unlinked_pages_and_counts_sitemaps_apart(tmp_path):
    pages = [f"{SITE}/p/{n}" for n in range(30)]
    files = {"/robots.txt": f"Sitemap: {SITE}/all.xml", "/all.xml": index(["/1.xml.gz", "/2.txt"])}
    files |= {"/1.xml.gz": gzip.compress(sitemap(pages[:20]).encode()), "/2.txt": "\n".join(pages)}
    with serve_in_thread(site := Site(files)) as server:
        store = tmp_path / "store.db"
        done = crawl("sampling_walk", store, server.proxy, seeds=site.seeds, scope="site", run="r")
    assert done.returncode == 0, done.stderr
    with open_run("r", store) as run:
        assert set(run.column("url")) == {*pages, *site.seeds}
        assert run.info.progress["spent"] == 31
        assert run.info.progress["other_requests"]["frame"] == 3
