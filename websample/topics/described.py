"""A topic model from a line about each topic, with no examples."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError
from websample.files.lists import read_lines
from websample.files.tables import NoHeader, read_table
from websample.files.text import FileName
from websample.topics.card import ModelCard
from websample.topics.examples import COLUMN_NAMES, TopicNames
from websample.topics.language import language_of
from websample.topics.levels import check_topic_count, depth
from websample.topics.model import TopicModel
from websample.topics.scorer import Scorer
from websample.topics.vocabulary import GrowingVocabulary, Vocabulary
from websample.topics.word_vectors import WordVectors
from websample.topics.words import STOP_WORDS, chunks, words

_LINE = re.compile(r"(?:[-*•] |\d+[.)] )?(.{1,100}?)\s*(?::\s|：|\t|\s[-–—=]\s|:(?!//))\s*(.*)")
_OTHER_FORMAT = re.compile(r"^(?:[{\[<]|https?:)|^(?:text|url)\t|\t(?:text|url)$", re.IGNORECASE)
_MOST_LINES_A_TOPIC = 3  # more look like examples that lack a header
_DESCRIPTION_NAMES = COLUMN_NAMES | {"topic": (*COLUMN_NAMES["topic"], "name")}

_LIKENESS = 0.3  # the weight of a word's likeness to a whole description, beside its keywords
_NEIGHBOURS = 1.0  # and of the built-in topics that the description is about
_SCALE = 5.0


def from_descriptions(descriptions: Mapping[str, str], *, name: str = "described") -> TopicModel:
    """English words also vouch for words of like meaning. Any other word stands only for itself."""
    topics = sorted(descriptions)
    check_topic_count(len(topics), "descriptions")
    texts = [_content_words(f"{topic} {descriptions[topic]}") for topic in topics]
    language = language_of(chunks(" ".join(descriptions.values())))
    english = WordVectors.load()
    if not language or Vocabulary(english.terms).known_share(" ".join(texts)) > 0.8:
        language = "en"
    known = len(english.terms) if language == "en" else 0
    stemming = None if known else language
    growing = GrowingVocabulary(english.terms[:known], stemming)
    keywords = [growing.count(chunks(text))[0] for text in texts]

    weights = np.zeros((len(growing.rows), len(topics)), np.float32)
    idf = np.full(len(weights), english.rarity.max(), np.float32)
    idf[:known] = english.rarity[:known]
    for column, (topic, rows) in enumerate(zip(topics, keywords, strict=True)):
        if not len(rows):
            raise UserError(f"the topic {topic!r} has no telling words: say what it is about")
        weights[rows[rows >= known], column] = len(rows) ** -0.5
        if len(familiar := rows[rows < known]):
            weights[:known, column] = english.closeness(familiar, idf[familiar])
            centre = idf[familiar] @ english.vectors[familiar]
            likeness = english.vectors @ (centre / np.linalg.norm(centre))
            weights[:known, column] += _LIKENESS * likeness
    if known:
        weights[:known] += _NEIGHBOURS * _built_in_neighbours(texts)

    flat = np.zeros(len(topics), np.float32)
    details = {
        "algorithm": "descriptions",
        "about": "Made from descriptions alone, so its accuracy has not been measured.",
    }
    card = ModelCard(name, "", topics, [1 / len(topics)] * len(topics), depth(topics), [], details)
    scorer = Scorer(weights, flat, idf, flat, np.array(_SCALE, np.float32))
    return TopicModel(card, Vocabulary(list(growing.rows), stemming), scorer, [language])


def read_descriptions(path: FileName) -> dict[str, str]:
    """From a table with `topic` and `description`, or from lines like `Topic: description`."""
    names = TopicNames()
    descriptions: dict[str, str] = {}
    for typed, line in _described(path):
        if topic := names[typed]:
            descriptions[topic] = f"{descriptions.get(topic, '')} {line}"
    return descriptions


def _described(path: FileName) -> Iterator[tuple[str, str]]:
    try:
        for row in read_table(path, "topic", "description", aliases=_DESCRIPTION_NAMES):
            yield row["topic"], row["description"]
    except NoHeader:
        seen: Counter[str] = Counter()
        for line in read_lines(path):
            match = _LINE.fullmatch(line)
            topic = match[1].strip("*\"'") if match else ""
            seen[topic] += 1
            if not match or _OTHER_FORMAT.search(line) or seen[topic] > _MOST_LINES_A_TOPIC:
                raise UserError(
                    f"{path} needs a header that names topic and one of text, url or description, "
                    f"or else one line like `Topic: description` for each topic: {line[:60]!r}"
                ) from None
            yield topic, match[2]


def _content_words(text: str) -> str:
    return " ".join(word for word in words(text) if word not in STOP_WORDS)


def _built_in_neighbours(texts: list[str]) -> NDArray[Any]:
    """For each description, the mean word weights of the built-in leaves that it is about."""
    built_in = TopicModel.load()
    mixtures = np.zeros((len(built_in.card.topics), len(texts)), np.float32)
    for column, text in enumerate(texts):
        rows, counts = built_in.vocabulary.count(chunks(text))
        if len(rows):
            mixtures[:, column] = built_in.scorer.probabilities(rows, counts)
    return built_in.scorer.weights.astype(np.float32) @ mixtures / 127
