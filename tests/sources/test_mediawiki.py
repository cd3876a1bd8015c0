import asyncio

import pytest

from tests.sources.webs import WIKI, DirectHttp, Site, Wiki
from tests.support.crawling import crawl
from websample import open_run
from websample.errors import UserError
from websample.offline.server import serve_in_thread
from websample.sources.open import open_backlinks, open_frame

SPEC = f"mediawiki:{WIKI}"
ODD = ["C++ & you?", "Åland (100%)", "AC/DC", "Moore's law"]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WEBSAMPLE_CACHE", str(tmp_path))


def backlinks(wiki, *urls):
    async def ask():
        return await asyncio.gather(*(source.backlinks(url, http) for url in urls))

    source, http = open_backlinks(SPEC), DirectHttp(wiki)
    answers = asyncio.run(ask())
    source.close()
    return answers, http.asked


@pytest.mark.parametrize("article_path", ["/wiki/$1", "/index.php?title=$1"])
def test_backlinks_are_spelled_as_the_wikis_own_links_and_follow_redirects(article_path):
    links = {
        "List": ODD,
        ODD[0]: [ODD[0]],
        ODD[1]: [ODD[0]],
        ODD[2]: ["Old"],
        ODD[3]: ["Old", ODD[0]],
    }
    wiki = Wiki(links, {"Old": ODD[0]}, article_path, lagged=2)
    urls = wiki.document(wiki.url("List")).links
    history = f"{WIKI}/index.php?title=List&action=history"
    answers, _ = backlinks(wiki, urls[0], urls[1], history, "http://other.test/wiki/List")
    assert sorted(answers[0][0]) == sorted([wiki.url("List"), *urls[1:]]) and not answers[0][1]
    assert answers[1:] == [([wiki.url("List")], False), ([], False), ([], False)]


def test_long_lists_are_continued_then_cut_off_and_cached():
    wiki = Wiki({f"P{n}": ["Hub", "Few"] if n < 300 else ["Hub"] for n in range(900)})
    answers, asked = backlinks(wiki, wiki.url("Few"), wiki.url("Hub"))
    assert [(len(urls), cut_off) for urls, cut_off in answers] == [(300, False), (500, True)]
    again, asked_again = backlinks(wiki, wiki.url("Few"), wiki.url("Hub"))
    assert again == answers and (len(asked), len(asked_again)) == (5, 1)


def test_a_failure_is_marked_and_not_cached():
    async def ask():
        await source.backlinks(wiki.url("A"), http)
        wiki.lagged = 4
        return [await source.backlinks(wiki.url("B"), http) for _ in range(2)]

    wiki, source = Wiki({"A": ["B"]}), open_backlinks(SPEC)
    http = DirectHttp(wiki)
    assert asyncio.run(ask()) == [([], True), ([wiki.url("A")], False)]


def test_a_site_that_is_no_wiki_is_refused():
    with pytest.raises(UserError, match="Special:Version"):
        backlinks(Site({}), f"{WIKI}/wiki/A")
    with pytest.raises(UserError, match="name the wiki"):
        open_frame("mediawiki")


def test_a_small_wiki_is_listed_whole():
    wiki = Wiki({f"P{n}": [] for n in range(1200)})
    frame = asyncio.run(open_frame(SPEC).frame([], 10, DirectHttp(wiki)))
    assert set(frame.urls) == set(map(wiki.url, wiki.links)) and not (frame.drawn or frame.cut_off)


def test_a_large_wiki_gives_draws_that_repeat_as_independent_ones_do():
    async def draw():
        return [await source.frame([], 1000, http) for _ in range(4)]

    size, source = 12_000, open_frame(SPEC)
    http = DirectHttp(Wiki({f"P{n}": [] for n in range(size)}))
    found = asyncio.run(draw())
    urls = [url for frame in found for url in frame.urls]
    assert len(urls) == 4000 and all(frame.drawn for frame in found) and len(http.asked) <= 9
    assert len(set(urls)) == pytest.approx(size * (1 - (1 - 1 / size) ** 4000), abs=80)


@pytest.mark.parametrize("argument", ["backlinks", "frame"])
def test_a_crawl_reaches_orphans_through_an_api_that_robots_txt_closes(tmp_path, argument):
    wiki = Wiki({"Hub": [], **{f"Orphan {n}": ["Hub"] for n in range(12)}}, lagged=1)
    with serve_in_thread(wiki) as server:
        arguments = {"seeds": wiki.seeds, "scope": "site", "run": "r", argument: SPEC}
        done = crawl("sampling_walk", tmp_path / "store.db", server.proxy, **arguments)
    assert done.returncode == 0, done.stderr
    with open_run("r", tmp_path / "store.db") as run:
        assert sorted(run.column("title")) == sorted(wiki.links)
        api_requests = sum("api.php" in hit.url for hit in server.log)
        assert run.info.progress["other_requests"][argument] == api_requests
