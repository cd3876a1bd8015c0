"""The default focused crawl: it learns which links lead to relevant pages."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from websample.strategies.base import Answer
from websample.strategies.focus.best_first import BestFirst
from websample.strategies.focus.cues import BUCKETS, read_cues
from websample.strategies.focus.evidence import (
    FACTS,
    SIGN_DOUBTS,
    Evidence,
    note_links,
    note_places,
)
from websample.strategies.focus.learner import Floats, Learner, logistic

_DOUBT = 0.1  # the variance of a prior weight
_FADING = 0.7  # of a relevant page's scent, with each link
_LEAD_WORTH = 3.0  # a page that leads to new relevant ones, in relevant pages
_RESCORED_PER_ANSWER = 256


class Choice(NamedTuple):
    """What was known of a page when it was asked for."""

    features: Floats
    signs: NDArray[Any]
    scent: float


class Learned(BestFirst):
    """A page scores its chance of being relevant, plus that of leading to new relevant pages.

    The first starts from the weights `prior`, and is learned from each page fetched. The second,
    by the weights `leads`, is what crosses irrelevant pages; it counts less as the budget runs out.
    """

    facts = FACTS

    def __init__(self, prior: Floats, leads: Floats | None = None) -> None:
        doubts = np.repeat(np.array(SIGN_DOUBTS, np.float32), BUCKETS)
        doubts[::BUCKETS] = 0
        self.learner = Learner(prior, _DOUBT, doubts)
        self.evidence = Evidence()
        self._leads = leads
        self._choices: dict[int, Choice] = {}
        self._answers_since_rescoring = 0
        self.floor = 0.0

    def choose(self, page: int, slot: int) -> None:
        facts = self.frontier.facts.take([slot])
        features = self.evidence.features(facts)
        self._choices[page] = Choice(features[0], facts["signs"][0].copy(), facts["scent"].item())

    def redirect(self, page: int, onward: int | None) -> None:
        choice = self._choices.pop(page, None)
        if choice and onward is not None:
            self._choices[onward] = choice

    def read(self, answer: Answer) -> None:
        merit = scent = self._graded(answer.notes.get("merit", 0.0))
        if choice := self._choices.pop(answer.page, None):
            self.learner.learn(choice.features, choice.signs, merit)
            scent = max(merit, _FADING * choice.scent)
        slots = self._take_links(answer, merit, scent)
        # What was learned changes every score, but a large frontier cannot be redone each time.
        self._answers_since_rescoring += 1
        if self._answers_since_rescoring * _RESCORED_PER_ANSWER >= len(self.frontier):
            slots, self._answers_since_rescoring = self.frontier.occupied, 0
        self._score(slots)

    def _graded(self, merit: float) -> float:
        """From 0 to 1. Where all pages are much alike the bar rises, so that there is still
        something to learn: it settles where one page in five gets full marks."""
        graded = merit - self.floor
        self.floor = max(self.floor + (0.08 if graded > 1 else -0.02), 0)
        return min(max(graded, 0), 1)

    def _take_links(self, answer: Answer, merit: float, scent: float) -> NDArray[Any]:
        web, frontier = self.web, self.frontier
        seen = read_cues(answer.notes.get("cues", ""))
        indexes, slots, new = frontier.admit(answer.followable)
        host = web.host[answer.page]
        self.evidence.count_page(answer.page, host, seen["words"], merit, int(new.sum()))
        if not len(slots):
            return slots
        if len(answer.followable) < len(answer.links):
            followable = set(answer.followable)
            indexes = np.flatnonzero([link in followable for link in answer.links])[indexes]
        facts = frontier.facts.take(slots)
        if new.any():
            urls = [web.urls[page] for page in frontier.pages[slots[new]].tolist()]
            note_places(facts, new, urls, frontier.hosts[slots[new]])
        note_links(facts, seen.take(indexes), web.urls[answer.page], merit, self.learner.weights)
        facts["company"] += self.evidence.company(answer.links)[indexes]
        facts["scent"] = np.maximum(facts["scent"], scent)
        frontier.facts.put(slots, facts)
        return slots

    def _score(self, slots: NDArray[Any]) -> None:
        facts = self.frontier.facts.take(slots)
        features = self.evidence.features(facts)
        # Signs count in both chances, or a word that keeps failing would go on looking like a lead.
        signs = self.learner.sign_odds(facts["signs"])
        scores = logistic(features @ self.learner.weights + signs)
        if self._leads is not None:
            left = max(1 - self.web.spent / self.web.budget, 0)
            scores += _LEAD_WORTH * left * logistic(features @ self._leads + signs)
        self.frontier.scores[slots] = scores
