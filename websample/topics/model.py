"""A topic model: it gives a page topic probabilities, or the reason why it has none."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError
from websample.files.output import atomic_bytes
from websample.files.text import FileName
from websample.pages.document import Document
from websample.topics.card import ModelCard
from websample.topics.language import language_of
from websample.topics.levels import Taxonomy
from websample.topics.model_file import not_a_model, read_model, write_model
from websample.topics.scorer import Scorer
from websample.topics.unclassified import Unclassified, nothing_to_read, page_text
from websample.topics.vocabulary import Vocabulary
from websample.topics.words import chunks, words

BUILT_IN = "built-in"
BUILT_IN_FILE = files(__package__) / "data" / "built-in.model"

_FAMILIAR, _UNFAMILIAR = 0.8, 0.5  # shares of a text's distinct words that the model knows
_BROAD_VOCABULARY = 20_000  # terms
_SHORT_TEXT = 12  # words
_FEW_TERMS = 3
_LEAST_EVIDENCE = 0.35  # how far from the prior to certainty so few terms must lead


@dataclass(frozen=True, slots=True)
class Classification:
    """Either `probabilities` (by leaf) and `topic` are set, or `unclassified` is."""

    probabilities: NDArray[np.float32] | None
    topic: str | None
    language: str | None
    unclassified: str | None = None

    def fields(self) -> dict[str, str | None]:
        """What a stored page holds of it."""
        return {"topic": self.topic, "language": self.language, "unclassified": self.unclassified}


class TopicModel:
    """`languages` are those it can read; an empty list means any."""

    def __init__(
        self, card: ModelCard, vocabulary: Vocabulary, scorer: Scorer, languages: Sequence[str]
    ) -> None:
        self.card = card if card.identity else replace(card, identity=_digest(card, scorer))
        self.vocabulary = vocabulary
        self.scorer = scorer
        self.languages = list(languages)
        self._broad = len(vocabulary.rows) >= _BROAD_VOCABULARY
        self._taxonomy = Taxonomy(card.topics)

    @staticmethod
    def load(path: FileName | None = None) -> "TopicModel":
        """A model file, or the built-in model."""
        if not path or path == BUILT_IN:
            return _built_in()
        if not Path(path).expanduser().is_file():
            raise UserError(f"there is no model file {path}: make one with `websample train`")
        with Path(path).expanduser().open("rb") as file:
            return _read(file, str(path))

    @property
    def is_built_in(self) -> bool:
        return self.card.name == BUILT_IN

    def save(self, path: FileName) -> None:
        with atomic_bytes(path) as file:
            self.write(file)

    def write(self, file: IO[bytes]) -> None:
        header = {
            "card": asdict(self.card),
            "languages": self.languages,
            "stemming": self.vocabulary.stemming,
            "terms": list(self.vocabulary.rows),
        }
        write_model(file, header, self.scorer.arrays())

    def classify(self, document: Document) -> Classification:
        if reason := nothing_to_read(document):
            language = language_of(chunks(page_text(document)))
            return Classification(None, None, language, reason.value)
        return self.classify_text(page_text(document))

    def classify_text(self, text: str) -> Classification:
        pieces = chunks(text)
        language = language_of(pieces)
        if reason := self._cannot_read(text, len(pieces), language):
            return Classification(None, None, language, reason.value)
        rows, counts = self.vocabulary.count(pieces)
        if not len(rows):
            reason = Unclassified.UNKNOWN_WORDS if words(text) else Unclassified.EMPTY
            return Classification(None, None, language, reason.value)
        probabilities = self.scorer.probabilities(rows, counts)
        if len(rows) < _FEW_TERMS and self._broad and self._says_nothing(probabilities):
            return Classification(None, None, language, Unclassified.UNKNOWN_WORDS.value)
        topic = self.card.topics[self._taxonomy.best(probabilities)]
        return Classification(probabilities, topic, language)

    def _cannot_read(self, text: str, length: int, language: str | None) -> Unclassified | None:
        """The detector errs on lists of names, so a text of familiar words overrules it.

        A broad vocabulary holds a few words of every language, so a short text cannot.
        """
        if language in self.languages or not self.languages:
            return None
        known = self.vocabulary.known_share(text)
        if not language:
            return Unclassified.UNKNOWN_WORDS if self._broad and known <= _UNFAMILIAR else None
        overruled = known >= _FAMILIAR and (length >= _SHORT_TEXT or not self._broad)
        return None if overruled else Unclassified.OTHER_LANGUAGE

    def _says_nothing(self, probabilities: NDArray[np.float32]) -> bool:
        to_certainty = 2 * (1 - self.card.prior[probabilities.argmax()])
        return bool(np.abs(probabilities - self.card.prior).sum() < _LEAST_EVIDENCE * to_certainty)


def _digest(card: ModelCard, scorer: Scorer) -> str:
    digest = hashlib.sha256("\n".join(card.topics).encode())
    for values in scorer.arrays().values():
        digest.update(np.ascontiguousarray(values).data)
    return digest.hexdigest()[:16]


@cache
def _built_in() -> TopicModel:
    with BUILT_IN_FILE.open("rb") as file:
        return _read(file, "the built-in model")


def _read(file: IO[bytes], name: str) -> TopicModel:
    header, arrays = read_model(file, name)
    try:
        vocabulary = Vocabulary(header["terms"], header["stemming"])
        card, scorer = ModelCard(**header["card"]), Scorer(**arrays)
        if scorer.fits(len(vocabulary.rows), len(card.topics)):
            return TopicModel(card, vocabulary, scorer, header["languages"])
    except (KeyError, TypeError, ValueError, AttributeError):
        pass
    raise not_a_model(name)
