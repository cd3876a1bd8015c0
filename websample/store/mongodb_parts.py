"""Values too large for a MongoDB document, kept in parts."""

import bson
from bson import Binary, ObjectId
from bson.binary import USER_DEFINED_SUBTYPE
from bson.raw_bson import RawBSONDocument
from pymongo.collection import Collection

from websample.errors import UserError
from websample.store.mongodb_connection import Doc

PART = 7 * 2**20  # a run's arguments and its model, each of this size, still fit in 16 MB


class PartsGone(UserError):
    """The value was replaced or deleted while it was being read."""


class Parts:
    """A large value's place is taken by a reference, which is written after all its parts."""

    def __init__(self, collection: Collection[Doc]) -> None:
        self._collection = collection

    def fit(self, run: str, doc: Doc) -> RawBSONDocument:
        """`doc`, with its largest values moved out until it fits."""
        while len(encoded := bson.encode(doc)) > PART:
            values = {name: bson.encode({"value": value}) for name, value in doc.items()}
            name, data = max(values.items(), key=lambda item: len(item[1]))
            whole = ObjectId()
            for part, start in enumerate(range(0, len(data), PART)):
                piece = data[start : start + PART]
                self._collection.insert_one({"run": run, "of": whole, "part": part, "data": piece})
            doc = doc | {name: Binary(whole.binary, USER_DEFINED_SUBTYPE)}
        return RawBSONDocument(encoded)

    def restore(self, doc: Doc) -> Doc:
        if Binary not in map(type, doc.values()):
            return doc
        for name, whole in _references(doc).items():
            parts = self._collection.find({"of": whole}).sort("part")
            try:
                doc[name] = bson.decode(b"".join(part["data"] for part in parts))["value"]
            except bson.InvalidBSON:
                raise PartsGone(f"a run's {name} changed while it was read. Try again") from None
        return doc

    def release(self, doc: Doc | None) -> None:
        """Delete the parts of a document that is no longer stored."""
        for whole in _references(doc or {}).values():
            self._collection.delete_many({"of": whole})


def _references(doc: Doc) -> dict[str, ObjectId]:
    return {name: ObjectId(bytes(value)) for name, value in doc.items() if type(value) is Binary}
