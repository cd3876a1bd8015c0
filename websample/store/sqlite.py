"""The store in one SQLite file."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from websample.analyses.data import RunInfo
from websample.files.output import json_bytes
from websample.store import codec
from websample.store.base import Store, StoredPage
from websample.store.sqlite_file import SqliteFile

BLOB_PART = 2**22  # SQLite copies a value as it writes it
_SETUP = ("arguments", "versions", "model")
_JSON = (*_SETUP, "progress")
_RUNS = f"SELECT {', '.join(codec.RUN_FIELDS)} FROM runs JOIN setups ON run = id"
_RUN_ID = "(SELECT id FROM runs WHERE name = ?)"


class SqliteStore(Store):
    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.location = str(path)
        self._file = SqliteFile(path, create=create)
        try:
            self.check_format(self._file.version)
        except BaseException:
            self.close()
            raise

    def create_run(self, info: RunInfo) -> bool:
        with self._file.transaction():
            if self._file.query("SELECT 1 FROM runs WHERE name = ?", info.name):
                return False
            self._file.query("INSERT INTO runs (name) VALUES (?)", info.name)
            run = self._id(info.name)
            self._file.query("INSERT INTO setups (run) VALUES (?)", run)
            self._set(run, vars(info))
        return True

    def update_run(self, name: str, **changes: Any) -> None:
        codec.check_changes(changes)
        with self._file.transaction():
            self._set(self._id(name), changes)

    def run_info(self, name: str) -> RunInfo | None:
        return next(map(_run_info, self._file.query(f"{_RUNS} WHERE name = ?", name)), None)

    def runs(self) -> list[RunInfo]:
        return [_run_info(row) for row in self._file.query(f"{_RUNS} ORDER BY started, id")]

    def delete_run(self, name: str) -> None:
        """The name goes at once and the rest in short steps, so that other runs keep writing."""
        query = self._file.query
        query("DELETE FROM runs WHERE name = ?", name)
        for (run,) in query("SELECT run FROM setups WHERE run NOT IN (SELECT id FROM runs)"):
            some_pages = f"(SELECT id FROM pages WHERE run = {run} ORDER BY id LIMIT 2000)"
            while query(f"SELECT 1 FROM {some_pages} LIMIT 1"):
                with self._file.transaction():
                    query(f"DELETE FROM contents WHERE page IN {some_pages}")
                    query(f"DELETE FROM pages WHERE id IN {some_pages}")
            for table in ("log", "blobs", "setups"):
                query(f"DELETE FROM {table} WHERE run = ?", run)
        self._file.give_back_space()

    def put_pages(self, run: str, pages: Sequence[StoredPage]) -> None:
        latest = {page.fields["url"]: page for page in pages}
        rows, large = [], []
        for url, page in latest.items():
            fields = dict(page.fields)
            large += [json_bytes(fields.pop("links")) if "links" in fields else None, page.html]
            probabilities = codec.pack_probabilities(page.probabilities)
            rows.append((url, json_bytes(fields).decode(), probabilities))
        packed = codec.compress_each(large)
        contents = dict(zip(latest, zip(packed[::2], packed[1::2], strict=True), strict=True))
        with self._file.transaction():
            run_id = self._id(run)
            for batch in codec.batches(rows, 500):
                [(numbers,)] = self._put_rows(run_id, batch)
                self._file.insert(
                    "INSERT OR REPLACE INTO contents VALUES {}",
                    [(page_id, *contents[url]) for url, page_id in orjson.loads(numbers).items()],
                )

    def pages(
        self,
        run: str,
        *,
        fields: Sequence[str] | None = None,
        probabilities: bool = False,
        html: bool = False,
        urls: Sequence[str] | None = None,
    ) -> Iterator[StoredPage]:
        links = fields is None or "links" in fields
        wanted = {
            "fields": fields is None or bool(set(fields) - {"url", "links"}),
            "probabilities": probabilities,
            "links": links,
            "html": html,
        }
        columns = ", ".join(name if needed else "NULL" for name, needed in wanted.items())
        tables = "pages JOIN contents ON page = id" if links or html else "pages"
        select = f"SELECT id, url, {columns} FROM {tables} WHERE run = {_RUN_ID}"
        for rows in self._page_rows(select, run, urls, 100 if html else 2000):
            link_lists = codec.decompress_each(row[4] for row in rows)
            bodies = codec.decompress_each(row[5] for row in rows)
            for row, link_list, body in zip(rows, link_lists, bodies, strict=True):
                values = orjson.loads(row[2]) if row[2] else {}
                if fields is not None:
                    values = {name: values[name] for name in fields if name in values}
                values["url"] = row[1]
                if link_list:
                    values["links"] = orjson.loads(link_list)
                yield StoredPage(values, codec.unpack_probabilities(row[3]), body)

    def append_log(self, run: str, first: int, chunk: bytes) -> bool:
        with self._file.transaction():
            place = self._id(run), first
            there = self._file.query("SELECT chunk FROM log WHERE run = ? AND first = ?", *place)
            if not there:
                self._file.query("INSERT INTO log VALUES (?, ?, ?)", *place, chunk)
        return not there or there == [(chunk,)]

    def numbered_log(self, run: str, first: int = 0) -> Iterator[tuple[int, bytes]]:
        select = f"SELECT first, chunk FROM log WHERE run = {_RUN_ID} AND first >= ?"
        while rows := self._file.query(f"{select} ORDER BY first LIMIT 64", run, first):
            yield from rows
            first = rows[-1][0] + 1

    def put_blob(self, run: str, key: str, data: bytes) -> None:
        with self._file.transaction():
            place = self._id(run), key
            self._file.query("DELETE FROM blobs WHERE run = ? AND key = ?", *place)
            for part, start in enumerate(range(0, len(data) or 1, BLOB_PART)):
                piece = data[start : start + BLOB_PART]
                self._file.query("INSERT INTO blobs VALUES (?, ?, ?, ?)", *place, part, piece)

    def blob(self, run: str, key: str) -> bytes | None:
        select = f"SELECT data FROM blobs WHERE run = {_RUN_ID} AND key = ? ORDER BY part"
        parts = self._file.query(select, run, key)
        return b"".join(data for (data,) in parts) if parts else None

    def close(self) -> None:
        self._file.close()

    def _id(self, name: str) -> int:
        if rows := self._file.query("SELECT id FROM runs WHERE name = ?", name):
            return int(rows[0][0])
        raise self.no_such_run(name)

    def _set(self, run: int, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            table, key = ("setups", "run") if name in _SETUP else ("runs", "id")
            stored = json_bytes(value).decode() if name in _JSON else value
            self._file.query(f"UPDATE {table} SET {name} = ? WHERE {key} = ?", stored, run)

    def _put_rows(self, run: int, rows: Sequence[tuple[Any, ...]]) -> list[Any]:
        """Store rows of `pages`, and give their ids by URL as one JSON object."""
        self._file.insert(
            "INSERT INTO pages (run, url, fields, probabilities) VALUES {} ON CONFLICT (run, url) "
            "DO UPDATE SET fields = excluded.fields, probabilities = excluded.probabilities",
            [(run, *row) for row in rows],
        )
        return self._file.query(
            "SELECT json_group_object(url, id) FROM pages "
            "WHERE run = ? AND url IN (SELECT value FROM json_each(?))",
            run,
            json_bytes([row[0] for row in rows]).decode(),
        )

    def _page_rows(
        self, select: str, run: str, urls: Sequence[str] | None, size: int
    ) -> Iterator[list[Any]]:
        if urls is not None:
            for batch in codec.batches(dict.fromkeys(urls), size):
                marks = ",".join("?" * len(batch))
                yield self._file.query(f"{select} AND url IN ({marks})", run, *batch)
            return
        last = 0
        while rows := self._file.query(f"{select} AND id > ? ORDER BY id LIMIT {size}", run, last):
            yield rows
            last = rows[-1][0]


def _run_info(row: Sequence[Any]) -> RunInfo:
    values = dict(zip(codec.RUN_FIELDS, row, strict=True))
    return codec.run_info_of(values | {name: orjson.loads(values[name]) for name in _JSON})
