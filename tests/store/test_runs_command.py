import json
import time

import pytest

from tests.store.runs import LONG_AGO, run_info, store_site
from websample.store.liveness import now
from websample.store.making import UNFINISHED, copy_run
from websample.store.open import open_store

PROGRESS = {"spent": 1200, "budget": 2000, "outcomes": {"fetched": 1100}, "rate": 7.5, "workers": 3}


def everything(store, name):
    pages = sorted(
        (p.fields["url"], p.fields, p.html, p.probabilities is None or p.probabilities.tolist())
        for p in store.pages(name, probabilities=True, html=True)
    )
    blobs = [store.blob(name, key) for key in ("record", "snapshot")]
    return store.run_info(name), pages, list(store.numbered_log(name)), blobs


def test_the_list_tells_running_from_killed_and_ended(cli, site):
    site.create_run(run_info("live\x1b[2J[red]", updated=now(), progress=PROGRESS))
    site.create_run(run_info("killed"))
    site.create_run(run_info("paused", end_reason="interrupted by the user"))
    states = [row["state"] for row in cli.rows("runs", "--json")]
    assert states == ["ended", "running", "stopped", "stopped"]
    live = " ".join(cli("runs").splitlines()[2].split())
    assert live.startswith("live [2J[red] bfs_levels running 1,200/2,000 1,100 7.5 3 2020-01-01")
    assert json.loads(cli("runs", "show", "one"))["model"] == {"name": "toy", "identity": "abc"}


def test_watching_ends_with_the_last_run(cli, site, monkeypatch):
    site.create_run(run_info("live", updated=now()))
    monkeypatch.setattr(time, "sleep", lambda _: site.update_run("live", end_reason="done"))
    rows = cli.rows("runs", "list", "live", "--watch", "--json")
    assert [row["state"] for row in rows] == ["running", "ended"]


def test_a_run_copies_whole_to_mongodb_and_back(cli, site, mongodb_uri, tmp_path):
    site.put_blob("one", "snapshot", b"state")
    site.put_blob("one", "record", b"arrays")
    assert "5 pages" in cli("runs", "copy", "one", "--to", mongodb_uri)
    cli("runs", "copy", "one", "--store", mongodb_uri, "--to", tmp_path / "back.db")
    with open_store(tmp_path / "back.db") as back:
        assert everything(back, "one") == everything(site, "one")
    assert "already has a run named 'one'" in cli("runs", "copy", "one", "--run", "one", status=1)
    assert len(everything(site, "one")[1]) == 5


def test_an_interrupted_copy_leaves_no_run_and_a_killed_one_can_be_repeated(cli, site, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(site, "put_pages", interrupt)
        copy_run(site, "one", site, "two")
    assert site.run_info("two") is None

    site.create_run(run_info("two", updated=now(), progress={UNFINISHED: True}))
    assert "has not finished" in cli("runs", "copy", "one", "--run", "two", status=1)
    site.update_run("two", updated=LONG_AGO)
    assert "has not finished" in cli("export", "two", status=1)
    cli("runs", "copy", "one", "--run", "two")
    assert cli("export", "two") == cli("export", "one")


def test_nothing_is_deleted_unless_every_name_is_right_and_at_rest(cli, site):
    store_site(site, "live", end_reason=None, updated=now())
    assert "no run named 'tow'" in cli("runs", "delete", "one", "tow", status=1)
    assert "seems to be running" in cli("runs", "delete", "one", "live", status=1)
    assert "name the run" in cli("runs", "delete", status=1)
    assert len(site.runs()) == 2
    cli("runs", "delete", "one", "live", "--force")
    assert cli("runs") == "There are no runs yet.\n"
