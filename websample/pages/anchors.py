"""Each link's anchor text, and the words before and after it."""

from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from websample.pages.document import Document

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # noncharacters, which Unicode sets aside for such marks
_UNSEEN = ["script", "style", "template"]
NOWHERE = 1 << 30  # the position of a link outside the text: any slice around it is empty


class Anchor(NamedTuple):
    before: str
    text: str
    after: str


@dataclass(frozen=True, slots=True)
class AnchoredText:
    """A page's visible words, menus included. `words[starts[i] : ends[i]]` is link i's anchor."""

    words: list[str]
    starts: list[int]
    ends: list[int]


def anchors(document: Document, reach: int = 10) -> list[Anchor]:
    """For each of `document.links`, its anchor with up to `reach` words on either side."""
    page = anchored_text(document)
    words = page.words
    return [
        Anchor(
            " ".join(words[max(start - reach, 0) : start]),
            " ".join(words[start:end]),
            " ".join(words[end : end + reach]),
        )
        for start, end in zip(page.starts, page.ends, strict=True)
    ]


def anchored_text(document: Document) -> AnchoredText:
    """Where each of `document.links` sits in the text: at its first anchor that has words.

    An anchor without text, such as an image, reads as its `alt`, `aria-label` or `title`.
    """
    starts, ends = [NOWHERE] * len(document.links), [NOWHERE] * len(document.links)
    tree = document.tree.clone()
    tree.strip_tags(_UNSEEN, recursive=True)
    if tree.body is None:
        return AnchoredText([], starts, ends)
    marked = _mark_anchors(tree.body, document)
    first, *pieces = tree.body.text(separator=" ").split(_OPEN)
    words = first.split()
    for index, piece in zip(marked, pieces, strict=False):
        inside, _, outside = piece.partition(_CLOSE)
        starts[index] = len(words)
        words += inside.split()
        ends[index] = len(words)
        words += outside.replace(_CLOSE, " ").split()
    return AnchoredText(words, starts, ends)


def _mark_anchors(body: LexborNode, document: Document) -> list[int]:
    """Put marks around anchors, so that one call finds all text. Returns their links' indexes."""
    unplaced = {link: index for index, link in enumerate(document.links)}
    targets: dict[str, str | None] = {}
    marked = []
    for node in body.css("a[href]"):
        href = (node.attrs["href"] or "").partition("#")[0]
        if href not in targets:
            targets[href] = document.resolve(href)
        target = targets[href]
        if target not in unplaced:
            continue
        marked.append(unplaced[target])
        has_text = node.text(strip=True)
        label = "" if has_text else _label(node)
        if has_text or label:
            del unplaced[target]
        node.insert_before(_OPEN + label)
        node.insert_after(_CLOSE)
    return marked


def _label(node: LexborNode) -> str:
    image = node.css_first("img[alt]")
    labels = image and image.attrs["alt"], node.attrs.get("aria-label"), node.attrs.get("title")
    return next(filter(None, labels), "").strip()
