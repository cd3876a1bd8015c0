"""What both stores promise."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from tests.store.runs import CARD, FILM, HOME, page, run_info, store_site
from websample.errors import UserError
from websample.pages.outcome import Outcome
from websample.store.base import StoredPage
from websample.store.open import open_store


def fields_by_url(store, run="one", **options):
    return {found.fields["url"]: found.fields for found in store.pages(run, **options)}


def test_runs_are_created_once_changed_and_listed_oldest_first(store):
    newer = run_info("newer", started="2021-01-01T00:00:00+00:00", model=None)
    assert store.create_run(newer) and store.create_run(run_info())
    assert not store.create_run(run_info(spider="other"))
    assert store.runs() == [run_info(), newer]
    assert store.run_info("absent") is None

    changes = {"end_reason": "done", "progress": {"spent": 3}, "model": replace(CARD, name="new")}
    store.update_run("one", **changes)
    assert store.runs() == [run_info(**changes), newer]
    store.update_run("one", end_reason=None)
    assert store.run_info("one").end_reason is None
    with pytest.raises(ValueError, match="colour"):
        store.update_run("one", colour="red")


def test_pages_come_back_with_only_the_parts_asked_for(store):
    store_site(store)
    [whole] = store.pages("one", probabilities=True, html=True, urls=[HOME, HOME, "http://no/"])
    assert whole.fields["links"][0].endswith("/moved") and whole.fields["level"] == 0
    assert whole.probabilities.tolist() == [0, 0, 1] and whole.probabilities.dtype == np.float32
    assert "café" in whole.html.decode()

    [part] = store.pages("one", fields=["title", "absent"], urls=[HOME])
    assert (part.fields, part.probabilities, part.html) == (
        {"url": HOME, "title": "Home"},
        None,
        None,
    )
    assert fields_by_url(store, fields=["links"])[FILM] == {"url": FILM}
    assert len(fields_by_url(store, fields=[])) == 5
    assert not fields_by_url(store, urls=[]) and not fields_by_url(store, "absent")


def test_a_page_is_replaced_whole_and_within_its_own_run(store):
    store_site(store)
    store_site(store, "two")
    store.put_pages("one", [])
    store.put_pages("one", [page(HOME, title="First"), page("http://new/"), page(HOME, "dead")])
    [home] = store.pages("one", probabilities=True, html=True, urls=[HOME])
    assert home == page(HOME, "dead")
    assert len(list(store.pages("one"))) == 6
    assert fields_by_url(store, "two")[HOME]["title"] == "Home"


def test_any_name_and_any_text_stay_as_they_are(store):
    name, url = "'; DROP TABLE runs; -- $where é", 'http://site.test/?q={"$ne":1}\''
    odd = {"_id": 1, "run": "x", "probabilities": [1], "html": "h", "a.b": 2, "$set": 3, "": 4}
    odd |= {"own:72": 5, "title": "\0 😀 \\", "nested": {"$gt": [{"a.b": None}]}}
    store.create_run(run_info(name))
    given = {"url": url, "outcome": Outcome.DEAD, **odd, "converted": (np.float32(0.5),)}
    store.put_pages(name, [StoredPage(given)])
    expected = {"url": url, "outcome": "dead", **odd, "converted": [0.5]}
    assert fields_by_url(store, name, urls=[url], html=True) == {url: expected}
    assert fields_by_url(store, name, fields=list(odd)) == {url: {"url": url, **odd}}


def test_pages_may_be_rewritten_while_they_are_read(store):
    store.create_run(run_info())
    store.put_pages("one", [page(f"{HOME}{n}", html=b"x", visits=0) for n in range(650)])
    for count, found in enumerate(store.pages("one", html=True)):
        if count % 50 == 0:
            store.put_pages("one", [page(found.fields["url"], visits=1, title="longer" * 99)])
    assert count == 649
    assert sum(fields["visits"] for fields in fields_by_url(store).values()) == 13


def test_the_log_takes_a_repeat_but_not_a_rival(store):
    store.create_run(run_info())
    for first in range(0, 140, 2):
        assert store.append_log("one", first, b"%d" % first)
    assert store.append_log("one", 4, b"4")
    assert not store.append_log("one", 4, b"rival")
    assert list(store.log("one")) == [b"%d" % first for first in range(0, 140, 2)]
    assert list(store.numbered_log("one", 136)) == [(136, b"136"), (138, b"138")]


def test_values_over_sixteen_megabytes(store):
    large = random.Random(0).randbytes(17 * 2**20)
    long_urls = [f"{HOME}{n:02000}" for n in range(8500)]
    store.create_run(info := run_info(arguments={"seeds": long_urls}))
    assert store.run_info("one") == info

    assert store.blob("one", "snapshot") is None
    for value in (large, b"small", b""):
        store.put_blob("one", "snapshot", value)
        assert store.blob("one", "snapshot") == value
    assert store.append_log("one", 0, large) and store.append_log("one", 0, large)
    assert list(store.log("one")) == [large]
    store.put_pages("one", [huge := page(HOME, html=large, links=long_urls)])
    assert list(store.pages("one", html=True)) == [huge]


def test_a_deleted_run_leaves_nothing_to_a_new_one_of_its_name(store):
    store_site(store, "two")
    store_site(store)
    store.put_blob("one", "record", b"old")
    store.delete_run("one")
    store.delete_run("one")
    for write in (
        lambda: store.put_pages("one", [page(HOME)]),
        lambda: store.append_log("one", 9, b"late"),
        lambda: store.put_blob("one", "record", b"late"),
        lambda: store.update_run("one", end_reason="late"),
    ):
        with pytest.raises(UserError, match=r"no run named 'one'.*It has 'two'"):
            write()
    assert store.create_run(run_info())
    assert not [*store.pages("one"), *store.log("one")] and not store.blob("one", "record")
    assert len(list(store.pages("two", html=True))) == 5


def test_rivals_make_one_store_and_one_of_them_wins_each_race(store_location):
    def join(number):
        with open_store(store_location, create=True) as store:
            created = store.create_run(run_info())
            store.put_pages("one", [page(HOME), page(f"{HOME}{number}")])
            return created, store.append_log("one", 0, b"%d" % number)

    with ThreadPoolExecutor(6) as threads:
        created, logged = zip(*threads.map(join, range(6)), strict=True)
    assert (sum(created), sum(logged)) == (1, 1)
    with open_store(store_location) as store:
        assert len(list(store.pages("one"))) == 7
        assert list(store.log("one")) == [b"%d" % logged.index(True)]


def test_reading_makes_no_store(store_location):
    for _ in range(2):
        with pytest.raises(UserError, match="there is no store at"):
            open_store(store_location)
