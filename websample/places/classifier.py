"""Naive Bayes from a page's words to its town."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection

from websample.errors import UserError
from websample.files.tables import read_table
from websample.places.typed import find_place
from websample.topics.words import words

NO_TOWN = 0
_MOST_WORDS = 500_000
_MOST_TOWNS_A_WORD = 50  # a word that more towns share says nothing, and costs time


class TownClassifier:
    """Counts the pages that have each word. A town's rates are smoothed towards all pages' rates,
    which, unlike adding one, is fair to a town with a single example."""

    def __init__(self) -> None:
        self._pages = 0
        self._pages_with: Counter[str] = Counter()
        self._examples: Counter[int] = Counter()
        self._examples_with: dict[str, Counter[int]] = defaultdict(Counter)

    @classmethod
    def from_labels(cls, path: str) -> "TownClassifier":
        """From a table of `place` and `text`. A blank place marks a text that has none."""
        classifier = cls()
        for row in read_table(path, "place", "text", aliases={"place": ("city", "town", "label")}):
            try:
                town = find_place(row["place"]).place.id if row["place"] else NO_TOWN
            except UserError as error:
                raise UserError(f"{row.where}: {error}") from None
            classifier.learn(set(words(row["text"])), town)
        if not classifier.knows_a_town:
            raise UserError(f"{path} has no row with a place. Give each place some texts")
        return classifier

    @property
    def knows_a_town(self) -> bool:
        return bool(self._examples)

    def learn(self, page: Collection[str], town: int) -> None:
        """`page` holds distinct words. One of `NO_TOWN` only shows how common they are."""
        if len(self._pages_with) > _MOST_WORDS:
            page = [word for word in page if word in self._pages_with]
        self._pages += 1
        self._pages_with.update(page)
        if town != NO_TOWN:
            self._examples[town] += 1
            for word in page:
                self._examples_with[word][town] += 1

    def classify(self, page: Collection[str]) -> tuple[int, float]:
        """The likeliest town's GeoNames id and its probability, against the page having none."""
        telling = sorted(
            word
            for word in page
            if 0 < len(self._examples_with.get(word, ())) <= _MOST_TOWNS_A_WORD
        )
        scores: dict[int, float] = defaultdict(float)
        for word in telling:
            rate = self._pages_with[word] / (self._pages + 1)
            once = math.log1p(1 / rate)  # by far the commonest count
            for town, count in self._examples_with[word].items():
                scores[town] += once if count == 1 else math.log1p(count / rate)
        for town in scores:
            examples = self._examples[town]
            scores[town] += math.log(examples / self._pages) - len(telling) * math.log1p(examples)
        scores[NO_TOWN] = 0
        best = max(scores, key=scores.__getitem__)
        return best, 1 / sum(math.exp(score - scores[best]) for score in scores.values())
