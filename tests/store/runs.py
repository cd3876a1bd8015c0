"""Small runs, archives and commands for the tests of stores, imports and exports."""

import io
import json

import numpy as np
from warcio.warcwriter import WARCWriter

from websample.analyses.data import RunInfo
from websample.cli.main import main
from websample.store.base import StoredPage
from websample.strategies.log import Entry, pack_entries
from websample.topics.card import ModelCard

CARD = ModelCard("toy", "abc", ["Arts/Film", "Arts/Music", "Science"], [0.25, 0.25, 0.5])
LONG_AGO = "2020-01-01T00:00:00+00:00"
HOME, MOVED, FILM, GONE, UNSEEN = URLS = [
    f"http://site.test/{path}" for path in ("", "moved", "film", "gone", "unseen")
]


def run_info(name="one", **changes):
    values = {"spider": "bfs_levels", "arguments": {"seeds": [HOME]}, "model": CARD}
    values |= {"versions": {"websample": "0"}, "started": LONG_AGO, "updated": LONG_AGO}
    return RunInfo(name, **values | changes)


def page(url, outcome="fetched", probabilities=None, html=None, **fields):
    probabilities = probabilities and np.array(probabilities, np.float32)
    return StoredPage({"url": url, "outcome": outcome, **fields}, probabilities, html)


def store_site(store, name="one", title="Home", **changes):
    """HOME links to MOVED (which leads to FILM), GONE and UNSEEN, which was never committed."""
    store.create_run(run_info(name, **{"end_reason": "done"} | changes))
    home = f"<title>Home</title><p>Welcome to the café{''.join(map(link, [MOVED, GONE, UNSEEN]))}"
    pages = [
        page(UNSEEN, probabilities=[0, 0, 1], html=b"<p>late", title="Late"),
        page(FILM, "fetched", [0.5, 0.25, 0.25], b"<title>Film</title>", title="Film", status=200),
        page(GONE, "dead", status=404, links=[]),
        page(MOVED, "redirected", status=302, redirect=FILM, links=[]),
        page(HOME, "fetched", [0, 0, 1], home.encode(), title=title, status=200, topic="Science"),
    ]
    pages[-1].fields |= {"links": [MOVED, GONE, UNSEEN], "level": 0, "domain": "site.test"}
    store.put_pages(name, pages)
    log = [
        Entry("seeds", [HOME], [0]),
        Entry("page", [MOVED, GONE, UNSEEN], [1, 2, 3], page=0, outcome="fetched", nofollow=[2]),
        Entry("page", [FILM], [4], page=1, outcome="redirected"),
        Entry("page", page=4, outcome="fetched"),
        Entry("page", page=2, outcome="dead"),
    ]
    store.append_log(name, 0, pack_entries(log[:2]))
    store.append_log(name, 2, pack_entries(log[2:]))


def link(url):
    return f'<a href="{url}">link</a>'


def response(url, body="", status=200, **headers):
    """A WARC record's URL, type, content type and block."""
    lines = [f"HTTP/1.1 {status} Words"]
    for name, value in ({"content_type": "text/html"} | headers).items():
        lines.append(f"{name.replace('_', '-').title()}: {value}")
    body = body.encode() if isinstance(body, str) else body
    block = "\r\n".join([*lines, "", ""]).encode() + body
    return url, "response", "application/http; msgtype=response", block


def write_warc(path, records):
    with path.open("wb") as stream:
        writer = WARCWriter(stream, gzip=path.suffix == ".gz")
        for url, kind, content_type, block in records:
            writer.write_record(
                writer.create_warc_record(url, kind, io.BytesIO(block), len(block), content_type)
            )
    return path


class Commands:
    """Runs `websample` in this process, on one store."""

    def __init__(self, store, capsys):
        self.store, self._capsys = store, capsys

    def __call__(self, *words, status=0):
        """Standard output; or standard error, which must be one line, if it is to fail."""
        words = list(map(str, words))
        ended = main(words if "--store" in words else [*words, "--store", self.store])
        out, self.errors = self._capsys.readouterr()
        assert ended == status, self.errors
        assert not status or self.errors.count("\n") == 1
        return self.errors if status else out

    def rows(self, *words):
        return [json.loads(line) for line in self(*words).splitlines()]
