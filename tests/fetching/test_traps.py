"""Traps beside 60 real pages, crawled in memory through the real gate and page reading."""

import itertools
from datetime import date, timedelta
from urllib.parse import parse_qsl, urlencode

import pytest

from tests.support.site import page
from websample.fetching.gate import WebGate
from websample.offline.web import NOT_FOUND, OfflineWeb, Response
from websample.pages.outcome import Outcome
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits

ROOT = "http://site.test"
REAL = [f"/item?id={n}" for n in range(40)] + [f"/list?cat=3&page={n}" for n in range(20)]


class Web(OfflineWeb):
    def __init__(self, entrance, links_of):
        self.entrance, self.links_of, self.requested = entrance, links_of, []

    def respond(self, url):
        path = url.removeprefix(ROOT)
        self.requested.append(path)
        links = [*REAL, self.entrance] if path == "/" else ["/"] if path in REAL else None
        links = links or self.links_of(path)
        return NOT_FOUND if links is None else Response(200, page(*links).encode())


def crawl(entrance, links_of, rules="standard"):
    web = Web(entrance, links_of)
    done = crawl_in_memory(
        BfsLevels(), web.reply, [f"{ROOT}/"], Limits(1500), gate=WebGate("site", rules)
    )
    fetched = [o for o in done.planner.web.outcomes.values() if o is Outcome.FETCHED]
    return web.requested, len(fetched)


def months(path):
    query = dict(parse_qsl(path.partition("?")[2]))
    at = 12 * int(query["year"]) + int(query["month"])
    return [f"/events?year={n // 12}&month={n % 12}" for n in (at - 1, at + 1)]


def days_and_months(path):
    if path.startswith("/day/"):
        day = date.fromisoformat(path[5:])
        return [f"/day/{day + timedelta(n)}" for n in (-1, 1)] + [f"/month/{day:%Y-%m}"]
    first = date.fromisoformat(f"{path[7:]}-01")
    beside = [f"/month/{first + timedelta(n):%Y-%m}" for n in (-1, 31)]
    return beside + [f"/day/{first + timedelta(n)}" for n in range(28)]


def facets(path):
    chosen = dict(parse_qsl(path.partition("?")[2]))
    choices = itertools.product(["colour", "size", "brand", "sort", "price"], range(4))
    return ["/shop?" + urlencode(chosen | {name: value}) for name, value in choices]


_tokens = (f"a1{n:030x}" for n in itertools.count())


def sessions(path):
    token, here = next(_tokens), int(path[7:].partition("?")[0])
    return [f"/forum/{n}?visitor={token}" for n in (0, 1, 2, 3, min(here + 1, 29))]


@pytest.mark.parametrize(
    ("entrance", "links_of", "most"),
    [
        ("/events?year=2024&month=5", months, 12),
        ("/month/2024-05", days_and_months, 50),
        ("/shop", facets, 21),
        ("/docs/", lambda path: ["more/", "images/"], 20),
        ("/forum/0", sessions, 50),
    ],
)
def test_a_trap_takes_little_of_the_budget(entrance, links_of, most):
    requested, _ = crawl(entrance, links_of)
    assert set(REAL) <= set(requested)
    assert len(requested) - len(REAL) - 1 <= most
    assert len(crawl(entrance, links_of, rules="none")[0]) - len(REAL) - 1 > most


def test_session_ids_do_not_multiply_pages():
    _, fetched = crawl("/forum/0", sessions)
    assert fetched == 1 + len(REAL) + 1 + 30


def test_a_dated_archive_that_leads_to_articles_is_no_trap():
    def archive(path):
        if path.count("/") > 2:
            return []
        at = 12 * int(path[1:5]) + int(path[6:]) - 1
        earlier = [f"/{(at - 1) // 12}/{(at - 1) % 12 + 1:02}"] if at > 12 * 2015 else []
        return [*earlier, f"{path}/story-{at}"]

    requested, _ = crawl("/2019/12", archive)
    assert sum("story" in path for path in requested) == 60


def test_the_papers_rules_refuse_queries():
    assert crawl("/cgi-bin/run", lambda path: [], rules="paper")[0] == ["/"]
