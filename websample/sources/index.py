"""Links turned around and indexed on disk, so that a page's backlinks take one look-up."""

import sqlite3
import tempfile
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import NamedTuple

import orjson
from filelock import FileLock

from websample import __version__
from websample.sources.base import MAX_BACKLINKS, BacklinkSource, Http
from websample.sources.cache import cache_folder, writing_to

LINKS_IN_MEMORY = 2_000_000

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE sources (id INTEGER PRIMARY KEY, url TEXT);
CREATE TABLE backlinks (target TEXT, sources BLOB);
CREATE TABLE redirects (target TEXT, source TEXT, PRIMARY KEY (target, source)) WITHOUT ROWID;
"""
_LOOK_UP = """
WITH RECURSIVE names (url) AS (
    VALUES (?) UNION SELECT source FROM redirects JOIN names ON target = url LIMIT 1000)
SELECT sources FROM names JOIN backlinks ON target = url
"""


class PageLinks(NamedTuple):
    """A page's followable links, or the one target of a redirect."""

    url: str
    links: Sequence[str]
    redirect: bool = False


class IndexedBacklinks(BacklinkSource):
    """A link to a redirect counts as a link to where that leads."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @classmethod
    def temporary(cls, pages: Iterable[PageLinks]) -> "IndexedBacklinks":
        db = sqlite3.connect("", check_same_thread=False)
        with writing_to(Path(tempfile.gettempdir())):
            _build(db, pages)
        return cls(db)

    @classmethod
    def kept(
        cls, name: object, state: object, pages: Callable[[], Iterable[PageLinks]]
    ) -> "IndexedBacklinks":
        """The cache's index of `name`, which is built again only when `state` has changed."""
        folder, stem = cache_folder(), f"backlinks-{_digest(name)}"
        path = folder / f"{stem}-{_digest([state, __version__])}.db"
        with writing_to(folder), FileLock(folder / f"{stem}.lock"):
            if not path.exists():
                for outdated in folder.glob(f"{stem}-*"):
                    outdated.unlink()
                draft = path.with_suffix(".part")
                try:
                    with closing(sqlite3.connect(draft)) as db:
                        _build(db, pages())
                    draft.replace(path)
                finally:
                    draft.unlink(missing_ok=True)
            address = f"{path.absolute().as_uri()}?immutable=1"
            return cls(sqlite3.connect(address, uri=True, check_same_thread=False))

    async def backlinks(self, url: str, http: Http) -> tuple[Sequence[str], bool]:
        lists = self._db.execute(_LOOK_UP, (url,))
        ids = array("q", b"".join(sources for (sources,) in lists)).tolist()
        if cut_off := len(ids) > MAX_BACKLINKS:
            ids = Random(url).sample(ids, MAX_BACKLINKS)
        rows = self._db.execute(
            "SELECT url FROM sources WHERE id IN (SELECT value FROM json_each(?))",
            (orjson.dumps(ids).decode(),),
        )
        return sorted({source for (source,) in rows} - {url}), cut_off

    def close(self) -> None:
        self._db.close()


def _digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:16]


def _build(db: sqlite3.Connection, pages: Iterable[PageLinks]) -> None:
    """Links are grouped by target a part at a time, so that a file of any size fits in memory."""
    db.executescript(_TABLES)
    ids: dict[str, int] = {}
    by_target: defaultdict[str, array[int]] = defaultdict(partial(array, "q"))
    first_id = held = 0

    def write_part() -> None:
        db.executemany("INSERT INTO sources (url, id) VALUES (?, ?)", ids.items())
        db.executemany("INSERT INTO backlinks VALUES (?, ?)", by_target.items())
        ids.clear()
        by_target.clear()

    for url, links, redirect in pages:
        if redirect:
            db.execute("INSERT OR IGNORE INTO redirects VALUES (?, ?)", (links[0], url))
            continue
        source = ids.setdefault(url, first_id + len(ids))
        for target in links:
            by_target[target].append(source)
        held += len(links) + 1
        if held > LINKS_IN_MEMORY:
            first_id, held = first_id + len(ids), 0
            write_part()
    write_part()
    db.execute("CREATE INDEX by_target ON backlinks (target)")
    db.commit()
