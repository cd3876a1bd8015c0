import pytest

from websample.analyses.memory import MemoryRun
from websample.analyses.outcomes import WORDS, outcomes
from websample.pages.outcome import Outcome
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Gate, Limits, Reply

SITE = "http://site.test/"
PAGES = {
    "home": (Outcome.FETCHED, ["a", "b", "locked", "file.pdf", "outside"]),
    "a": (Outcome.FETCHED, ["gone", "moved"]),
    "b": (Outcome.FETCHED, ["moved"]),
    "moved": (Outcome.REDIRECTED, ["gone"]),
    "gone": (Outcome.DEAD, []),
    "locked": (Outcome.REFUSED, []),
    "file.pdf": (Outcome.NOT_HTML, []),
}


class KeepsInside(Gate):
    def bar(self, web, url):
        return Outcome.OUT_OF_SCOPE if url.endswith("outside") else None


def reply(url):
    outcome, links = PAGES[url.removeprefix(SITE)]
    return Reply(url, outcome, [SITE + link for link in links])


def fields(url):
    return {"unclassified": "empty"} if url == SITE + "b" else {"topic": "Arts"}


def outcomes_from(seed):
    crawl = crawl_in_memory(BfsLevels(), reply, [SITE + seed], Limits(99), gate=KeepsInside())
    return outcomes(MemoryRun(crawl, ["Arts"], fields, spider="bfs_levels"))


@pytest.fixture(scope="module")
def result():
    return outcomes_from("home")


def test_every_outcome_has_words():
    assert set(WORDS) == set(Outcome)


def test_every_url_is_counted_once(result):
    assert (result.asked, result.fetched, result.non_response) == (7, 3, 1)
    assert result.summary() == (
        "7 URLs tried: fetched 3, redirected 1, not HTML 1, dead 1, refused 1."
        " Seen but not followed: out of scope 1. 1 page got no topic."
    )


def test_a_broken_link_names_its_pages_through_redirects_without_counting_twice(result):
    assert [(row.url, row.linking_pages, row.linked_from) for row in result.failures] == [
        (SITE + "gone", 2, SITE + "a"),
        (SITE + "locked", 1, SITE + "home"),
    ]


def test_unclassified_pages_have_a_reason_and_an_example(result):
    [row] = result.unclassified
    assert (row.reason, row.pages, row.example) == ("empty", 1, SITE + "b")


def test_a_dead_seed_has_no_linking_page():
    [failure] = outcomes_from("gone").failures
    assert (failure.linking_pages, failure.linked_from) == (0, None)
