"""The folder that keeps indexes of large files and the answers of services between runs."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
import platformdirs

from websample.errors import UserError

ANSWER_LIFE = 7 * 24 * 3600  # seconds


def cache_folder() -> Path:
    folder = Path(os.environ.get("WEBSAMPLE_CACHE") or platformdirs.user_cache_dir("websample"))
    with writing_to(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        raise UserError(
            f"cannot write to the cache in {folder} ({error}). "
            "Free some space, or set WEBSAMPLE_CACHE to another folder"
        ) from error


class AnswerCache:
    """JSON values by key, kept for a week."""

    def __init__(self) -> None:
        self._folder = cache_folder()
        with writing_to(self._folder):
            self._db = sqlite3.connect(
                self._folder / "answers.db", 60, isolation_level=None, check_same_thread=False
            )
            self._db.execute("CREATE TABLE IF NOT EXISTS answers (key PRIMARY KEY, value, expires)")
            self._db.execute("DELETE FROM answers WHERE expires < ?", (time.time(),))

    def get(self, key: str) -> Any:
        rows = self._db.execute("SELECT value FROM answers WHERE key = ?", (key,)).fetchall()
        return orjson.loads(rows[0][0]) if rows else None

    def put(self, key: str, value: Any) -> None:
        row = key, orjson.dumps(value), time.time() + ANSWER_LIFE
        with writing_to(self._folder):
            self._db.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", row)

    def close(self) -> None:
        self._db.close()
