"""The links in WARC files, and in WAT files, which describe a WARC's records in JSON."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import orjson

from websample.errors import UserError
from websample.files.warc import WarcResponse, response_of, warc_records
from websample.pages.outcome import Outcome
from websample.pages.reading import read_response
from websample.pages.urls import canonical
from websample.sources.index import PageLinks


def archive_links(path: Path) -> Iterator[PageLinks]:
    found = False
    for record, block in warc_records(path):
        if record.rec_type == "metadata" and record.content_type == "application/json":
            page = _described_links(block)
        else:
            page = _response_links(response) if (response := response_of(record, block)) else None
        if page and page.links:
            found = True
            yield page
    if not found:
        raise UserError(f"{path} holds no page with links. Give a WARC of responses, or its WAT")


def _response_links(response: WarcResponse) -> PageLinks:
    reading = read_response(response.url, response.status, response.headers, response.body)
    nofollow = set(reading.nofollow)
    links = [link for link in reading.links if link not in nofollow]
    return PageLinks(response.url, links, reading.outcome is Outcome.REDIRECTED)


def _described_links(description: bytes) -> PageLinks | None:
    try:
        envelope = orjson.loads(description)["Envelope"]
        url = canonical(envelope["WARC-Header-Metadata"]["WARC-Target-URI"].strip("<>"))
        response = envelope["Payload-Metadata"]["HTTP-Response-Metadata"]
        status = str(response["Response-Message"]["Status"])
    except (orjson.JSONDecodeError, KeyError, TypeError):  # it describes something else
        return None
    headers = {name.lower(): str(value) for name, value in response.get("Headers", {}).items()}
    if url and status.startswith("3") and (target := canonical(headers.get("location", ""), url)):
        return PageLinks(url, [target], redirect=True)
    if url and status.startswith("2"):
        return PageLinks(url, _anchors(url, response.get("HTML-Metadata", {})))
    return None


def _anchors(url: str, html: Mapping[str, Any]) -> list[str]:
    head = html.get("Head", {})
    for meta in head.get("Metas", ()):
        if meta.get("name", "").lower() == "robots" and _says_nofollow(meta.get("content", "")):
            return []
    base = canonical(head.get("Base", ""), url) or url
    hrefs = [
        link.get("url", "")
        for link in html.get("Links", ())
        if link.get("path") in ("A@/href", "AREA@/href") and not _says_nofollow(link.get("rel", ""))
    ]
    # Older WAT files leave a page's entities as they stood.
    targets = dict.fromkeys(canonical(href.replace("&amp;", "&"), base) for href in hrefs)
    return [target for target in targets if target]


def _says_nofollow(words: str) -> bool:
    return "nofollow" in words.lower()
