"""An HTML page, parsed once."""

from functools import cached_property

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from websample.pages.text import main_text
from websample.pages.urls import canonical


class Document:
    """A page's title, links and text. `url` is canonical.

    Finding `text` prunes the parsed tree. With `keep_markup` it prunes a copy instead, which is
    cheaper than the second parse that `tree` would otherwise need afterwards.
    """

    def __init__(self, url: str, html: str, *, keep_markup: bool = False) -> None:
        self.url = url
        self.html = html
        self._keep_markup = keep_markup
        self._tree: LexborHTMLParser | None = None
        title = self.tree.css_first("title")
        self.title = " ".join(title.text().split()) if title else ""
        base = self.tree.css_first("base[href]")
        self.base = (base and canonical(base.attrs["href"] or "", url)) or url
        hrefs = dict.fromkeys(node.attrs["href"] or "" for node in self.tree.css("a[href]"))
        targets = dict.fromkeys(map(self.resolve, hrefs))
        self.links: list[str] = [target for target in targets if target and target != url]

    @classmethod
    def from_bytes(
        cls, url: str, body: bytes, content_type: str = "", *, keep_markup: bool = False
    ) -> "Document":
        return cls(url, html_to_unicode(content_type, body)[1], keep_markup=keep_markup)

    def resolve(self, href: str) -> str | None:
        """The canonical URL that an href on this page names."""
        return canonical(href, self.base)

    @property
    def tree(self) -> LexborHTMLParser:
        """The whole markup. Do not change it."""
        if self._tree is None:
            self._tree = LexborHTMLParser(self.html)
        return self._tree

    @cached_property
    def text(self) -> str:
        """The main text, without menus, footers and banners."""
        if self._keep_markup:
            return main_text(self.tree.clone())
        tree, self._tree = self.tree, None
        return main_text(tree)
