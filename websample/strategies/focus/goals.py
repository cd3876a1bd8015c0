"""What a focused crawl looks for: a topic, the words of a query, or the like of an example."""

import difflib
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError
from websample.strategies.focus.lexicon import KEYS, Lexicon, Terms
from websample.strategies.focus.semantic import semantic_distances
from websample.topics.scorer import damped, softmax

Floats = NDArray[np.floating[Any]]

THRESHOLDS = {"topic": 0.5, "query": 0.5, "like": 0.1}  # the relevance of a page worth keeping

_TITLE_REPEATS = 3
_TOPIC_WORDS = 50
_MOST_QUERY_WORDS_NEEDED = 4
_WORDS_PER_MENTION = 250


class Goal(ABC):
    """Every goal has both words and topics, so that any strategy can be steered by it."""

    kind: str

    def __init__(self, lexicon: Lexicon, keys: NDArray[Any], weights: Floats, leaves: Floats):
        self.lexicon = lexicon
        self.leaves = leaves  # by leaf of the model, from 0 to 1
        self.weights = np.zeros(KEYS, np.float32)  # by key; the greatest is 1
        self.weights[keys] = weights / weights.max(initial=1e-9)
        self._length = float(np.linalg.norm(self.weights[keys]))
        scorer = lexicon.model.scorer
        card = lexicon.model.card
        nearness = 1 - semantic_distances(card.topics, card.prior)
        self.nearness = (nearness * leaves).max(axis=1)  # by leaf, to the goal's topics
        self._circles = np.column_stack([leaves, self.nearness]).astype(np.float32)
        self._evidence = np.full((len(scorer.weights) + 1, 2), np.nan, np.float32)
        self._evidence[-1] = 0  # row -1, of unknown words; the rest are filled in when met
        self._prior_odds = self._log_odds(scorer.bias)

    @abstractmethod
    def relevance(self, title: str, text: str, probabilities: Floats | None) -> float:
        """From 0 to 1."""

    def merit(self, relevance: float) -> float:
        """Relevance on a scale that all kinds of goal share: one half at the threshold."""
        return relevance / THRESHOLDS[self.kind] / 2

    def similarity(self, title: str, text: str) -> float:
        """The cosine of the page's TF-IDF vector and the goal's."""
        keys, weights = _vector(_page_terms(self.lexicon, title, text))
        length = np.linalg.norm(weights) * self._length
        return min(float(self.weights[keys] @ weights / length), 1.0) if length else 0.0

    def evidence(self, rows: NDArray[Any]) -> Floats:
        """How far each of the model's words, alone, moves the odds of the goal and of its kin."""
        known = self._evidence.take(rows, axis=0)
        new = rows[np.isnan(known[:, 0])]
        if not len(new):
            return known
        new, scorer = np.unique(new), self.lexicon.model.scorer
        odds = self._log_odds(scorer.weights[new] + scorer.bias)
        # Squashed, so that an overconfident model speaks no louder than a calibrated one.
        self._evidence[new] = 2 * np.tanh((odds - self._prior_odds) / 8)
        return self._evidence.take(rows, axis=0)

    def _log_odds(self, scores: Floats) -> Any:
        scorer = self.lexicon.model.scorer
        if scorer.idf is not None:
            scores = damped(scores) * scorer.scale + scorer.offset
        chances = np.clip(softmax(scores) @ self._circles, 1e-6, 1 - 1e-6)
        return np.log(chances / (1 - chances))


class TopicGoal(Goal):
    """Relevance is the model's probability of the topic. Its words are the model's strongest."""

    kind = "topic"

    def __init__(self, lexicon: Lexicon, topic: str) -> None:
        model = lexicon.model
        self.topic = find_topic(model.card.topics, topic)
        leaves = np.array([is_under(leaf, self.topic) for leaf in model.card.topics])
        columns = model.scorer.weights[:, leaves].astype(np.float32)
        strength = columns.mean(axis=1)
        if model.scorer.idf is None:  # naive Bayes holds frequencies, not contrasts
            strength = np.exp(strength) * (strength - model.scorer.weights.mean(axis=1))
        words = list(model.vocabulary.rows)
        rows = np.argsort(-strength)[:_TOPIC_WORDS]
        strongest = " ".join(words[row] for row in rows if strength[row] > 0)
        keys, weights = _vector(lexicon.terms(f"{self.topic} {strongest}"))
        super().__init__(lexicon, keys, weights, leaves.astype(np.float32))

    def relevance(self, title: str, text: str, probabilities: Floats | None) -> float:
        return 0.0 if probabilities is None else min(float(probabilities @ self.leaves), 1.0)


class QueryGoal(Goal):
    """A page is relevant if it dwells on half of the query's words: at least two, at most four."""

    kind = "query"

    def __init__(self, lexicon: Lexicon, query: str) -> None:
        self._keys, weights = _vector(_page_terms(lexicon, "", query))
        if not len(weights):
            raise UserError(f"the query {query!r} has no telling word: name what you look for")
        self._needed = min(max(2, (len(weights) + 1) // 2), _MOST_QUERY_WORDS_NEEDED)
        super().__init__(lexicon, self._keys, weights, _likely_leaves(lexicon, query))

    def relevance(self, title: str, text: str, probabilities: Floats | None) -> float:
        keys = _page_terms(self.lexicon, title, text)["key"]
        hits = self._keys.searchsorted(keys[self.weights[keys] > 0])
        mentions = np.sort(np.bincount(hits, minlength=len(self._keys)))[-self._needed :]
        # As in BM25, each further mention adds less, and a long page needs more of them.
        return float(np.mean(mentions / (mentions + 1 + len(keys) / _WORDS_PER_MENTION)))


class ExampleGoal(Goal):
    """Relevance is the cosine similarity to the example."""

    kind = "like"

    def __init__(self, lexicon: Lexicon, title: str, text: str) -> None:
        keys, weights = _vector(_page_terms(lexicon, title, text))
        if not len(weights):
            raise UserError("the example given as `like` has no words: choose a page with text")
        super().__init__(lexicon, keys, weights, _likely_leaves(lexicon, f"{title} {text}"))

    def relevance(self, title: str, text: str, probabilities: Floats | None) -> float:
        return self.similarity(title, text)


def is_under(leaf: str, topic: str) -> bool:
    return f"{leaf}/".startswith(f"{topic}/")


def find_topic(leaves: list[str], typed: str, owner: str = "the model") -> str:
    """A topic's full path, from that or its last parts, in any case."""
    paths = [leaf.split("/") for leaf in leaves]
    topics = sorted({"/".join(path[: end + 1]) for path in paths for end in range(len(path))})
    if typed in topics:
        return typed
    wanted = _plain(typed)
    found = [topic for topic in topics if _plain(topic) == wanted]
    found = found or [topic for topic in topics if _plain(topic).endswith(wanted)]
    if len(found) == 1:
        return found[0]
    if found:
        raise UserError(f"the topic {typed!r} could be {' or '.join(found[:5])}: give all its path")
    names = {_plain(topic).rpartition("/")[2]: topic for topic in reversed(topics)}
    near = [names[name] for name in difflib.get_close_matches(wanted.rpartition("/")[2], names)]
    choices = ", ".join(near or [topic for topic in topics if "/" not in topic][:30])
    raise UserError(f"{owner} has no topic {typed!r}: try {choices}")


def _plain(topic: str) -> str:
    parts = topic.casefold().replace("_", " ").strip("/ ").split("/")
    return "".join(f"/{part.strip()}" for part in parts)


def _page_terms(lexicon: Lexicon, title: str, text: str) -> Terms:
    terms = lexicon.terms(f"{title} " * _TITLE_REPEATS + text)
    return terms.compress(terms["key"] < KEYS)  # a page may hold the marks' own characters


def _vector(terms: Terms) -> tuple[NDArray[Any], Floats]:
    """The distinct keys, in order, and their TF-IDF weights."""
    keys, firsts, counts = np.unique(terms["key"], return_index=True, return_counts=True)
    return keys, counts**0.75 * terms["rarity"][firsts]


def _likely_leaves(lexicon: Lexicon, text: str) -> Floats:
    probabilities = lexicon.model.classify_text(text).probabilities
    if probabilities is None:
        return np.zeros(len(lexicon.model.card.topics), np.float32)
    return probabilities / float(probabilities.max())
