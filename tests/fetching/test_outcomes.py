"""One crawl of a site that does everything wrong, under a cap on memory."""

import gzip
import itertools
import resource
import sys
import time
from collections import Counter

import pytest

from tests.support.crawling import crawl_words, websample
from tests.support.site import Answer, Site, page, redirect, stored_info, stored_pages

LONG = "A long article on the history of errors. " * 60
SORRY = "Oops, we could not find {} anywhere on our site."


def drip():
    for _ in range(200):
        time.sleep(0.1)
        yield b" "


def routes(elsewhere):
    bomb = gzip.compress(bytes(2**20)) * 1000
    return {
        "/ok": ("fetched", page("/", "http://[bad", "mailto:a@b.test", "file:///etc/passwd")),
        "/no-links": ("fetched", page()),
        "/gzip": ("fetched", Answer(gzip.compress(b"<p>hi"), headers={"Content-Encoding": "gzip"})),
        "/article": ("fetched", page(title="404 Not Found", text=LONG)),
        "/noindex": ("fetched", page(head="<meta name=ROBOTS content=NOINDEX>")),
        "/nofollow": ("fetched", page("/hidden", head="<meta name=robots content=nofollow>")),
        "/flaky": ("fetched", [Answer(status=500), page()]),
        "/to-ok": ("redirected", redirect("/ok#part")),
        "/to-private": ("redirected", redirect("/private/other")),
        "/to-neighbour": ("redirected", redirect(f"{elsewhere}/by-redirect")),
        "/loop-a": ("redirected", redirect("/loop-b")),
        "/loop-b": ("redirected", redirect("/loop-a")),
        "/refresh": ("redirected", page(head='<meta http-equiv=Refresh content="0; URL=/ok">')),
        "/index.html": ("redirected", page(title="Home")),
        "/bad-location": ("dead", redirect("http://[bad")),
        "/to-file": ("dead", redirect("file:///etc/passwd")),
        "/gone": ("dead", Answer(status=410)),
        "/soft": ("dead", page(title="Page not found | Shop")),
        "/lost/one": ("dead", None),
        "/lost/two": ("dead", None),
        "/paper.pdf": (
            "not_html",
            Answer(itertools.repeat(bytes(9999), 10**6), headers={"Content-Type": "x/pdf"}),
        ),
        "/login": ("refused", Answer(status=401)),
        "/challenge": ("refused", page(title="Just a moment...")),
        "/broken": ("server_error", Answer(status=500)),
        "/cut-short": ("server_error", Answer("<p>", headers={"Content-Length": 99})),
        "/drip": ("timed_out", Answer(drip())),
        "/endless": ("too_large", Answer(itertools.repeat(bytes(2**16), 10**5))),
        "/bomb": ("too_large", Answer(bomb, headers={"Content-Encoding": "gzip"})),
        "/deep": ("too_large", "<div>" * 200_000),
        "/attributes": ("too_large", "<p " + " ".join(f"a{n}=1" for n in range(200_000)) + ">"),
        "/many-links": ("too_large", page(*(f"/{n}" for n in range(50_001)))),
        "/private/page": ("blocked_by_robots", page()),
    }


def cap_memory():
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (900 * 2**20,) * 2)


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    store = tmp_path_factory.mktemp("outcomes") / "store.db"
    with Site(host="127.0.0.2") as neighbour:
        expected = routes(neighbour.url)
        answers = {path: answer for path, (_, answer) in expected.items()}
        answers["/"] = page(*expected, f"{neighbour.url}/by-link", "/x" * 2000, title="Home")
        answers["/robots.txt"] = "\ufeffUser-agent: *\nDisallow: /private/\n"
        with Site(answers, lambda path: page(text=SORRY.format(path))) as site:
            settings = {"DOWNLOAD_TIMEOUT": 8}
            words = crawl_words("bfs_levels", store, settings, seeds=site.url, run="all")
            done = websample(*words, preexec_fn=cap_memory)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return site, neighbour, expected, store


def test_every_url_gets_its_named_outcome(crawled):
    site, _, expected, store = crawled
    pages = stored_pages(store)
    found = {path: pages[site.url + path]["outcome"] for path in expected}
    assert found == {path: outcome for path, (outcome, _) in expected.items()}
    counts = Counter(page["outcome"] for page in pages.values())
    assert stored_info(store, "all").progress["outcomes"] == counts


def test_only_retries_repeat_a_request(crawled):
    site, *_ = crawled
    repeated = {path: times for path, times in Counter(site.paths).items() if times > 1}
    assert repeated == {"/flaky": 2, "/broken": 3, "/cut-short": 3}


def test_robots_rules_nofollow_and_long_urls_keep_requests_away(crawled):
    site, *_ = crawled
    assert not [path for path in site.paths if path.startswith(("/private", "/hidden", "/x/x"))]


def test_links_and_redirects_to_another_private_host_are_refused(crawled):
    _, neighbour, _, store = crawled
    pages = stored_pages(store)
    assert neighbour.log == []
    for path in ("/by-link", "/by-redirect"):
        assert pages[neighbour.url + path]["outcome"] == "guarded_address"


def test_a_noindex_page_is_counted_but_not_kept(crawled):
    from websample.store.open import open_store

    site, _, _, store = crawled
    with open_store(store) as opened:
        kept = {page.fields["url"] for page in opened.pages("all", html=True) if page.html}
    assert site.url + "/ok" in kept
    assert site.url + "/noindex" not in kept


def test_a_tangled_answer_to_the_soft_404_probe_is_not_parsed(tmp_path):
    answers = {"/": page("/sorry"), "/sorry": page(text=SORRY.format("it")), "/robots.txt": ""}
    with Site(answers, lambda path: "<div>" * 3_000_000) as site:  # hours of parsing
        words = crawl_words("bfs_levels", tmp_path / "s.db", seeds=site.url, run="all")
        assert websample(*words).returncode == 0
    assert any("no-such-page" in path for path in site.paths)
    assert stored_pages(tmp_path / "s.db")[f"{site.url}/sorry"]["outcome"] == "fetched"
