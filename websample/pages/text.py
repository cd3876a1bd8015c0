"""The words of a page that say what it is about: no code, menus, footers or cookie banners."""

import re
from functools import lru_cache
from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode

_NEVER_TEXT = frozenset(
    {"script", "style", "noscript", "template", "svg", "iframe", "select", "button", "dialog"}
)
_FRAME_TAGS = frozenset({"nav", "footer", "aside"})
_SUSPECT_TAGS = ", ".join(sorted({*_NEVER_TEXT, *_FRAME_TAGS, "div", "section", "ul"}))
_SUSPECTS = f":not(span, a, p, code):is({_SUSPECT_TAGS})"  # the commonest tags fail soonest
_FRAME_ROLES = {
    *("navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar"),
    *("dialog", "alertdialog"),
}
_CONSENT_NAME = re.compile(
    r"cookie\w{0,2}[-_]?(?:banner|bar|noti|consent|law|pop|polic|message|warn|modal|box|bot)"
    r"|consent[-_]?(?:banner|manager|modal|sdk)|onetrust|gdpr[-_]?(?:ban|bar|con|not|pop)|cmplz"
    r"|didomi|^cc-window|^cky-"
)
_CONSENT_TEXT = re.compile(r"\b(?:[Ww]e|site|partners)(?: \w+)? uses?(?: \w+)? cookies\b")
_EDGE_NAME = re.compile(
    r"(?:footer|sidebar|masthead|newsletter|related(?:[-_]\w+)?|advert|\bads|share|social)"
    r"(?:[-_]*(?:wrapper|container|area|links|widgets?|left|right|\d))?$"
    r"|^(?:site-?|page-?|top-?)?header$|^cookies?$|^consent$"
)
_MENU_NAME = re.compile(r"menu|nav(?:bar|igation)?(?![a-z])|breadcrumb")
_ONLY_DESCRIBES = re.compile(r"(?:has|with|no|is|tag|category|layout|content)[-_]")

_MAIN = "main, div[role=main]"
_CONTENT = "main, article, h1"
_PAGE_HEADER = "body > header, body > div > header"
_FOURTH_LINK = "li:nth-child(4) > a, a:nth-of-type(4)"
_SHORTEST_TEXT = 50  # characters
_LONGEST_NOTICE = 2000
_MOST_BLOCKS = 300  # bounds the work on a hostile page

Kind = Literal["frame", "edge", "menu"]
_NAMES: dict[Kind, re.Pattern[str]] = {
    "frame": _CONSENT_NAME,
    "edge": _EDGE_NAME,
    "menu": _MENU_NAME,
}


def main_text(tree: LexborHTMLParser) -> str:
    """The text of the main landmark, or else of the body, less its furniture. Prunes `tree`."""
    body = tree.body
    if body is None:
        return ""
    main = body.css_first(_MAIN)
    if main and not _in_footer(main) and len(text := _pruned_text(main)) >= _SHORTEST_TEXT:
        return text
    for header in body.css(_PAGE_HEADER):
        if not header.css_first("main, article"):
            header.decompose(recursive=False)
    text = _pruned_text(body)
    lists = [_list_around(link) for link in body.css(_FOURTH_LINK)[:_MOST_BLOCKS]]
    menus = [menu for menu in lists if menu.tag != "body" and _link_share(menu) > 0.8]
    for menu in menus:
        menu.decompose(recursive=False)
    rest = _text(body) if menus else text
    only_links = len(" ".join(rest[:5000].split())) < _SHORTEST_TEXT  # then they are its content
    return text if only_links else rest


def _in_footer(node: LexborNode) -> bool:
    """Some site builders give a footer a `main` of its own."""
    while (parent := node.parent) and parent.tag != "body":
        if (parent.id or "").startswith("footer"):
            return True
        node = parent
    return False


def _pruned_text(root: LexborNode) -> str:
    suspects = []
    for node in root.css(_SUSPECTS):
        tag = node.tag
        if tag in _NEVER_TEXT:
            node.decompose(recursive=False)
        elif kind := "frame" if tag in _FRAME_TAGS else _kind_of(node):
            suspects.append((node, kind))
    length = _length(root) if any(kind == "edge" for _, kind in suspects) else 0
    for block, kind in suspects[:_MOST_BLOCKS]:
        if block.mem_id != root.mem_id and _is_furniture(block, kind, length):
            block.decompose(recursive=False)
    text = _text(root)
    if " cookies" not in text or not _CONSENT_TEXT.search(text):
        return text
    for block in root.css("p, div, span"):  # a banner that no name gives away
        own_text = block.text(deep=False)
        is_notice = len(own_text) < _LONGEST_NOTICE and _CONSENT_TEXT.search(own_text)
        if is_notice and not block.css_first(_CONTENT):
            block.decompose(recursive=False)
    return _text(root)


def _is_furniture(block: LexborNode, kind: str, page_length: int) -> bool:
    """Names mislead: a wrapper can be named after its sidebar, and a restaurant has a menu."""
    if kind == "frame":
        return not block.css_first(_MAIN)  # an unclosed tag holds the rest of the page
    if block.css_first(_CONTENT):
        return False
    if kind == "edge" and _length(block) < max(page_length / 2, _LONGEST_NOTICE / 2):
        return True
    return _link_share(block) > 0.5


def _kind_of(block: LexborNode) -> Kind | None:
    marks = block.attributes
    if marks.get("role") in _FRAME_ROLES:
        return "frame"
    return _kind_named(marks.get("class")) or _kind_named(marks.get("id"))


@lru_cache(maxsize=8192)
def _kind_named(names: str | None) -> Kind | None:
    kinds = set(map(_kind_of_name, (names or "")[:300].lower().split()))
    return next((kind for kind in _NAMES if kind in kinds), None)


@lru_cache(maxsize=16384)
def _kind_of_name(name: str) -> Kind | None:
    if _ONLY_DESCRIBES.match(name):
        return None
    return next((kind for kind, pattern in _NAMES.items() if pattern.search(name)), None)


def _list_around(link: LexborNode) -> LexborNode:
    parent = link.parent or link
    return (parent.parent or parent) if parent.tag == "li" else parent


def _link_share(block: LexborNode) -> float:
    return sum(map(_length, block.css("a"))) / max(_length(block), 1)


def _length(node: LexborNode) -> int:
    return len(node.text(strip=True))


def _text(node: LexborNode) -> str:
    return node.text(separator=" ").strip()
