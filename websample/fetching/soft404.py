"""Finds the page that a site serves, with status 200, for addresses that it does not have."""

import asyncio
import secrets
from collections import OrderedDict
from urllib.parse import unquote

from websample.pages.document import Document
from websample.pages.outcome import Outcome
from websample.pages.reading import is_notice
from websample.pages.urls import origin_of
from websample.sources.base import Http

_APOLOGIES = (
    *("404", "not found", "t be found", "t find", "t exist", "no longer", "nothing here"),
    *("no such page", "nicht gefunden", "introuvable", "no encontrada"),
)
_FEWEST_WORDS = 3
_REMEMBERED = 20_000


class Soft404s:
    """Asks a site for a made-up address, once, but only after one of its pages looks like one.

    A page looks like one if it is a short apology, or has the same words as another.
    """

    def __init__(self, http: Http) -> None:
        self._http = http
        self._seen: OrderedDict[tuple[str, int], None] = OrderedDict()
        self._probes: dict[str, asyncio.Future[int | None]] = {}

    async def matches(self, document: Document) -> bool:
        origin, text = origin_of(document.url), document.text
        # Some sites answer with their home page, and a JavaScript shell is the same everywhere.
        if document.url == f"{origin}/" or len(text.split(maxsplit=_FEWEST_WORDS)) < _FEWEST_WORDS:
            return False
        notice = is_notice(document)
        words = _fingerprint(document, notice)
        if origin not in self._probes:
            if (origin, words) not in self._seen and not (notice and _apologises(text)):
                self._seen[origin, words] = None
                if len(self._seen) > _REMEMBERED:
                    self._seen.popitem(last=False)
                return False
            self._probes[origin] = asyncio.ensure_future(self._probe(origin))
        return await self._probes[origin] == words

    async def _probe(self, origin: str) -> int | None:
        url = f"{origin}/{secrets.token_hex(6)}-no-such-page"
        answer = await self._http.get(url)
        if answer.outcome is not Outcome.FETCHED or answer.url == f"{origin}/":
            return None
        document = Document.from_bytes(
            answer.url, answer.body, answer.headers.get("content-type", "")
        )
        return _fingerprint(document, is_notice(document))


def _apologises(text: str) -> bool:
    return any(map(text.lower().__contains__, _APOLOGIES))


def _fingerprint(document: Document, notice: bool) -> int:
    if not notice:
        return hash((document.title, len(document.text), document.text[-500:]))
    # An apology often repeats the address.
    address = document.url.split("/", 3)[3]
    said = " ".join([document.title, document.text, *document.hrefs])
    for form in {address, unquote(address)}:
        said = said.replace(f"/{form}", "") if len(form) < 8 else said.replace(form, "")
    return hash(said.replace("/", ""))
