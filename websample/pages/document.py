"""An HTML page, parsed once."""

from collections import Counter
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from w3lib.encoding import html_to_unicode

from websample.pages.nesting import too_tangled
from websample.pages.text import main_text
from websample.pages.urls import canonical, origin_of

# Pages of a site share most of their hrefs.
_cached_canonical = lru_cache(maxsize=32768)(canonical)
_RARE_LINKS = "base[href], a[rel~=nofollow i][href]"  # together, to walk the tree once


class Document:
    """A page's title, links and text. `url` is canonical.

    Finding `text` prunes the parsed tree. With `keep_markup` it prunes a copy instead, which is
    cheaper than the second parse that `tree` would otherwise need afterwards. A page that is
    `too_tangled` to parse in good time reads as an empty one.
    """

    def __init__(self, url: str, html: str, *, keep_markup: bool = False) -> None:
        self.url = url
        self.html = html
        self.utf8 = html.encode(errors="replace")
        self.too_tangled = too_tangled(self.utf8)
        self._keep_markup = keep_markup
        self._tree: LexborHTMLParser | None = None
        tree = self.tree
        title = tree.css_first("title")
        self.title = " ".join(title.text().split()) if title else ""
        rare = [(node.tag, node.attrs["href"] or "") for node in tree.css(_RARE_LINKS)]
        self.nofollow_hrefs = [href for tag, href in rare if tag == "a"]
        bases = (canonical(href, url) for tag, href in rare if tag == "base")
        self.base = next(bases, None) or url
        self._root = origin_of(self.base) + "/"
        self._folder = self.base.partition("?")[0].rpartition("/")[0] + "/"
        # How many anchors have each href, without its fragment.
        self.hrefs = Counter(
            [(a.attrs["href"] or "").partition("#")[0] for a in tree.css("a[href]")]
        )
        self.targets = {href: self.resolve(href) for href in self.hrefs}
        targets = dict.fromkeys(self.targets.values())
        self.links: list[str] = [target for target in targets if target and target != url]

    @classmethod
    def from_bytes(
        cls, url: str, body: bytes, content_type: str = "", *, keep_markup: bool = False
    ) -> "Document":
        """Decodes the body as a browser would."""
        return cls(url, html_to_unicode(content_type, body, url=url)[1], keep_markup=keep_markup)

    def resolve(self, href: str) -> str | None:
        """The canonical URL that an href on this page names."""
        href = href.partition("#")[0]
        if not href:
            return self.base
        # The less of the base that goes into the key, the more often the cache answers.
        if href.startswith(("/", "https://", "http://")):
            return _cached_canonical(href, self._root)
        if (href[0].isalnum() or href[0] in "._") and ":" not in href:
            return _cached_canonical(href, self._folder)
        return canonical(href, self.base)

    @property
    def tree(self) -> LexborHTMLParser:
        """The whole markup. Do not change it."""
        if self._tree is None:
            markup = b"" if self.too_tangled else self.utf8
            self._tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
        return self._tree

    def take_tree(self) -> LexborHTMLParser:
        """The tree, for the caller to change. Whoever wants it next pays for another parse."""
        tree, self._tree = self.tree, None
        return tree

    @cached_property
    def text(self) -> str:
        """The main text, without menus, footers and banners."""
        return main_text(self.tree.clone() if self._keep_markup else self.take_tree())
