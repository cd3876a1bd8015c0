"""From an HTTP response to its outcome and fields, for crawls and imports alike."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from websample.pages.directives import read_directives
from websample.pages.document import Document
from websample.pages.identity import page_identity
from websample.pages.nesting import MAX_NESTING
from websample.pages.outcome import Outcome
from websample.pages.urls import canonical

MAX_LINKS = 50_000
HTML_TYPES = ("text/html", "application/xhtml+xml")
REDIRECT_STATUSES = (301, 302, 303, 307, 308)

_LOOKS_LIKE_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|!--)", re.I)
_CHALLENGE_TITLE = re.compile(
    r"(?:just a moment|attention required! \| cloudflare|access denied|pardon our interruption"
    r"|are you a (?:robot|human)|robot check|verif(?:y|ying) (?:that )?you are (?:a )?human"
    r"|checking your browser.*|making sure you.re not a bot|ddos-guard|client challenge)\W*",
    re.I,
)
_NOT_FOUND = (
    r"(?:error\W*)?(?:404\W*)?(?:error\W*)?(?:(?:sorry|oops)\W*)?(?:(?:page|file) )?not found"
    r"(?:\W*404)?|(?:error\W*)?404(?:\W*error)?|seite nicht gefunden|page (?:introuvable|non "
    r"trouvée)|página no encontrada|pagina non trovata|página não encontrada|страница не найдена"
)
_NOT_FOUND_TITLE = re.compile(rf"(?:.* [|–—-] )?(?:{_NOT_FOUND})\W*?(?: [|–—-] .*)?", re.I)
_NOTICE_LENGTH = 1000  # an article with such a title is longer


@dataclass(slots=True)
class Reading:
    """`fields` start the stored page. A redirect's one link is its target."""

    outcome: Outcome
    fields: dict[str, Any]
    links: list[str] = field(default_factory=list)
    nofollow: list[str] = field(default_factory=list)
    document: Document | None = None
    identity: int = 0


def unread(url: str, outcome: Outcome, reason: str | None, **fields: Any) -> Reading:
    """The reading of a URL that gave no page. It has a fetched page's keys, for CSV feeds."""
    blank = dict.fromkeys(
        ("status", "redirect", "content_type", "size", "domain", "title", "language", "topic")
    )
    fields = {"url": url, "outcome": outcome.value, "reason": reason} | blank | fields
    return Reading(outcome, fields | {"unclassified": None, "noindex": False, "links": []})


def redirected(url: str, target: str, reason: str | None = None, **fields: Any) -> Reading:
    reading = unread(url, Outcome.REDIRECTED, reason, **fields, redirect=target)
    reading.links = [target]
    return reading


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def status_outcome(status: int) -> Outcome:
    if 200 <= status < 300:
        return Outcome.FETCHED
    if status in REDIRECT_STATUSES:
        return Outcome.REDIRECTED
    if status in (401, 402, 403, 406, 407, 451, 999):
        return Outcome.REFUSED
    if status in (429, 503):
        return Outcome.THROTTLED
    if status in (408, 504):
        return Outcome.TIMED_OUT
    return Outcome.SERVER_ERROR if status >= 500 else Outcome.DEAD


def read_response(
    url: str, status: int, headers: Mapping[str, str], body: bytes, *, keep_markup: bool = False
) -> Reading:
    """`url` is canonical, header names are in lower case, and `body` is decompressed."""
    content_type = headers.get("content-type", "")
    kind = media_type(content_type) or ("text/html" if _LOOKS_LIKE_HTML.match(body) else None)
    known: dict[str, Any] = {"status": status, "content_type": kind}
    outcome = status_outcome(status)
    if headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in headers:
        return unread(url, Outcome.REFUSED, "a challenge page", **known)
    if outcome is Outcome.REDIRECTED:
        target = canonical(headers.get("location", ""), url)
        if target is None or target == url:
            return unread(url, Outcome.DEAD, "a redirect that leads nowhere", **known)
        return redirected(url, target, **known)
    if outcome is not Outcome.FETCHED:
        return unread(url, outcome, f"HTTP {status}", **known)
    if kind not in HTML_TYPES:
        return unread(url, Outcome.NOT_HTML, kind, **known)
    known["size"] = len(body)
    document = Document.from_bytes(url, body, content_type, keep_markup=keep_markup)
    return _read_page(document, headers, known)


def _read_page(document: Document, headers: Mapping[str, str], known: dict[str, Any]) -> Reading:
    url, title = document.url, document.title[:1000]
    if document.too_tangled:
        return unread(url, Outcome.TOO_LARGE, f"markup nested over {MAX_NESTING} deep", **known)
    if len(document.links) > MAX_LINKS:
        return unread(url, Outcome.TOO_LARGE, f"over {MAX_LINKS} links", **known)
    told = read_directives(document, headers.get("x-robots-tag", ""), headers.get("refresh", ""))
    if told.refresh:
        return redirected(url, told.refresh, "a meta refresh", **known)
    if _CHALLENGE_TITLE.fullmatch(title) and is_notice(document):
        return unread(url, Outcome.REFUSED, "a challenge page", **known)
    if _NOT_FOUND_TITLE.fullmatch(title) and is_notice(document):
        return unread(url, Outcome.DEAD, "a soft 404", **known)
    fields = unread(url, Outcome.FETCHED, None, **known, title=title).fields
    fields["noindex"], fields["links"] = told.noindex, document.links
    identity = page_identity(document, told.canonical)
    return Reading(Outcome.FETCHED, fields, document.links, told.nofollow, document, identity)


def is_notice(document: Document) -> bool:
    """Whether the page says too little to be more than a notice."""
    text = document.text
    if len(text) > 10 * _NOTICE_LENGTH:
        return False
    return len(text) - sum(map(text.count, " \n\t")) < _NOTICE_LENGTH
