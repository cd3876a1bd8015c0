"""Reading the HTTP responses in WARC and ARC files."""

import io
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
        return stream.peek(64).lstrip().startswith((b"WARC/", b"filedesc://"))


def read_warc(path: FileName, *, max_bytes: int = MAX_BODY) -> Iterator[WarcResponse]:
    """Stream the responses for http(s) URLs, of any status, in the file's order."""
    for record in warc_records(path):
        if response := response_of(record, max_bytes):
            yield response


def warc_records(path: FileName) -> Iterator[Any]:
    """warcio's records, from a file that is plain, or gzipped whole or record by record."""
    with open_bytes(path) as stream:
        if not stream.peek(64).lstrip().startswith((b"WARC/", b"filedesc://")):
            raise UserError(f"{path} is not a WARC file. Give a .warc or .warc.gz file")
        try:
            for record in ArchiveIterator(stream, arc2warc=True, block_size=2**16):
                if record.length is None:
                    raise EOFError
                yield record
                while record.raw_stream.read(2**16):
                    pass
                if getattr(record.raw_stream, "limit", 0):
                    raise EOFError
        except (ArchiveLoadFailed, AttributeError):  # warcio's word for a header without its URL
            raise EOFError from None


def response_of(record: Any, max_bytes: int = MAX_BODY) -> WarcResponse | None:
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
    body = record.raw_stream.read(max_bytes + 1)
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
