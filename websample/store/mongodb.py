"""The store in a MongoDB database."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import orjson
from pymongo import ReplaceOne
from pymongo.errors import BulkWriteError, DuplicateKeyError

from websample.analyses.data import RunInfo
from websample.errors import UserError
from websample.files.output import json_bytes
from websample.store import codec
from websample.store.base import FORMAT_VERSION, Store, StoredPage
from websample.store.mongodb_connection import Doc, connect, durable, explained
from websample.store.mongodb_parts import Parts, PartsGone
from websample.store.open import redacted

INDEXES = {
    "pages": [["run"], ["url"]],
    "contents": [["run"]],
    "log": [["run", "first"]],
    "blobs": [["run"]],
    "parts": [["run"], ["of", "part"]],
}
_DUPLICATE_KEY = 11000
_PRESENT = {"deleting": {"$exists": False}}
_OURS = ("_id", "run", "probabilities")


class MongoStore(Store):
    """It needs no transactions, so a single server will do."""

    def __init__(self, uri: str, *, create: bool = False) -> None:
        self.location = redacted(uri)
        self._db = connect(uri, self.location)
        try:
            with explained(self.location):
                self._db = durable(self._db)
                self._recognise(create)
        except BaseException:
            self.close()
            raise
        self._parts = Parts(self._db.parts)

    def create_run(self, info: RunInfo) -> bool:
        with explained(self.location):
            if self._db.runs.find_one({"_id": info.name, "deleting": True}, []):
                self.delete_run(info.name)
            doc = self._parts.fit(info.name, {"_id": info.name, **_as_json(info)})
            try:
                self._db.runs.insert_one(doc)
            except DuplicateKeyError:
                return False
        return True

    def update_run(self, name: str, **changes: Any) -> None:
        codec.check_changes(changes)
        with explained(self.location):
            update = {"$set": self._parts.fit(name, _as_json(changes))}
            if not self._db.runs.update_one({"_id": name, **_PRESENT}, update).matched_count:
                raise self.no_such_run(name)

    def run_info(self, name: str) -> RunInfo | None:
        with explained(self.location):
            doc = self._db.runs.find_one({"_id": name, **_PRESENT})
            return codec.run_info_of(self._parts.restore(doc)) if doc else None

    def runs(self) -> list[RunInfo]:
        with explained(self.location):
            docs = map(self._parts.restore, self._db.runs.find(_PRESENT))
            return sorted(map(codec.run_info_of, docs), key=lambda info: info.started)

    def delete_run(self, name: str) -> None:
        """The run is hidden first, so that what an interruption leaves is never taken for a run."""
        with explained(self.location):
            self._db.runs.update_one({"_id": name}, {"$set": {"deleting": True}})
            for collection in map(self._db.get_collection, INDEXES):
                while ids := [
                    d["_id"] for d in collection.find({"run": name}, ["_id"], limit=5000)
                ]:
                    collection.delete_many({"_id": {"$in": ids}})
            self._db.runs.delete_one({"_id": name})

    def put_pages(self, run: str, pages: Sequence[StoredPage]) -> None:
        latest = {page.fields["url"]: page for page in pages}
        bodies = codec.compress_each([page.html for page in latest.values()])
        small, large = [], []
        for (url, page), html in zip(latest.items(), bodies, strict=True):
            key = {"_id": _page_id(run, url), "run": run, "url": url}
            fields = {_stored_name(name): value for name, value in _as_json(page.fields).items()}
            links = {"links": fields.pop("links")} if "links" in fields else {}
            probabilities = codec.pack_probabilities(page.probabilities)
            small.append(key | fields | {"probabilities": probabilities})
            large.append(key | links | {"html": html})
        with explained(self.location):
            self._require(run)
            if latest:
                self._put("contents", run, large)
                self._put("pages", run, small)

    def pages(
        self,
        run: str,
        *,
        fields: Sequence[str] | None = None,
        probabilities: bool = False,
        html: bool = False,
        urls: Sequence[str] | None = None,
    ) -> Iterator[StoredPage]:
        projection = _projection(fields, probabilities)
        large = ["links"] * (fields is None or "links" in fields) + ["html"] * html
        with explained(self.location):
            for docs in self._page_docs(run, urls, projection, 200 if html else 2000):
                contents = self._contents(docs, large)
                bodies = codec.decompress_each(more.pop("html", None) for more in contents)
                for doc, more, body in zip(docs, contents, bodies, strict=True):
                    del doc["_id"]
                    packed = self._parts.restore(doc).pop("probabilities", None)
                    values = {_field_name(name): value for name, value in doc.items()}
                    yield StoredPage(values | more, codec.unpack_probabilities(packed), body)

    def append_log(self, run: str, first: int, chunk: bytes) -> bool:
        key = {"run": run, "first": first}
        with explained(self.location):
            self._require(run)
            try:
                self._db.log.insert_one(self._parts.fit(run, {"_id": key, **key, "chunk": chunk}))
            except DuplicateKeyError:
                there = self._db.log.find_one({"_id": key})
                return there is not None and self._parts.restore(there)["chunk"] == chunk
        return True

    def numbered_log(self, run: str, first: int = 0) -> Iterator[tuple[int, bytes]]:
        with explained(self.location):
            for doc in self._db.log.find({"run": run, "first": {"$gte": first}}).sort("first"):
                yield doc["first"], self._parts.restore(doc)["chunk"]

    def put_blob(self, run: str, key: str, data: bytes) -> None:
        place = {"run": run, "key": key}
        with explained(self.location):
            self._require(run)
            doc = self._parts.fit(run, {**place, "data": data})
            old = self._db.blobs.find_one_and_replace({"_id": place}, doc, upsert=True)
            self._parts.release(old)

    def blob(self, run: str, key: str) -> bytes | None:
        with explained(self.location):
            for _ in range(10):
                doc = self._db.blobs.find_one({"_id": {"run": run, "key": key}})
                with suppress(PartsGone):
                    return bytes(self._parts.restore(doc)["data"]) if doc else None
        raise UserError(f"the {key} of {run!r} in {self.location} lacks parts. Restore a backup")

    def close(self) -> None:
        self._db.client.close()

    def _recognise(self, create: bool) -> None:
        in_use = {"runs", *INDEXES}.intersection(self._db.list_collection_names())
        marker = self._db.websample.find_one({"_id": "format"})
        if marker:
            self.check_format(marker["version"])
        elif in_use:
            raise UserError(
                f"{self.location} is not a websample store: its collection {min(in_use)!r} is "
                "something else's. Name another database at the end of the URI"
            )
        elif not create:
            raise UserError(f"there is no store at {self.location}. Check the database's name")
        if create and not (marker and marker.get("indexed")):
            with suppress(DuplicateKeyError):
                self._db.websample.insert_one({"_id": "format", "version": FORMAT_VERSION})
            for collection, indexes in INDEXES.items():
                for keys in indexes:
                    self._db[collection].create_index(keys)
            self._db.websample.update_one({"_id": "format"}, {"$set": {"indexed": True}})

    def _require(self, run: str) -> None:
        if not self._db.runs.find_one({"_id": run, **_PRESENT}, ["_id"]):
            raise self.no_such_run(run)

    def _put(self, collection: str, run: str, docs: Sequence[Doc]) -> None:
        """Insert, since that is far cheaper than an upsert, and replace the few that were there."""
        fitted = [self._parts.fit(run, doc) for doc in docs]
        try:
            self._db[collection].insert_many(fitted, ordered=False)
        except BulkWriteError as error:
            faults = error.details["writeErrors"]
            if {fault["code"] for fault in faults} != {_DUPLICATE_KEY}:
                raise
            again = [fault["index"] for fault in faults]
            self._db[collection].bulk_write(
                [ReplaceOne({"_id": docs[i]["_id"]}, fitted[i], upsert=True) for i in again]
            )

    def _page_docs(
        self, run: str, urls: Sequence[str] | None, projection: Doc, size: int
    ) -> Iterator[list[Doc]]:
        if urls is None:
            with self._db.pages.find({"run": run}, projection, batch_size=size) as cursor:
                yield from codec.batches(cursor, size)
            return
        for batch in codec.batches(dict.fromkeys(urls), size):
            ids = [_page_id(run, url) for url in batch]
            yield list(self._db.pages.find({"_id": {"$in": ids}}, projection))

    def _contents(self, pages: list[Doc], names: list[str]) -> list[Doc]:
        ids = [page["_id"] for page in pages]
        docs = self._db.contents.find({"_id": {"$in": ids}}, names) if names else ()
        by_id = {doc.pop("_id"): self._parts.restore(doc) for doc in docs}
        return [by_id.get(page_id, {}) for page_id in ids]


def _page_id(run: str, url: str) -> bytes:
    return blake2b(f"{run}\n{url}".encode(), digest_size=16).digest()


@lru_cache(maxsize=1024)
def _stored_name(field: str) -> str:
    """A name that is ours, or that MongoDB would read as a path or an operator, is escaped."""
    plain = field not in _OURS and re.fullmatch(r"[^.$:\0]+", field)
    return field if plain else f"own:{field.encode().hex()}"


@lru_cache(maxsize=1024)
def _field_name(stored: str) -> str:
    return bytes.fromhex(stored[4:]).decode() if stored.startswith("own:") else stored


def _projection(fields: Sequence[str] | None, probabilities: bool) -> Doc:
    if fields is None:
        return dict.fromkeys(["run"] if probabilities else ["run", "probabilities"], False)
    names = ["url", *map(_stored_name, fields), *["probabilities"] * probabilities]
    return dict.fromkeys(names, True)


def _as_json(value: Any) -> Doc:
    """Both stores give back the same values: those that JSON holds."""
    doc: Doc = orjson.loads(json_bytes(value))
    return doc
