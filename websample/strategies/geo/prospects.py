"""How likely a request is to give a page at all, rather than a dead link, a redirect or a file."""

import re
import zlib
from array import array

from websample.strategies.known import KnownWeb

_ALIVE = 0.6, 0.8, 0.95, 1  # by the links found to a URL: one that many pages keep is seldom dead
_FILE = re.compile(r"\.(?:pdf|jpe?g|png|gif|webp|svg|zip|gz|mp[34]|docx?|xlsx?|pptx?|ics)$", re.I)
_FILE_IS_PAGE = 0.02
_FOLDERS = 1 << 16  # names are hashed, so that the counts stay small
_TOP_LEVEL, _FILES = _FOLDERS, _FOLDERS + 1
_GOODWILL = 8  # pages that a folder is credited with before any is requested


class Prospects:
    """Learns which first folders, such as `/go/` or `/download/`, hold no pages, on any host."""

    def __init__(self, web: KnownWeb) -> None:
        self.web = web
        self._links, self._folders = bytearray(), array("i")  # by page
        self._tried: dict[int, tuple[int, int]] = {}  # by folder: pages, and requests

    def is_new(self, page: int) -> bool:
        return page >= len(self._links) or not self._links[page]

    def linked(self, page: int) -> float:
        """Counts one more link to a URL, and gives the chance that it is a page."""
        if page >= len(self._links):
            self._folders.extend(map(_folder, self.web.urls[len(self._links) :]))
            self._links.extend(bytes(len(self._folders) - len(self._links)))
        links = self._links[page] = min(self._links[page] + 1, len(_ALIVE))
        if (folder := self._folders[page]) == _FILES:
            return _FILE_IS_PAGE
        pages, requests = self._tried.get(folder, (0, 0))
        return _ALIVE[links - 1] * (pages + _GOODWILL) / (requests + _GOODWILL)

    def hear(self, page: int, was_page: bool) -> None:
        if (folder := _folder(self.web.urls[page])) < _FOLDERS:
            pages, requests = self._tried.get(folder, (0, 0))
            self._tried[folder] = pages + was_page, requests + 1


def _folder(url: str) -> int:
    if _FILE.search(url):
        return _FILES
    parts = url.partition("?")[0].split("/", 4)
    return zlib.crc32(parts[3].encode()) % _FOLDERS if len(parts) > 4 else _TOP_LEVEL
