"""Connecting to MongoDB, and explaining its errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qs

from pymongo import MongoClient, WriteConcern, errors
from pymongo.database import Database

from websample.errors import UserError
from websample.store.base import StoreUnavailable

Doc = dict[str, Any]

DEFAULT_DATABASE = "websample"

# The URI's own options override these.
_DEFAULTS: Doc = {
    "journal": True,
    "serverSelectionTimeoutMS": 5_000,
    "connectTimeoutMS": 5_000,
    "socketTimeoutMS": 60_000,
    "appName": "websample",
}
_NOT_ALLOWED = {13, 18}  # Unauthorized, AuthenticationFailed


def connect(uri: str, shown: str) -> Database[Doc]:
    """The URI's database. The driver's words on a bad URI may quote a password, so they go."""
    escape = "Write any of : / ? # @ % in a name or password as %XX"
    address, _, query = uri.partition("?")
    if "@" in query or "@" in "".join(address.split("/")[3:]):
        raise UserError(f"{shown} is not a valid MongoDB URI. {escape}")
    given = {name.lower() for name in parse_qs(query)}
    options = {name: value for name, value in _DEFAULTS.items() if name.lower() not in given}
    try:
        client: MongoClient[Doc] = MongoClient(uri, **options)
        return client.get_default_database(DEFAULT_DATABASE)
    except (ValueError, errors.PyMongoError):
        raise UserError(
            f"{shown} is not a valid MongoDB URI. Check its options. {escape}"
        ) from None
    except OSError as error:
        raise UserError(
            f"cannot use a TLS file of {shown}: {error.strerror}. Check its path and password"
        ) from None


def durable(db: Database[Doc]) -> Database[Doc]:
    """Writes wait for a majority of a replica set, unless the URI says otherwise.

    A single server must not be asked for a majority: MongoDB 8 then skips the wait for its journal.
    """
    concern, hello = db.write_concern.document, db.command("hello")
    if "w" in concern or not ("setName" in hello or hello.get("msg") == "isdbgrid"):
        return db
    return db.with_options(write_concern=WriteConcern(w="majority", **concern))


@contextmanager
def explained(shown: str) -> Iterator[None]:
    try:
        yield
    except errors.ConnectionFailure as error:
        cause = str(error).partition(" (configured timeouts")[0].partition(", Timeout:")[0]
        raise StoreUnavailable(
            f"cannot reach MongoDB at {shown} ({cause}). "
            "Check that it is running, and the URI's host, port and TLS options"
        ) from error
    except errors.OperationFailure as error:
        if error.code in _NOT_ALLOWED:
            raise UserError(
                f"MongoDB at {shown} refused the request. Check the URI's user, password and "
                "authSource; the user needs the role readWrite, or read for analyses"
            ) from error
        details = error.details or {}
        faults = details.get("writeErrors") or details.get("writeConcernErrors") or [details]
        raise StoreUnavailable(
            f"MongoDB at {shown} failed ({str(faults[0].get('errmsg'))[:200]}). "
            "Check its disk space and its log"
        ) from error
    except errors.ConfigurationError as error:
        raise UserError(f"cannot use MongoDB at {shown}: {error}") from error
