"""Text as an array of terms, at one dictionary look-up a word."""

import struct
import zlib
from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.pages.anchors import CLOSE, EDGE, OPEN
from websample.topics.model import TopicModel
from websample.topics.words import LONGEST_WORD, STOP_WORDS, chunk_words, chunks

KEYS = 1 << 20
OPENING = KEYS  # the keys of marks follow those of words

# `key` hashes the word, `row` is its row in the model or -1, and `rarity` is from 0 to 1.
TERM = np.dtype([("key", "<i4"), ("row", "<i4"), ("rarity", "<f4")])
Terms = NDArray[Any]

_pack = struct.Struct("<iif").pack
_MARKS = {mark.encode(): _pack(KEYS + n, -1, 0) for n, mark in enumerate([OPEN, CLOSE, EDGE])}
_REMEMBERED_CHUNKS = 300_000
_IGNORED = STOP_WORDS | {"http", "https", "www", "html", "htm", "php", "aspx"}


class Lexicon(dict[bytes, bytes]):
    """As a dictionary, it remembers each chunk's packed terms. Stop words have none."""

    def __init__(self, model: TopicModel) -> None:
        super().__init__(_MARKS)
        self.model = model
        self._counted = model if model.scorer.idf is not None else TopicModel.load()
        idf = self._counted.scorer.idf
        assert idf is not None
        self._rarity = np.minimum(idf / np.median(idf), 1)

    def terms(self, text: str) -> Terms:
        return np.frombuffer(b"".join(map(self.__getitem__, chunks(text))), TERM)

    def __missing__(self, chunk: bytes) -> bytes:
        packed = b"".join(self._packed(word) for word in chunk_words(chunk) if word not in _IGNORED)
        if len(chunk) <= LONGEST_WORD:
            if len(self) >= _REMEMBERED_CHUNKS:
                self.clear()
                self.update(_MARKS)
            self[chunk] = packed
        return packed

    def _packed(self, word: str) -> bytes:
        row = counted = _row(self.model, word)
        if self._counted is not self.model:
            counted = _row(self._counted, word)
        # In any language, the short words are the common ones.
        rarity = self._rarity.item(counted) if counted >= 0 else min(len(word) / 6, 1)
        return _pack(zlib.crc32(_singular(word).encode()) % KEYS, row, rarity)


def _row(model: TopicModel, word: str) -> int:
    rows = array("i", model.vocabulary[word.encode()])
    return rows[0] if rows else -1


def _singular(word: str) -> str:
    """One spelling for an English noun and its plural: a full stemmer would slow a short crawl."""
    if len(word) > 3 and not word.endswith(("ss", "us")):
        word = word.removesuffix("s")
    if len(word) > 3:
        word = word.removesuffix("e")
    return word[:-1] + "i" if word.endswith("y") else word
