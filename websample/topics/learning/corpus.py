"""Labelled texts as a matrix of word counts, built without keeping the texts."""

import zlib
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from websample.topics.language import language_of
from websample.topics.vocabulary import GrowingVocabulary
from websample.topics.words import STEMMERS, STOP_WORDS, chunks, stem

_LEAST_LANGUAGE_SHARE = 0.02
_LEAST_LANGUAGE_TEXTS = 50
_TEXTS_TO_DROP_RARE_TERMS = (500, 2000)  # terms that only one, and only two, of them hold


@dataclass(frozen=True)
class Corpus:
    counts: csr_matrix  # texts by terms
    terms: list[str]
    labels: list[str]
    fingerprints: NDArray[np.int64]  # equal for texts with the same words
    languages: list[str]
    stemming: str | None
    wordless: int  # texts left out because they have no words

    def add_terms(self, terms: Iterable[str]) -> list[int]:
        """The columns of these terms. One that no text holds gets a new, empty column."""
        columns = {term: column for column, term in enumerate(self.terms)}
        found = [columns.setdefault(term, len(columns)) for term in terms]
        self.terms[:] = columns
        self.counts.resize(len(self.labels), len(columns))
        return found


def count_words(examples: Iterable[tuple[str, str]]) -> Corpus:
    """Terms are stems, if most of the texts are in a language that has a stemmer."""
    vocabulary = GrowingVocabulary([])
    columns, values, ends = array("i"), array("f"), [0]
    labels, fingerprints = [], []
    languages: Counter[str | None] = Counter()
    wordless = 0
    for topic, text in examples:
        pieces = chunks(text)
        rows, counts = vocabulary.count(pieces)
        if not len(rows):
            wordless += 1
            continue
        columns.frombytes(rows.tobytes())
        values.frombytes(counts.astype(np.float32).tobytes())
        ends.append(len(columns))
        labels.append(topic)
        fingerprints.append(len(rows) << 32 | zlib.crc32(rows.tobytes()))
        languages[language_of(pieces)] += 1
    del languages[None]
    least = min(_LEAST_LANGUAGE_SHARE * languages.total(), _LEAST_LANGUAGE_TEXTS)
    known = [code for code, texts in languages.most_common() if code and texts >= least]
    stemming = known[0] if known and known[0] in STEMMERS else None
    terms = list(vocabulary.rows)
    matrix = csr_matrix(
        (np.asarray(values), np.asarray(columns), ends), shape=(len(labels), len(terms))
    )
    if stemming:
        terms = _merge_columns(matrix, [stem(term, stemming) for term in terms])
    matrix.resize(len(labels), len(terms))
    return Corpus(matrix, terms, labels, np.array(fingerprints), known, stemming, wordless)


def useful_terms(corpus: Corpus, most: int) -> NDArray[Any]:
    """The columns, in order, of the terms that the most texts hold, without English stop words."""
    texts = np.bincount(corpus.counts.indices, minlength=len(corpus.terms))
    if corpus.stemming == "en":
        stop_words = {stem(word) for word in STOP_WORDS}
        texts[[term in stop_words for term in corpus.terms]] = 0
    fewest = 1 + sum(len(corpus.labels) >= size for size in _TEXTS_TO_DROP_RARE_TERMS)
    return np.sort(np.argsort(-texts, kind="stable")[: min(most, np.sum(texts >= fewest))])


def _merge_columns(matrix: csr_matrix, names: list[str]) -> list[str]:
    columns: dict[str, int] = {}
    merged = np.array([columns.setdefault(name, len(columns)) for name in names], np.intc)
    matrix.indices = merged[matrix.indices]
    matrix.has_sorted_indices = matrix.has_canonical_format = False
    matrix.sum_duplicates()
    return list(columns)
