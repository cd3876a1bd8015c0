"""When pages at different URLs are the same page."""

import re
from hashlib import blake2b

from websample.pages.document import Document

PAGING = re.compile(r"(?:[?&](?:page|paged|pg|p|start|offset|from|skip)=|/page/)\d+", re.I)

# A long mix of letters and digits: a session id, unless the content says otherwise.
_TOKEN = re.compile(r"(?<=[=/])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16,}(?=[&/]|$)", re.I)
_SPELLING = re.compile(r"^https?://(?:www\.)?|/(?:(?:index|default)\.\w{3,5})?(?=\?|$)", re.I)


def without_tokens(url: str) -> str:
    return _TOKEN.sub("*", url)


def page_identity(document: Document, canonical: str | None) -> int:
    """A number that pages share when they are copies under one address, loosely spelled.

    The scheme, `www`, a closing slash or `index.html` and `rel=canonical` are all spelling. Titles
    must agree as well, since sites often get canonical links wrong.
    """
    address = _SPELLING.sub("", document.url)
    if canonical and canonical != document.url and not PAGING.search(address):
        claimed = _SPELLING.sub("", canonical)
        # A template that names the home page everywhere, or drops `?id=`, is a common mistake.
        to_home = "/" not in claimed and "?" not in claimed
        if not to_home or ("/" not in address and not re.search(r"=\d+(?:&|$)", address)):
            address = claimed
    masked = without_tokens(address)
    content = document.title if masked == address else document.title + document.text
    digest = blake2b(f"{masked} {content}".encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1
