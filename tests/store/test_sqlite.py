import random
import sqlite3
from contextlib import closing

import pytest

from tests.store.runs import HOME, page, run_info, store_site
from websample.errors import UserError
from websample.store import sqlite_file
from websample.store.base import StoreUnavailable
from websample.store.open import open_store, redacted

NOISE = random.Random(0).randbytes(2**20)


def execute(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


@pytest.mark.parametrize("content", [b"\n", b"url,topic\n", NOISE[:9000], None], ids=range(4))
def test_a_file_that_is_no_store_is_left_untouched(tmp_path, content):
    path = tmp_path / "precious"
    path.write_bytes(content) if content else execute(path, "CREATE TABLE runs (name)")
    before = path.read_bytes()
    with pytest.raises(UserError, match="is not a websample store"):
        open_store(path, create=True)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_an_empty_file_becomes_a_store_and_the_environment_names_the_default(tmp_path, monkeypatch):
    path = tmp_path / "odd name?#%.db"
    path.touch()
    monkeypatch.setenv("WEBSAMPLE_STORE", str(path))
    open_store(create=True).close()
    assert execute(path, "PRAGMA user_version") == [(1,)]


def test_a_newer_format_is_refused(site):
    execute(site.location, "PRAGMA user_version = 2")
    with pytest.raises(UserError, match=r"format 2.*Upgrade websample"):
        open_store(site.location, create=True)


def test_a_store_that_was_cut_short_is_named(tmp_path):
    path = tmp_path / "store.db"
    with open_store(path, create=True) as store:
        store_site(store)
    path.write_bytes(path.read_bytes()[:30000])
    with pytest.raises(UserError, match="damaged or cut short"), open_store(path) as store:
        store.runs()


def test_a_full_disk_loses_nothing_and_writing_goes_on_afterwards(site):
    site._file.query("PRAGMA max_page_count = 60")
    with pytest.raises(StoreUnavailable, match="disk is full"):
        site.put_pages("one", [page(HOME, html=NOISE)])
    assert next(site.pages("one", urls=[HOME])).fields["title"] == "Home"
    site._file.query("PRAGMA max_page_count = 100000")
    site.put_pages("one", [page(HOME, html=NOISE)])
    assert next(site.pages("one", urls=[HOME], html=True)).html == NOISE


def test_a_store_in_a_read_only_folder_is_read_without_side_files(tmp_path, monkeypatch):
    with open_store(tmp_path / "store.db", create=True) as store:
        store_site(store)
    monkeypatch.setattr(sqlite_file.os, "access", lambda *_: False)  # root may write anywhere
    with open_store(tmp_path / "store.db") as store:
        assert len(list(store.pages("one"))) == 5 and len(list(tmp_path.iterdir())) == 1
        with pytest.raises(StoreUnavailable, match="read-only"):
            store.delete_run("one")


def test_a_writer_elsewhere_does_not_block_reading(site, monkeypatch):
    monkeypatch.setattr(sqlite_file, "LOCK_WAIT", 0.01)
    with closing(sqlite3.connect(site.location)) as other:
        other.execute("BEGIN IMMEDIATE")
        with open_store(site.location, create=True) as store:
            assert len(list(store.pages("one"))) == 5
            with pytest.raises(StoreUnavailable, match="keeps it locked"):
                store.create_run(run_info("two"))


def test_deleting_a_run_gives_its_space_back(tmp_path):
    path = tmp_path / "store.db"
    with open_store(path, create=True) as store:
        store.create_run(run_info())
        store.put_pages("one", [page(f"{HOME}{n}", html=NOISE[:1000]) for n in range(2100)])
    assert path.stat().st_size > 2_000_000
    with open_store(path) as store:
        store.delete_run("one")
    assert path.stat().st_size < 200_000


@pytest.mark.parametrize(
    ("location", "words"),
    [
        (".", "is a folder"),
        ("absent/store.db", "its folder does not exist"),
        ("postgres://me:hunter2@localhost/db", r"postgres://me:\*\*\*@localhost/db is not a store"),
        ("mongodb:localhost", "is not a store"),
    ],
)
def test_mistaken_locations(tmp_path, monkeypatch, location, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=words):
        open_store(location, create=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("uri", "shown"),
    [
        ("mongodb://me:hunter2@a:1,b:2/db?tls=true", "mongodb://me:***@a:1,b:2/db?tls=true"),
        ("mongodb://me:h@n/t?e#r:2@a/db", "mongodb://me:***@a/db"),
        ("mongodb://me@corp:hunter2@a/db", "mongodb://me@corp:***@a/db"),
        ("rediss://:hunter2@a:1/0", "rediss://:***@a:1/0"),
        ("redis://a:1/0?password=hunter2&db=1", "redis://a:1/0?password=***&db=1"),
        (
            "mongodb://a/?tlsCertificateKeyFilePassword=x",
            "mongodb://a/?tlsCertificateKeyFilePassword=***",
        ),
        ("me:hunter2@proxy:8080", "me:***@proxy:8080"),
        ("mongodb://a:27017/db", "mongodb://a:27017/db"),
        ("runs@home/websample.db", "runs@home/websample.db"),
    ],
)
def test_secrets_are_hidden(uri, shown):
    assert redacted(uri) == shown
