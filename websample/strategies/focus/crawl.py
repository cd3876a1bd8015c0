"""The planner's half of a focused crawl: one of the strategies, stopped by a target."""

from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Fetch, Strategy
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.focus.best_first import ByDegree, ByParent
from websample.strategies.focus.judge import StrategyName
from websample.strategies.focus.learned import Learned
from websample.strategies.focus.priors import prior
from websample.strategies.known import MAX_REDIRECTS, KnownWeb
from websample.strategies.targets import Target


class FocusedCrawl(Strategy):
    """Runs a strategy. It ends with the target, fetched once a link to it is seen, or when it has
    `enough` relevant pages.
    """

    def __init__(
        self, strategy: Strategy, target: str | None = None, enough: int | None = None
    ) -> None:
        self.strategy = strategy
        self._enough, self._relevant = enough, 0
        self._target = Target(target)
        self._found: int | None = None
        self._hops = 0

    def start(self, web: KnownWeb) -> None:
        super().start(web)
        self.strategy.start(web)
        self._found = next(iter(self._target.among(web.seeds, web)), None)

    def next_request(self) -> Fetch | None:
        if self._found is None:
            request = self.strategy.next_request()
        else:
            request = None if self.web.asked(self._found) else Fetch(self._found)
        return Fetch(request.page, {"relevance": None}) if isinstance(request, Fetch) else None

    def hear(self, answer: Answer) -> None:
        web = self.web
        self._relevant += answer.notes.get("relevant", False)
        if self._relevant == self._enough:
            self.finished = f"it had the {self._enough:,} relevant pages asked for"
        if self._found is None:
            self.strategy.hear(answer)
            self._found = next(iter(self._target.among(answer.links, web)), None)
            if self._found is None:
                return
        self._hops += answer.page == self._found
        self._found = web.resolve(self._found)
        outcome = web.outcomes.get(self._found)
        if outcome is Outcome.FETCHED:
            self.finished = "the target was found"
        elif outcome or self._hops > MAX_REDIRECTS:
            why = (outcome or Outcome.REDIRECTED).replace("_", " ")
            self.finished = f"a link to the target was found, but it was not read: {why}"


def focused_strategy(
    name: StrategyName,
    kind: str,
    target: str | None = None,
    seed: int = 0,
    enough: int | None = None,
) -> FocusedCrawl:
    """`kind` is that of the goal: `topic`, `query` or `like`."""
    strategy: Strategy
    match name:
        case "learned" if target and kind != "topic":
            strategy = Learned(prior("target"))
        case "learned":
            strategy = Learned(prior("topic" if kind == "topic" else "words"), prior("leads"))
        case "lexical" | "semantic":
            strategy = ByParent()
        case "degree":
            strategy = ByDegree()
        case "bfs":
            strategy = BfsLevels(seed=seed)
    return FocusedCrawl(strategy, target, enough)
