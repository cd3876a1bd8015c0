"""Reading one sitemap, in any form that sitemaps.org allows: XML, an index, a feed or text."""

import re
import zlib
from dataclasses import dataclass, field
from xml.parsers import expat

from w3lib.encoding import read_bom

MAX_BYTES = 50 * 2**20  # the protocol's own limit, unpacked
MAX_ELEMENTS = 2_000_000

# Below the root, by the root's name.
_URL_PATHS = {
    "urlset": ("url", "loc"),
    "sitemapindex": ("sitemap", "loc"),
    "rss": ("channel", "item", "link"),
    "feed": ("entry", "link"),
}
_BARE_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_LISTED_URL = re.compile(r"^[ \t]*(https?://[^\r\n]+)", re.IGNORECASE | re.MULTILINE)


@dataclass
class Sitemap:
    """`urls` are as written. Those of an index are other sitemaps."""

    urls: list[str] = field(default_factory=list)
    index: bool = False
    cut_off: bool = False


def parse_sitemap(body: bytes) -> Sitemap | None:
    """None for what is no sitemap, such as an error page. A damaged one gives what came first."""
    cut_off = False
    if body.startswith(b"\x1f\x8b"):
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
        try:
            body = unpacker.decompress(body, MAX_BYTES)
        except zlib.error:
            return Sitemap(cut_off=True)
        cut_off = not unpacker.eof
    cut_off |= len(body) > MAX_BYTES
    encoding, mark = read_bom(body)
    text = body[len(mark or b"") : MAX_BYTES].decode(encoding or "utf-8", "replace").lstrip()
    if text.startswith("<"):
        sitemap = _XmlReader().read(text)
    else:
        urls = [url.strip() for url in _LISTED_URL.findall(text)]
        sitemap = Sitemap(urls[:-1] if cut_off else urls) if urls else None
    if sitemap:
        sitemap.cut_off |= cut_off
    return sitemap


class _Refused(Exception):
    pass


class _XmlReader:
    """Keeps no tree, so that memory follows the number of URLs."""

    def __init__(self) -> None:
        self._sitemap: Sitemap | None = None
        self._urls: list[str] = []
        self._path: list[str] = []
        self._url_path: list[str] = []
        self._text: list[str] = []
        self._elements = 0

    def read(self, text: str) -> Sitemap | None:
        parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = self._refuse
        try:
            # Many generators leave the ampersands of queries unescaped.
            parser.Parse(_BARE_AMPERSAND.sub(b"&amp;", text.encode()), True)
        except (expat.ExpatError, _Refused):
            if self._sitemap and self._path:
                self._sitemap.cut_off = True
        return self._sitemap

    def _refuse(self, *_: object) -> None:
        raise _Refused

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements == 1:
            root = name.rpartition(":")[2]
            if root not in _URL_PATHS:
                raise _Refused
            prefix = name.removesuffix(root)
            self._url_path = [prefix + step for step in (root, *_URL_PATHS[root])]
            self._sitemap = Sitemap(self._urls, index=root == "sitemapindex")
        elif self._elements > MAX_ELEMENTS or not self._path:
            raise _Refused
        self._path.append(name)
        self._text.clear()
        if "href" in attributes and attributes.get("rel", "alternate") == "alternate":
            self._text.append(attributes["href"])

    def _end(self, name: str) -> None:
        if self._path == self._url_path and (url := "".join(self._text).strip()):
            self._urls.append(url.replace("&amp;", "&"))  # escaped twice, or inside CDATA
        self._path.pop()
