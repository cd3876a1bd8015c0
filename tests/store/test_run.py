import numpy as np
import pytest

from tests.store.runs import FILM, GONE, HOME, MOVED, page, store_site
from websample.errors import UserError
from websample.store.run import Run
from websample.strategies.log import Entry, pack_entries, pack_record


def test_a_run_follows_its_log_and_ignores_uncommitted_pages(store):
    store_site(store)
    run = Run(store, "one")
    assert run.column("url") == [HOME, MOVED, FILM, GONE]
    assert run.column("outcome") == ["fetched", "redirected", "fetched", "dead"]
    assert run.column("title") == ["Home", None, "Film", None]
    assert run.column("status") == [200, 302, 200, 404]
    assert run.column("absent") == [None] * 4
    assert run.topics().names == ["Arts", "Science"]
    assert run.topics().probabilities.tolist() == [[0, 1], [0, 0], [0.75, 0.25], [0, 0]]
    assert run.topics(None).probabilities[2].tolist() == [0.5, 0.25, 0.25]
    assert {row: found.title for row, found in run.documents()} == {0: "Home", 2: "Film"}
    assert [(row, found.url) for row, found in run.documents(np.array([2, 3]))] == [(2, FILM)]


def test_the_log_decides_when_a_page_was_stored_twice(site):
    site.put_pages("one", [page(GONE, "fetched", [1, 0, 0], b"<p>a second worker's copy")])
    run = Run(site, "one")
    assert not run.topics().probabilities[3].any() and 3 not in dict(run.documents())


def test_a_run_that_goes_on_is_seen_as_its_record_describes_it(site):
    record = {"entries": np.array(2), "barred": np.array([-1, -1, -1, 10], np.int8)}
    site.put_blob("one", "record", pack_record(record))
    run = Run(site, "one")
    assert run.column("title") == ["Home"] and run.graph.barred.tolist()[3]
    site.append_log("one", 5, pack_entries([Entry("page", page=3, outcome="fetched")]))
    assert len(run.topics().probabilities) == 1


def test_a_run_without_a_model_has_no_topics(site):
    site.update_run("one", model=None)
    assert Run(site, "one").topics().probabilities.shape == (4, 0)


def test_a_wrong_name_lists_the_right_ones(site):
    with pytest.raises(UserError, match=r"no run named 'One'.*It has 'one'"):
        Run(site, "One")
