"""Reading the HTTP responses in WARC and ARC files."""

import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParser

from websample.errors import UserError
from websample.files.text import FileName, open_bytes
from websample.pages.urls import canonical

MAX_BODY = 2**25
_MAX_HEAD = 2**20
_HEAD_PARSER = StatusAndHeadersParser([], verify=False)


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
    for record, block in warc_records(path, max_bytes):
        if response := response_of(record, block, max_bytes):
            yield response


def warc_records(path: FileName, max_bytes: int = MAX_BODY) -> Iterator[tuple[Any, bytes]]:
    """warcio's records with their blocks. The file may be gzipped whole or record by record."""
    with open_bytes(path) as stream:
        if not _begins_archive(stream):
            raise UserError(f"{path} is not a WARC file. Give a .warc or .warc.gz file")
        eager = SimpleNamespace(read=stream.read1)  # damage further on must not cost this record
        # HTTP is parsed later, since here warcio would pass over a record cut off before it.
        records = ArchiveIterator(eager, no_record_parse=True, arc2warc=True, block_size=2**16)
        try:
            for record in records:
                if not record.rec_headers.get_header("Content-Length"):
                    raise zlib.error
                block = record.raw_stream.read(max_bytes + _MAX_HEAD)
                while record.raw_stream.read(2**16):
                    pass
                if record.raw_stream.limit:
                    raise zlib.error
                yield record, block
        except ArchiveLoadFailed:
            raise zlib.error from None


def _begins_archive(stream: io.BufferedReader) -> bool:
    return stream.peek(64).lstrip().startswith((b"WARC/", b"filedesc://"))


def response_of(record: Any, block: bytes, max_bytes: int = MAX_BODY) -> WarcResponse | None:
    """None unless the record holds an answer for an http(s) URL."""
    target = record.rec_headers.get_header("WARC-Target-URI") or ""
    if record.rec_type not in ("response", "resource") or not (url := canonical(target)):
        return None
    headers: dict[str, str] = {}
    rest = io.BytesIO(block)
    if record.rec_type == "resource":
        status, headers["content-type"] = "200", record.content_type or ""
    elif block.startswith(b"HTTP/"):
        head = _HEAD_PARSER.parse(rest)
        status = head.get_statuscode()
        for name, value in head.headers:
            name = name.lower()
            joined = name in headers and name not in ("location", "content-type")
            headers[name] = f"{headers[name]}, {value}" if joined else value
    else:
        return None
    if not (status.isascii() and status.isdigit()):
        return None
    body = rest.read(max_bytes + 1)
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
