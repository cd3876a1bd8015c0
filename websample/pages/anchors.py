"""A page's text, with each link's anchor marked in it."""

from selectolax.lexbor import LexborNode

from websample.pages.document import Document

OPEN, CLOSE, EDGE = "\ufdd0", "\ufdd1", "\ufdd2"  # Unicode sets these aside for private marks
_BLOCKS = frozenset({"p", "li", "dd", "dt", "div", "figcaption", "h1", "h2", "h3", "h4"})
_UNSEEN = ["script", "style", "template"]


def marked_text(document: Document, separator: str = " ") -> tuple[str, list[int]]:
    """The visible text with `OPEN` and `CLOSE` around anchors, and each one's index in `links`.

    `EDGE` stands at both ends of a paragraph or list item that holds an anchor. A link marked twice
    had no words the first time. An image reads as its `alt`, or the link's `aria-label` or `title`.
    """
    tree = document.take_tree()
    tree.strip_tags(_UNSEEN)
    if tree.body is None:
        return "", []
    marked = _mark_anchors(tree.body, document)
    return tree.body.text(separator=separator), marked


def _mark_anchors(body: LexborNode, document: Document) -> list[int]:
    unplaced = {link: index for index, link in enumerate(document.links)}
    marked, last_block = [], 0
    for node in body.css("a[href]"):
        target = document.targets.get((node.attrs["href"] or "").partition("#")[0])
        if target not in unplaced:
            continue
        marked.append(unplaced[target])
        has_text = node.text(strip=True)
        label = "" if has_text else _label(node)
        if has_text or label:
            del unplaced[target]
        node.insert_before(f"{OPEN} {label}")
        node.insert_after(CLOSE)
        if (block := node.parent) and block.mem_id != last_block and block.tag in _BLOCKS:
            last_block = block.mem_id
            block.insert_before(EDGE)
            block.insert_after(EDGE)
    return marked


def _label(node: LexborNode) -> str:
    image = node.css_first("img[alt]")
    alt = image.attrs["alt"] if image else None
    return (alt or node.attrs.get("aria-label") or node.attrs.get("title") or "").strip()
