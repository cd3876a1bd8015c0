"""The fetcher's half of a focused crawl: it reads a page, and notes what the strategy needs."""

from typing import Any, Literal

from websample.pages.document import Document
from websample.strategies.focus.cues import link_cues
from websample.strategies.focus.goals import THRESHOLDS, Floats, Goal

StrategyName = Literal["learned", "lexical", "semantic", "degree", "bfs"]


class Judge:
    def __init__(self, goal: Goal, strategy: StrategyName) -> None:
        self.goal = goal
        self.strategy = strategy

    def read(
        self, document: Document, probabilities: Floats | None
    ) -> tuple[float, dict[str, Any]]:
        """The page's relevance, and the notes for the strategy."""
        goal = self.goal
        relevance = round(goal.relevance(document.title, document.text, probabilities), 4)
        notes = self._guidance(document, probabilities, relevance)
        return relevance, notes | {"relevant": relevance >= THRESHOLDS[goal.kind]}

    def _guidance(
        self, document: Document, probabilities: Floats | None, relevance: float
    ) -> dict[str, Any]:
        goal = self.goal
        match self.strategy:
            case "learned":
                return {"merit": goal.merit(relevance), "cues": link_cues(document, goal)}
            case "lexical" if goal.kind == "like":
                return {"merit": relevance}
            case "lexical":
                return {"merit": goal.similarity(document.title, document.text)}
            case "semantic" if probabilities is not None:
                return {"merit": float(probabilities @ goal.nearness)}
        return {}
