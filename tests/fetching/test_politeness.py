import time
from email.utils import formatdate

import pytest

from tests.support.crawling import crawl
from tests.support.site import Answer, Site, page, stored_info, stored_pages
from websample.fetching.throttle import retry_after

SLACK = 0.15  # the server notes a request a little after it was sent


def star(leaves, **more):
    paths = [f"/{n}" for n in range(leaves)]
    return {"/": page(*paths), **dict.fromkeys(paths, page()), **more}


def test_each_host_keeps_its_own_pace_by_default(tmp_path):
    robots = "User-agent: websample\nCrawl-delay: 2\nDisallow: /no\n\nUser-agent: *\nDisallow: /"
    throttled = [Answer(status=429, headers={"Retry-After": "3"}), page()]
    with (
        Site(star(3)) as plain,
        Site(star(1, **{"/robots.txt": robots})) as delayed,
        Site(star(2, **{"/0": throttled})) as busy,
        Site(star(1, **{"/robots.txt": Answer(status=500)})) as broken,
    ):
        seeds = [site.url for site in (plain, delayed, busy, broken)]
        settings = {"DOWNLOAD_DELAY": None, "WEBSAMPLE_CONTACT": "me@example.org"}
        done = crawl("bfs_levels", tmp_path / "s.db", settings=settings, seeds=seeds)
    assert "It should take" in done.stderr
    assert len(plain.gaps) == 4
    assert min(plain.gaps) > 1 - SLACK
    assert delayed.paths == ["/", "/0"]
    assert min(delayed.gaps) > 2 - SLACK
    assert busy.gaps[busy.paths.index("/0") + 1] > 3 - SLACK
    assert broken.paths == []
    pages = stored_pages(tmp_path / "s.db")
    assert pages[busy.url + "/0"]["outcome"] == "fetched"
    assert pages[broken.url + "/"]["outcome"] == "blocked_by_robots"
    assert plain.log[0].headers["User-Agent"].startswith("websample/")
    assert plain.log[0].headers["User-Agent"].endswith("(+me@example.org)")


def test_a_slow_host_does_not_stall_the_others(tmp_path):
    slow_routes = star(40) | {f"/{n}": Answer(page(), wait=1) for n in range(40)}
    with Site(slow_routes) as slow, Site(star(50)) as quick:
        crawl("bfs_levels", tmp_path / "s.db", seeds=[slow.url, quick.url])
    assert (len(quick.paths), len(slow.paths)) == (51, 41)
    assert quick.log[-1].time < slow.log[20].time


def test_a_long_retry_after_stops_a_run_of_one_site_and_loses_nothing(tmp_path):
    closed = [Answer(status=503, headers={"Retry-After": "7200"}), page()]
    store = tmp_path / "s.db"
    with Site(star(5, **{"/0": closed})) as site:
        settings = {"CONCURRENT_REQUESTS": 1}
        stopped = crawl("bfs_levels", store, settings=settings, seeds=site.url, run="r")
        assert stopped.returncode == 1
        assert "left alone for 120 minutes" in stopped.stderr
        assert site.paths[-1] == "/0"
        assert stored_info(store, "r").end_reason.startswith("interrupted")
        assert crawl("bfs_levels", store, seeds=site.url, run="r").returncode == 0
    assert [page["outcome"] for page in stored_pages(store).values()] == ["fetched"] * 6


@pytest.mark.parametrize(
    ("header", "seconds"), [("7", 7), ("", None), ("soon", None), ("-1", None)]
)
def test_retry_after_in_seconds(header, seconds):
    assert retry_after(header) == seconds


def test_retry_after_as_a_date():
    assert retry_after(formatdate(time.time() + 600, usegmt=True)) == pytest.approx(600, abs=30)
