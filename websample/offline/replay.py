"""A web replayed from WARC files."""

import weakref
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock

from warcio.archiveiterator import ArchiveIterator

from websample.errors import UserError
from websample.offline.web import NOT_FOUND, OfflineWeb, Response
from websample.pages.urls import canonical

_REPLAYED_HEADERS = ("Location", "Retry-After", "X-Robots-Tag", "Content-Language")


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
        with path.open("rb") as stream:
            for record in ArchiveIterator(stream):
                url = canonical(record.rec_headers.get_header("WARC-Target-URI") or "")
                if record.rec_type == "response" and url and (http := record.http_headers):
                    headers = {n: http[n] for n in _REPLAYED_HEADERS if http[n]}
                    head = Response(
                        int(http.get_statuscode()), b"", http["Content-Type"] or "", headers
                    )
                    start = self._bodies.tell()
                    self._captures[url] = (
                        head,
                        start,
                        self._bodies.write(record.content_stream().read()),
                    )

    def respond(self, url: str) -> Response:
        if url not in self._captures:
            return NOT_FOUND
        head, start, size = self._captures[url]
        with self._lock:
            self._bodies.seek(start)
            return replace(head, body=self._bodies.read(size))
