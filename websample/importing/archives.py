"""A run from WARCs. Each response is read and classified as a crawl would."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from websample.errors import UserError
from websample.files.text import Damaged
from websample.files.warc import MAX_BODY, WarcResponse, read_warc
from websample.importing.labels import Labels
from websample.importing.log import ImportLog
from websample.pages.domains import domain_of
from websample.pages.outcome import Outcome
from websample.pages.reading import read_response, redirected, unread
from websample.store.base import Store, StoredPage
from websample.store.open import open_store
from websample.strategies.planner import Reply
from websample.topics.model import TopicModel

BATCH_PAGES = 100
BATCH_BYTES = 2**22
_NO_WHOLE_ANSWER = (100, 101, 102, 103, 206, 304)


@dataclass
class PageReader:
    """Runs in each worker. It stores the pages itself, so that only their links travel back."""

    location: str
    run: str
    topics: TopicModel | Labels
    keep_html: bool

    def __call__(self, responses: list[WarcResponse]) -> list[Reply]:
        pages, replies = zip(*map(self._read, responses), strict=True)
        self._store.put_pages(self.run, pages)
        return list(replies)

    @cached_property
    def _store(self) -> Store:
        return open_store(self.location)

    def _read(self, response: WarcResponse) -> tuple[StoredPage, Reply]:
        url, status = response.url, response.status
        reading = read_response(url, status, response.headers, response.body[:MAX_BODY])
        if len(response.body) > MAX_BODY and reading.document:
            reading = unread(url, Outcome.TOO_LARGE, f"over {MAX_BODY:,} bytes", status=status)
        page = StoredPage(reading.fields | {"domain": domain_of(url), "fetched_at": response.date})
        if document := reading.document:
            if isinstance(self.topics, Labels):
                self.topics.apply(page)
            else:
                found = self.topics.classify(document)
                page.probabilities = found.probabilities
                page.fields.update(found.fields())
            if self.keep_html and not page.fields["noindex"]:
                page.html = document.utf8
        reply = Reply(url, reading.outcome, reading.links, reading.nofollow)
        reply.identity = reading.identity
        return page, reply


class Responses:
    """One response for each URL, in batches: its first success, or else its last failure."""

    def __init__(self, paths: Sequence[Path], log: ImportLog, skip_damage: bool) -> None:
        self.damaged: list[Path] = []
        self._paths, self._log, self._skip_damage = paths, log, skip_damage

    def __iter__(self) -> Iterator[list[WarcResponse]]:
        batch, size = [], 0
        for response in self._chosen():
            batch.append(response)
            size += len(response.body)
            if len(batch) >= BATCH_PAGES or size >= BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _chosen(self) -> Iterator[WarcResponse]:
        succeeded: set[str] = set()
        failed: dict[str, WarcResponse] = {}
        for response in self._all():
            self._log.beat()
            url = response.url
            if url in succeeded or response.status in _NO_WHOLE_ANSWER:
                continue
            if not self._log.ids:
                self._log.ids.of([url])  # the default seed
            if 200 <= response.status < 300:
                succeeded.add(url)
                failed.pop(url, None)
                yield response
            else:
                response.body = b""
                failed[url] = response
        yield from failed.values()

    def _all(self) -> Iterator[WarcResponse]:
        for path in self._paths:
            try:
                yield from read_warc(path)
            except Damaged as error:
                if not self._skip_damage:
                    raise UserError(f"{error}, or keep its good part with --skip-damage") from None
                self.damaged.append(path)


def log_replies(log: ImportLog, batches: Iterator[list[Reply]]) -> None:
    """As in a crawl, a copy of an earlier page becomes a redirect to it."""
    ids = log.ids
    originals: dict[int, str] = {}
    for replies in batches:
        copies = {}
        for reply in replies:
            url, page = reply.url, ids[reply.url]
            original = originals.setdefault(reply.identity, url) if reply.identity else url
            if original == url:
                log.add_page(page, reply.outcome, ids.of(reply.links), ids.of(reply.nofollow))
            else:
                copies[url] = original
                log.add_page(page, Outcome.REDIRECTED, [ids[original]])
        if copies:
            _store_as_redirects(log, copies)
    if not log.outcomes:
        raise UserError("these files hold no HTTP responses. Give WARCs, not WAT or WET files")


def _store_as_redirects(log: ImportLog, copies: dict[str, str]) -> None:
    kept = ("status", "content_type", "domain", "fetched_at")
    pages = []
    for page in log.store.pages(log.run, fields=kept, urls=list(copies)):
        url = page.fields.pop("url")
        reading = redirected(url, copies[url], "a copy of that page", **page.fields)
        pages.append(StoredPage(reading.fields))
    log.store.put_pages(log.run, pages)
