"""Sample a web, so that a few pages speak for all of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError
from websample.items import PageItem
from websample.pages.measures import Measure, measure_of
from websample.sources.base import BacklinkSource, FrameSource
from websample.sources.open import open_backlinks, open_frame
from websample.spiders.base import Arguments, StrategySpider
from websample.strategies.base import Strategy
from websample.strategies.link_draws import LinkDraws
from websample.strategies.sampling.adaptive import AdaptiveSampling
from websample.strategies.sampling.paper import JUMP, PaperWalk
from websample.strategies.sampling.precision import Precision
from websample.topics.levels import roll_up


@dataclass(frozen=True, kw_only=True)
class SamplingArguments(Arguments):
    method: Literal["adaptive", "paper"] = "adaptive"
    backlinks: str | None = None
    frame: str | None = None
    precision: float | None = None
    measure: str | None = None
    jump: float | None = None
    citations: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.precision is not None and not self.precision > 0:
            raise UserError("precision is half an interval's width: give a number such as 0.03")
        if self.precision is not None and self.precision >= 0.5 and not self.measure:
            raise UserError("precision is a share, not a percentage: give 0.03 for ±3 points")
        if self.jump is not None and not 0 <= self.jump < 1:
            raise UserError("jump is a chance: give 0 or more and under 1, such as 0.01")
        if self.method == "adaptive" and self.jump is not None:
            raise UserError("only the paper's walk jumps: add method=paper, or leave out jump")
        if self.method == "paper" and (self.precision or self.frame not in (None, "none")):
            raise UserError("method=paper takes no frame or precision: use method=adaptive")

    @property
    def frame_spec(self) -> str:
        by_default = self.method == "adaptive" and self.scope != "web"
        return self.frame or ("auto" if by_default else "none")


class SamplingWalkSpider(StrategySpider[SamplingArguments]):
    name = "sampling_walk"
    arguments_type = SamplingArguments

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        spec = self.arguments.measure
        self._measure: Measure | None = measure_of(spec) if spec else None
        self.keep_markup = bool(spec)

    def build_strategy(self) -> Strategy:
        sampler, given = self._sampler(), self.arguments
        return LinkDraws(sampler, given.random_seed) if given.citations else sampler

    def _sampler(self) -> Strategy:
        given = self.arguments
        if given.method == "paper":
            return PaperWalk(given.random_seed, JUMP if given.jump is None else given.jump)
        card = None if given.measure else self.model.card
        return AdaptiveSampling(
            given.random_seed,
            backlinks=bool(given.backlinks),
            frame=given.frame_spec != "none",
            precision=Precision(given.precision, card) if given.precision else None,
        )

    def backlink_source(self) -> BacklinkSource | None:
        spec = self.arguments.backlinks
        return open_backlinks(spec, self.settings.get("WEBSAMPLE_STORE")) if spec else None

    def frame_source(self) -> FrameSource | None:
        return open_frame(self.arguments.frame_spec)

    def observe(self, page: PageItem) -> dict[str, Any]:
        values = None
        if self._measure and page.document:
            try:
                page["measure"] = value = self._measure(page.document)
                values = None if value is None else [value]
            except UserError as error:  # one odd page must not end a crawl; the analysis tells
                page["measure_error"] = str(error)
        elif self.arguments.precision and page.probabilities is not None:
            values = (page.probabilities @ self._top_level).astype(float).round(5).tolist()
        return {"values": values} if self.arguments.precision else {}

    @cached_property
    def _top_level(self) -> NDArray[np.float32]:
        return roll_up(self.model.card.topics, 1)[1]
