"""What a page says about each of its links, in 44 bytes a link."""

import base64
from typing import Any
from urllib.parse import unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from websample.pages.anchors import CLOSE, OPEN, marked_text
from websample.pages.document import Document
from websample.strategies.focus.goals import Goal
from websample.strategies.focus.lexicon import KEYS, OPENING, TERM, Terms

# Spans of words: a link's anchor; the end of its URL; the words beside it, up to the next link
# or the end of the paragraph; and a wide window around it.
SPANS = ("anchor", "url", "beside", "around")
# Of a span: its evidence for the goal's topics, and for their kin in the taxonomy; its cosine with
# the goal's words; the share of it that the goal holds at all; and how rare its words are.
MEASURES = ("topic", "kin", "words", "share", "rarity")
MATCHES = len(SPANS) * len(MEASURES)
UNIT = 32  # a match of 1, as it is stored

HASHED = 3  # words kept of each of: the anchor, the URL, what comes before, and what comes after
WORDS = 4 * HASHED
BUCKETS = 1 << 16  # of hashed words; 0 stands for no word

CUES = np.dtype([("matches", "i1", MATCHES), ("words", "<u2", WORDS)])

_BESIDE, _AROUND = 5, 15  # words
_REACH = 250  # characters: enough to hold the words around a link
_MARGIN = np.zeros(2 * _AROUND, TERM)
_MARGIN["row"] = -1
_ENCODED_MARKS = "%EF%B7"


def link_cues(document: Document, goal: Goal) -> str:
    """By link: how well each span matches the goal, and the hashed words nearest the link."""
    count = len(document.links)
    page, (left, start, end, right) = _text_spans(document, goal)
    urls, url_start, url_end = _url_spans(document, goal)
    pieces = _MARGIN, page, _MARGIN, urls, _MARGIN
    terms = np.frombuffer(b"".join(map(np.ndarray.tobytes, pieces)), TERM)  # concatenate is slower
    offset = len(_MARGIN) + len(page) + len(_MARGIN)
    url_start, url_end = url_start + offset, url_end + offset

    totals = _running_totals(terms, goal)
    lows = np.array([start, url_start, np.maximum(left, start - _BESIDE), start - _AROUND]).T
    highs = np.array([end, url_end, np.minimum(right, end + _BESIDE), end + _AROUND]).T
    sums = totals.take(highs, axis=0) - totals.take(lows, axis=0)
    sums[:, 2:] -= sums[:, :1]
    squares, rarity = sums[..., 4], sums[..., 5]
    matches = sums[..., :5] / np.sqrt(np.maximum(squares, 0.25))[..., None]
    matches[..., 3] = sums[..., 3] / np.maximum(squares, 1e-3)
    matches[..., 4] = 2 * squares / np.maximum(rarity, 1e-3) - 1

    firsts = np.array([start, url_start, start - HASHED, end]).T
    limits = np.array([end, url_end, start, end + HASHED]).T
    places = firsts[..., None] + np.arange(HASHED)
    words = terms["key"].take(places) % BUCKETS * (places < limits[..., None])

    cues = np.empty(count, CUES)
    cues["matches"] = np.rint(matches * UNIT).clip(-127, 127).reshape(count, MATCHES)
    cues["words"] = words.reshape(count, WORDS)
    return base64.b64encode(cues.tobytes()).decode()


def read_cues(text: str) -> NDArray[Any]:
    return np.frombuffer(base64.b64decode(text), CUES)


def _text_spans(document: Document, goal: Goal) -> tuple[Terms, NDArray[Any]]:
    """The page's words and, by link, the places of four marks: before, opening, closing, after.

    Places count from the start of the margin. A link outside the text lies in its middle.
    """
    text, marked = marked_text(document)
    terms = goal.lexicon.terms(CLOSE.join(map(_near_links, text.split(CLOSE))))
    is_mark = terms["key"] >= KEYS
    marks = np.flatnonzero(is_mark)
    places = np.concatenate([[0], marks - np.arange(len(marks)), [len(terms) - len(marks)]])
    openings = np.flatnonzero(terms["key"][marks[:-1]] == OPENING)[: len(marked)]
    spans = np.full((4, len(document.links)), _AROUND)
    spans[:, marked[: len(openings)]] = places[openings + np.arange(4)[:, None]] + len(_MARGIN)
    return terms.compress(~is_mark), spans


def _near_links(piece: str) -> str:
    """The text from one anchor to the end of the next, without the middle if that is long."""
    if len(piece) < 3 * _REACH:
        return piece
    opening = piece.find(OPEN)
    cut = piece.find(" ", _REACH)
    resume = piece.rfind(" ", 0, max(opening - _REACH, 0)) if opening >= 0 else len(piece)
    return piece[:cut] + piece[resume:] if 0 <= cut < resume else piece


def _url_spans(document: Document, goal: Goal) -> tuple[Terms, NDArray[Any], NDArray[Any]]:
    """The words of all the links' URLs, and where the last few of each start and end."""
    joined = f" {CLOSE} ".join([*document.links, ""]).replace(_ENCODED_MARKS, " ")
    terms = goal.lexicon.terms(unquote_to_bytes(joined).decode(errors="replace"))
    is_mark = terms["key"] >= KEYS
    ends = np.flatnonzero(is_mark) - np.arange(len(document.links))
    return terms.compress(~is_mark), np.maximum(np.append(0, ends)[:-1], ends - HASHED), ends


def _running_totals(terms: Terms, goal: Goal) -> NDArray[np.float64]:
    """Sums of what the measures need, so that any span costs one subtraction."""
    rarity, weights = terms["rarity"], np.sqrt(goal.weights.take(terms["key"]))
    topic, kin = goal.evidence(terms["row"]).T
    totals = np.zeros((6, len(terms) + 1))
    totals[:, 1:] = topic, kin, weights, (weights > 0) * rarity, rarity, np.ones(len(terms))
    totals[:, 1:] *= rarity
    return np.ascontiguousarray(totals.cumsum(axis=1).T)
