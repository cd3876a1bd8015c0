"""What a Scrapy user expects to keep working: pipelines and feeds."""

import csv
import json

from scrapy.exceptions import DropItem

from tests.support.crawling import crawl, crawl_words, websample
from tests.support.servers import PROJECT
from tests.support.site import Answer, Site, page, stored_pages
from websample import settings
from websample.offline.server import serve_in_thread
from websample.offline.synthetic import SyntheticWeb


class Fussy:
    def process_item(self, item):
        if item["url"].endswith("/dropped"):
            raise DropItem("unwanted")
        if item["url"].endswith("/broken"):
            raise ValueError("a fault in the user's code")
        item["shout"] = (item["title"] or "").upper()
        return item


def test_the_walk_goes_on_past_pages_that_a_users_pipeline_drops(tmp_path):
    routes = {"/": page("/dropped", title="=cmd()"), "/dropped": page("/broken")}
    routes |= {"/broken": page("/last"), "/last": page(title="end")}
    pipelines = json.dumps(settings.ITEM_PIPELINES | {f"{__name__}.Fussy": 300})
    store, feed = tmp_path / "s.db", tmp_path / "pages.csv"
    with Site(routes) as site:
        words = crawl_words("bfs_levels", store, {"ITEM_PIPELINES": pipelines}, seeds=site.url)
        done = websample(*words, "-o", feed, "-o", "-:jsonl", cwd=PROJECT)
    assert site.paths == list(routes)
    assert stored_pages(store)[site.url + "/last"]["shout"] == "END"
    assert [json.loads(line)["level"] for line in done.stdout.splitlines()] == [0, 3]
    with feed.open() as file:
        assert [row["title"] for row in csv.DictReader(file)] == ["'=cmd()", "end"]


def test_a_run_says_at_once_that_it_is_being_refused(tmp_path):
    with Site({"/": page(*map(str, range(12)))}, lambda path: Answer(status=403)) as site:
        done = crawl("bfs_levels", tmp_path / "s.db", seeds=site.url)
    assert "Most of the first pages were refused" in done.stderr


def test_a_bare_host_without_https_is_surveyed_over_http(tmp_path):
    web = SyntheticWeb(60, shape="site")
    with serve_in_thread(web) as server:
        words = "survey", web.hosts[0], "--delay", 0, "--run", "mine"
        done = websample(*words, proxy=server.proxy, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith(f"Report: {tmp_path / 'mine.html'}\n")
    assert stored_pages(tmp_path / "websample.db")[web.seeds[0]]["outcome"] == "fetched"
    assert "exact count" in (tmp_path / "mine.html").read_text()
