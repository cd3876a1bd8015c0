"""A store's SQLite file: its tables, its locks and its errors."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from websample.errors import UserError
from websample.store.base import FORMAT_VERSION, StoreUnavailable

APPLICATION_ID = int.from_bytes(b"WebS")
LOCK_WAIT = 60  # seconds

# What a heartbeat rewrites, and what an analysis scans, stand apart from what is large.
TABLES = """
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, spider TEXT,
    started TEXT, updated TEXT, end_reason TEXT, progress TEXT);
CREATE TABLE setups (run INTEGER PRIMARY KEY, arguments TEXT, versions TEXT, model TEXT);
CREATE TABLE pages (
    id INTEGER PRIMARY KEY, run INTEGER NOT NULL, url TEXT NOT NULL, fields TEXT NOT NULL,
    probabilities BLOB, UNIQUE (run, url));
CREATE INDEX pages_by_run ON pages (run);
CREATE TABLE contents (page INTEGER PRIMARY KEY, links BLOB, html BLOB);
CREATE TABLE log (
    run INTEGER NOT NULL, first INTEGER NOT NULL, chunk BLOB NOT NULL, PRIMARY KEY (run, first));
CREATE TABLE blobs (
    run INTEGER NOT NULL, key TEXT NOT NULL, part INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (run, key, part))
"""

_CURES = {
    sqlite3.SQLITE_FULL: "its disk is full. Free some space",
    sqlite3.SQLITE_IOERR: "its disk is full or failing. Free some space, or check the disk",
    sqlite3.SQLITE_BUSY: "another program keeps it locked. Close that program",
    sqlite3.SQLITE_READONLY: "it is read-only. Make it and its folder writable",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that it and its folder can be written",
}


class SqliteFile:
    """One connection, which threads take turns at. No query stays open between calls, since a
    reader that lingers makes a crawl's write-ahead log grow without bound."""

    def __init__(self, path: Path, *, create: bool) -> None:
        self._path = path
        self._lock = threading.RLock()
        # Reading a write-ahead database needs files beside it, unless nothing can be writing it.
        sealed = not os.access(path.absolute().parent, os.W_OK) and not Path(f"{path}-wal").exists()
        address = path.absolute().as_uri() + ("?immutable=1" if sealed else "")
        with self._guarded():
            self._connection = sqlite3.connect(
                address,
                LOCK_WAIT,
                isolation_level=None,
                check_same_thread=False,
                cached_statements=0,  # each would keep the pages that were last bound to it
                uri=True,
            )
        try:
            self.version = self._recognise(create)
        except BaseException:
            self.close()
            raise

    def query(self, sql: str, *values: Any) -> list[Any]:
        with self._guarded():
            return self._connection.execute(sql, values).fetchall()

    def insert(self, sql: str, rows: Sequence[Sequence[Any]]) -> list[Any]:
        """Many rows, at `{}`, in one statement: each statement must win back the interpreter's
        lock from the crawl's busy thread."""
        marks = ",".join([f"({','.join('?' * len(rows[0]))})"] * len(rows))
        return self.query(sql.format(marks), *(value for row in rows for value in row))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._guarded(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def give_back_space(self) -> None:
        """Shrink the file, in steps between which other writers get their turn."""
        while self.query("PRAGMA freelist_count")[0][0] and self.query("PRAGMA auto_vacuum")[0][0]:
            with self._guarded():
                self._connection.executescript("PRAGMA incremental_vacuum(4096)")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _recognise(self, create: bool) -> int:
        if create and self._is_blank():
            self._create()
        if self.query("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise self._not_a_store()
        self.query("PRAGMA synchronous = NORMAL")  # a power cut loses only the last commits
        self.query(f"PRAGMA journal_size_limit = {2**26}")
        return int(self.query("PRAGMA user_version")[0][0])

    def _is_blank(self) -> bool:
        if self._path.stat().st_size == 1:  # SQLite takes a file of one byte for an empty one
            return False
        return not self.query("SELECT 1 FROM sqlite_master LIMIT 1")

    def _create(self) -> None:
        self.query("PRAGMA page_size = 8192")
        deadline = time.monotonic() + LOCK_WAIT
        while True:  # unlike other statements, these do not wait for a rival creator's lock
            try:
                self._connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
                self._connection.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise self._explained(error) from error
                time.sleep(0.01)
        with self.transaction():
            if self._is_blank():
                for statement in TABLES.split(";"):
                    self.query(statement)
                self.query(f"PRAGMA application_id = {APPLICATION_ID}")
                self.query(f"PRAGMA user_version = {FORMAT_VERSION}")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from error

    def _explained(self, error: sqlite3.Error) -> Exception:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return self._not_a_store()
        if code == sqlite3.SQLITE_CORRUPT:
            return UserError(f"the store {self._path} is damaged or cut short. Get a whole copy")
        if code in _CURES:
            return StoreUnavailable(f"cannot use the store {self._path}: {_CURES[code]}")
        return error

    def _not_a_store(self) -> UserError:
        return UserError(f"{self._path} is not a websample store. Name another file with --store")
