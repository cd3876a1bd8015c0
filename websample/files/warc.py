"""Reading the HTTP responses in WARC and ARC files."""

import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from websample.errors import UserError
from websample.files.text import FileName, open_bytes
from websample.pages.urls import canonical

MAX_BODY = 2**25


@dataclass(slots=True)
class WarcResponse:
    url: str  # canonical
    status: int
    headers: dict[str, str]  # names in lower case; those about transfer and encoding are gone
    body: bytes  # decoded. One byte over the limit, if it was longer than that
    date: str
    target: str  # the URL as the archive spells it

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")


def is_warc(path: FileName) -> bool:
    with open_bytes(path) as stream:
        return _begins_archive(stream)


def read_warc(path: FileName, *, max_bytes: int = MAX_BODY) -> Iterator[WarcResponse]:
    """Stream the responses for http(s) URLs, of any status, in the file's order."""
    for record, payload in warc_records(path, max_bytes):
        if response := response_of(record, payload, max_bytes):
            yield response


def warc_records(path: FileName, max_bytes: int = MAX_BODY) -> Iterator[tuple[Any, bytes]]:
    """warcio's records with their payloads. The file may be gzipped whole or record by record."""
    with open_bytes(path) as stream:
        if not _begins_archive(stream):
            raise UserError(f"{path} is not a WARC file. Give a .warc or .warc.gz file")
        try:
            for record in ArchiveIterator(_Strict(stream), arc2warc=True, block_size=2**16):
                if record.length is None:
                    raise zlib.error
                payload = record.raw_stream.read(max_bytes + 1)
                while record.raw_stream.read(2**16):
                    pass
                if record.raw_stream.limit:
                    raise zlib.error
                yield record, payload
        except (ArchiveLoadFailed, AttributeError):  # the second, when a header lacks its URL
            raise zlib.error from None


class _Strict:
    """warcio takes gzip's EOFError for the end of the archive, and would lose the rest unseen."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream

    def read(self, size: int) -> bytes:
        try:
            return self._stream.read1(size)
        except EOFError:
            raise zlib.error from None


def _begins_archive(stream: io.BufferedReader) -> bool:
    return stream.peek(64).lstrip().startswith((b"WARC/", b"filedesc://"))


def response_of(record: Any, body: bytes, max_bytes: int = MAX_BODY) -> WarcResponse | None:
    """None unless the record holds an answer for an http(s) URL."""
    target = record.rec_headers.get_header("WARC-Target-URI") or ""
    if record.rec_type not in ("response", "resource") or not (url := canonical(target)):
        return None
    headers: dict[str, str] = {}
    if record.rec_type == "resource":
        status, headers["content-type"] = "200", record.content_type or ""
    elif record.http_headers:
        status = record.http_headers.get_statuscode()
        for name, value in record.http_headers.headers:
            name = name.lower()
            joined = name in headers and name not in ("location", "content-type")
            headers[name] = f"{headers[name]}, {value}" if joined else value
    else:
        return None
    if not (status.isascii() and status.isdigit()):
        return None
    headers.pop("content-length", None)
    chunked = "chunked" in headers.pop("transfer-encoding", "").lower()
    encoding = headers.pop("content-encoding", "")
    if len(body) <= max_bytes:
        body = ChunkedDataReader(io.BytesIO(body)).read() if chunked else body
        body = _decoded(body, encoding, max_bytes) if encoding else body
    date = record.rec_headers.get_header("WARC-Date") or ""
    return WarcResponse(url, int(status), headers, body, date, target)


def _decoded(body: bytes, encoding: str, max_bytes: int) -> bytes:
    reader = HTTPResponse(io.BytesIO(body), {"content-encoding": encoding}, preload_content=False)
    try:
        return reader.read(max_bytes + 1)
    except DecodeError:  # some archivers store the decoded body under the original header
        return body
