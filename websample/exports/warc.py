"""A run as a WARC. A run keeps no raw traffic, so the responses are rebuilt from its pages."""

from http.client import responses
from io import BytesIO
from typing import Any, BinaryIO

import numpy as np
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from websample import __version__
from websample.errors import UserError
from websample.exports.pages import pages_in_order
from websample.pages.outcome import Outcome
from websample.pages.reading import status_outcome
from websample.store.base import StoredPage
from websample.store.run import Run

_FIELDS = ("outcome", "status", "redirect", "content_type", "fetched_at")
# For a page whose status hid its outcome, such as a soft 404 or a meta refresh.
_PLAIN_STATUS = {Outcome.REDIRECTED: 301, Outcome.DEAD: 404, Outcome.REFUSED: 403}


def write_warc(run: Run, stream: BinaryIO, *, gzip: bool) -> int:
    """Returns the number of fetched pages that were left out for want of their HTML."""
    writer = WARCWriter(stream, gzip=gzip, warc_version="1.1")
    about = {
        "software": f"websample {__version__}",
        "description": "Responses rebuilt from stored pages. Bodies are recoded as UTF-8, and "
        "the original headers were not kept.",
    }
    writer.write_record(writer.create_warcinfo_record("", about))
    lacking = 0
    for _, page in pages_in_order(run, np.arange(len(run.graph.pages)), _FIELDS, html=True):
        if page.fields["outcome"] == Outcome.FETCHED and page.html is None:
            lacking += 1
        elif record := _record(writer, page):
            writer.write_record(record)
    if lacking == run.graph.fetched.sum():
        raise UserError(f"{run.info.name!r} keeps no HTML. Export its pages or its links instead")
    return lacking


def _record(writer: Any, page: StoredPage) -> Any:
    fields = page.fields
    outcome, status = Outcome(fields["outcome"]), fields.get("status")
    if status and outcome is not Outcome.NOT_HTML and status_outcome(status) is not outcome:
        status = _PLAIN_STATUS.get(outcome)
    if not status:  # no server answered
        return None
    body = page.html or b""
    kind = "text/html; charset=utf-8" if outcome is Outcome.FETCHED else fields.get("content_type")
    headers = {"Content-Type": kind, "Location": fields.get("redirect")}
    http = StatusAndHeaders(
        f"{status} {responses.get(status, 'Unknown')}",
        [(name, " ".join(value.split())) for name, value in headers.items() if value]
        + [("Content-Length", str(len(body)))],
        protocol="HTTP/1.1",
    )
    described = {"WARC-Truncated": "unspecified"} if outcome is Outcome.NOT_HTML else {}
    if date := fields.get("fetched_at"):
        described["WARC-Date"] = date.replace("+00:00", "Z")
    return writer.create_warc_record(
        fields["url"], "response", BytesIO(body), len(body), "", described, http_headers=http
    )
