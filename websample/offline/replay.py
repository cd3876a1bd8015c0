"""A web replayed from WARC files."""

import weakref
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock

from websample.errors import UserError
from websample.files.warc import read_warc
from websample.offline.web import NOT_FOUND, OfflineWeb, Response

_REPLAYED_HEADERS = (
    "Location",
    "Retry-After",
    "X-Robots-Tag",
    "Content-Language",
    "Link",
    "Refresh",
)


class WarcWeb(OfflineWeb):
    """Answers with each URL's last capture, and 404 for any other. Bodies wait on disk."""

    def __init__(self, paths: Path | str | Iterable[Path | str]) -> None:
        self._bodies, self._lock = TemporaryFile(), Lock()  # noqa: SIM115
        weakref.finalize(self, self._bodies.close)
        self._captures: dict[str, tuple[Response, int, int]] = {}
        for path in [paths] if isinstance(paths, Path | str) else paths:
            self._read(Path(path))
        self.urls = [
            url
            for url, (response, _, _) in self._captures.items()
            if response.status == 200 and "html" in response.content_type
        ]
        if not self.urls:
            raise UserError("no HTML page was captured: give WARC files with response records")
        self.seeds = self.urls[:1]

    def _read(self, path: Path) -> None:
        for capture in read_warc(path):
            given = capture.headers
            headers = {
                name: given[name.lower()] for name in _REPLAYED_HEADERS if name.lower() in given
            }
            head, start = (
                Response(capture.status, b"", capture.content_type, headers),
                self._bodies.tell(),
            )
            self._captures[capture.url] = head, start, self._bodies.write(capture.body)

    def respond(self, url: str) -> Response:
        if url not in self._captures:
            return NOT_FOUND
        head, start, size = self._captures[url]
        with self._lock:
            self._bodies.seek(start)
            return replace(head, body=self._bodies.read(size))
