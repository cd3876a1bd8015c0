"""From the chunks of a text to rows of a model, at one dictionary look-up a chunk."""

from collections.abc import Iterable, Sequence
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from websample.topics.words import LONGEST_WORD, STOP_WORDS, chunk_words, stem, words

_REMEMBERED_CHUNKS = 300_000
_SAMPLE_LENGTH = 20_000
_pack = Struct("i").pack


class Vocabulary(dict[bytes, bytes]):
    """As a dictionary, it remembers each chunk's rows as packed integers.

    A chunk may hold no known word or several, and joining bytes handles every case in C.
    `stemming` is the language whose stems `terms` are, if they are stems.
    """

    def __init__(self, terms: Sequence[str], stemming: str | None = None) -> None:
        self.stemming = stemming
        self.rows = dict(zip(terms, range(len(terms)), strict=True))

    def __missing__(self, chunk: bytes) -> bytes:
        packed = b"".join(map(self._packed_row, self._terms(chunk_words(chunk))))
        if len(chunk) <= LONGEST_WORD:
            if len(self) >= _REMEMBERED_CHUNKS:
                self.clear()
            self[chunk] = packed
        return packed

    def _terms(self, found: Iterable[str]) -> Iterable[str]:
        return [stem(word, self.stemming) for word in found] if self.stemming else found

    def _packed_row(self, term: str) -> bytes:
        return _pack(self.rows[term]) if term in self.rows else b""

    def count(self, chunks: Sequence[bytes]) -> tuple[NDArray[np.intc], NDArray[np.intp]]:
        """The distinct rows that the chunks name, in order, and how often each occurs."""
        rows = np.frombuffer(b"".join(map(self.__getitem__, chunks)), np.intc)
        return np.unique(rows, return_counts=True)

    def known_share(self, text: str) -> float:
        """The share of the text's distinct words that are terms, or too common to be."""
        distinct = set(words(text[:_SAMPLE_LENGTH]))
        unknown = sum(term not in self.rows for term in self._terms(distinct - STOP_WORDS))
        return 1 - unknown / max(len(distinct), 1)


class GrowingVocabulary(Vocabulary):
    """Gives every new term the next row."""

    def _packed_row(self, term: str) -> bytes:
        return _pack(self.rows.setdefault(term, len(self.rows)))
