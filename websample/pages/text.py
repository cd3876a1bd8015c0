"""The words of a page that say what it is about: no code, menus, footers or cookie banners."""

import re
from functools import lru_cache
from itertools import islice
from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode

_NEVER_TEXT = [
    *("script", "style", "noscript", "template", "svg", "iframe", "select", "button", "dialog"),
]
_FRAME_TAGS = ("nav", "footer", "aside")
_FRAME_ROLES = {
    *("navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar"),
    *("dialog", "alertdialog"),
}
_CONSENT_NAME = re.compile(
    r"cookie\w{0,2}[-_]?(?:banner|bar|notice|consent|law|pop|polic|message|warn|modal|box|bot|notif)"
    r"|consent[-_]?(?:banner|manager|modal|sdk)|onetrust|gdpr|cmplz|didomi|\bcc-window|\bcky-"
)
_CONSENT_TEXT = re.compile(r"\b(?:[Ww]e|site|partners)(?: \w+)? uses?(?: \w+)? cookies\b")
_EDGE_NAME = re.compile(
    r"(?<![a-z])(?:footer|sidebar|masthead|newsletter|related|advert|ads|comments|share|social)"
    r"(?![a-z])|^(?:site-?|page-?|top-?)?header$|^cookies?$"
)
_MENU_NAME = re.compile(r"menu|nav(?:bar|igation)?(?![a-z])|breadcrumb")
_ONLY_DESCRIBES = re.compile(r"(?:has|with|no|is|tag|category|layout)[-_]")

_CONTENT = "main, article, h1"
_FOURTH_LINK = "li:nth-child(4) > a, a:nth-of-type(4)"
_SHORTEST_TEXT = 50  # characters
_MOST_BLOCKS = 300  # bounds the work on a hostile page

Kind = Literal["frame", "edge", "menu"]


def main_text(tree: LexborHTMLParser) -> str:
    """The text of the main landmark, or else of the body, less its furniture. Prunes `tree`."""
    body = tree.body
    if body is None:
        return ""
    main = body.css_first("main, div[role=main]")
    if main and len(text := _pruned_text(main)) >= _SHORTEST_TEXT:
        return text
    for header in body.css("body > header, body > div > header, center > header"):
        if not header.css_first("main, article"):
            header.decompose(recursive=False)
    text = _pruned_text(body)
    menus = [_list_around(link) for link in body.css(_FOURTH_LINK)[:_MOST_BLOCKS]]
    menus = [menu for menu in menus if menu.tag != "body" and _link_share(menu) > 0.8]
    for menu in menus:
        menu.decompose(recursive=False)
    rest = _text(body) if menus else text
    return rest if len(" ".join(rest[:5000].split())) >= _SHORTEST_TEXT else text  # an index


def _pruned_text(root: LexborNode) -> str:
    root.strip_tags(_NEVER_TEXT)
    blocks = (
        (block, _kind_of(block)) for block in root.css("div, section, ul, nav, footer, aside")
    )
    length = 0
    for block, kind in islice(((b, k) for b, k in blocks if k and b != root), _MOST_BLOCKS):
        if kind == "frame":
            remove = not block.css_first("main, div[role=main]")  # an unclosed tag holds the rest
        elif block.css_first(_CONTENT) and kind == "menu":
            remove = False
        elif kind == "menu":  # a restaurant's has few links
            remove = _link_share(block) > 0.5
        else:
            length = length or len(_text(root))
            remove = len(_text(block)) < length / 2 or _link_share(block) > 0.5
            remove = remove and not block.css_first(_CONTENT)
        if remove:
            block.decompose(recursive=False)
    text = _text(root)
    if " cookies" in text and _CONSENT_TEXT.search(text):
        for block in root.css("p, div, span"):
            if _CONSENT_TEXT.search(block.text(deep=False)) and not block.css_first(_CONTENT):
                block.decompose(recursive=False)
        return _text(root)
    return text


def _kind_of(block: LexborNode) -> Kind | None:
    if block.tag in _FRAME_TAGS:
        return "frame"
    marks = block.attributes
    if marks.get("role") in _FRAME_ROLES:
        return "frame"
    return _kind_named(marks.get("class")) or _kind_named(marks.get("id"))


@lru_cache(maxsize=8192)
def _kind_named(names: str | None) -> Kind | None:
    kept = [name for name in (names or "")[:300].lower().split() if not _ONLY_DESCRIBES.match(name)]
    if any(map(_CONSENT_NAME.search, kept)):
        return "frame"
    if any(map(_EDGE_NAME.search, kept)):
        return "edge"
    return "menu" if any(map(_MENU_NAME.search, kept)) else None


def _list_around(link: LexborNode) -> LexborNode:
    parent = link.parent or link
    return (parent.parent or parent) if parent.tag == "li" else parent


def _link_share(block: LexborNode) -> float:
    linked = sum(len(link.text(strip=True)) for link in block.css("a"))
    return linked / max(len(block.text(strip=True)), 1)


def _text(node: LexborNode) -> str:
    return node.text(separator=" ").strip()
