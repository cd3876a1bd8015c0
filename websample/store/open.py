"""Finding a store from what the user typed."""

import os
import re
import warnings
from pathlib import Path

from websample.errors import UserError
from websample.store.base import DEFAULT_STORE, Store

_MONGODB = ("mongodb://", "mongodb+srv://")
_USER_PASSWORD = re.compile(r"^((?:[\w+.-]+:/+)?[^:/]*:(?!//)).*@", re.DOTALL)
_SECRET_OPTION = re.compile(
    r"([?&;](?:\w*(?:password|secret|token)\w*|authMechanismProperties)=)[^&]*", re.IGNORECASE
)


def store_location(location: str | Path | None = None) -> str:
    """`location`, else $WEBSAMPLE_STORE, else the default file."""
    return str(location or os.environ.get("WEBSAMPLE_STORE") or DEFAULT_STORE).strip()


def is_mongodb(location: str | Path | None) -> bool:
    return store_location(location).startswith(_MONGODB)


def open_store(location: str | Path | None = None, *, create: bool = False) -> Store:
    """Open a file or a MongoDB URI. Only with `create` is anything made or changed."""
    location = store_location(location)
    if is_mongodb(location):
        try:
            with warnings.catch_warnings(action="ignore"):  # pymongo's own, about cryptography
                from websample.store.mongodb import MongoStore
        except ModuleNotFoundError as error:
            raise UserError(
                "a MongoDB store needs pymongo: pip install 'websample[mongodb]'"
            ) from error
        return MongoStore(location, create=create)
    if re.match(r"[\w+.-]{2,}:/|mongodb:", location, re.IGNORECASE):
        raise UserError(f"{redacted(location)} is not a store. Give a file or a mongodb:// URI")
    path = Path(location).expanduser()
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a store file, such as {path / DEFAULT_STORE}")
    if not create and not path.exists():
        raise UserError(f"there is no store at {path}. Make a run first, or name one with --store")
    if not path.absolute().parent.is_dir():
        raise UserError(f"cannot make the store {path}: its folder does not exist. Create it")
    from websample.store.sqlite import SqliteStore

    return SqliteStore(path, create=create)


def redacted(uri: str) -> str:
    """A store, Redis or proxy URI without its secrets, even if they are badly escaped."""
    return _USER_PASSWORD.sub(r"\1***@", _SECRET_OPTION.sub(r"\1***", uri))
