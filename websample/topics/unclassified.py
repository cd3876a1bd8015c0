"""What a model reads of a page, and why a page may get no topic."""

import re
from enum import StrEnum

from websample.pages.document import Document
from websample.topics.words import words


class Unclassified(StrEnum):
    EMPTY = "empty"
    NEEDS_JAVASCRIPT = "needs_javascript"
    OTHER_LANGUAGE = "other_language"
    UNKNOWN_WORDS = "unknown_words"
    TOO_LARGE = "too_large"
    NOT_STORED = "not_stored"  # when a run is classified again


_LONGEST_TITLE, _LONGEST_TEXT = 300, 15_000  # characters; the rest costs time and adds little
_FEWEST_WORDS = 3
_SHELL_WORDS = 40  # an application's shell has no more than a name, a notice and a spinner
_SHELL_LENGTH = 10 * _SHELL_WORDS

_SCRIPT = re.compile(r"<script(?![^>]*json)", re.IGNORECASE)
_NOTICE = re.compile(
    r"\b(?:enable|activate|turn on|requires?|needs?|without|support)\W+(?:\w+\W+)?javascript\b"
    r"|\bjavascript\W+(?:\w+\W+){0,4}?(?:enabled?|disabled|required|needed|off|unavailable)\b"
    r"|^\W*(?:\w+\W+){0,5}(?:loading|please wait)\b(?:\W*$|\s*[.…,]| please| the app)",
    re.IGNORECASE,
)
_EMPTY_ROOT = re.compile(
    r"""<(?:div[^>]{0,200}\bid=["']?(?:root|app|__next|__nuxt|___gatsby)\b|app-root)"""
    r"[^>]{0,200}>\s*</",
    re.IGNORECASE,
)


def page_text(document: Document) -> str:
    return f"{document.title[:_LONGEST_TITLE]} {document.text[:_LONGEST_TEXT]}"


def nothing_to_read(document: Document) -> Unclassified | None:
    """A title alone does not count: an application gives all its pages the same one."""
    if document.too_tangled:
        return Unclassified.TOO_LARGE
    text = document.text.strip()
    if len(text.split(maxsplit=_SHELL_WORDS)) > _SHELL_WORDS:
        return None
    text = " ".join(text.split())
    if len(text) > _SHELL_LENGTH and words(text):
        return None
    if _NOTICE.search(text) or _EMPTY_ROOT.search(document.html):
        return Unclassified.NEEDS_JAVASCRIPT
    if len(words(text)) >= _FEWEST_WORDS:
        return None
    return Unclassified.NEEDS_JAVASCRIPT if _SCRIPT.search(document.html) else Unclassified.EMPTY
