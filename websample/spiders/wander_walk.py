"""Walk along forward links, one walker a seed."""

from dataclasses import dataclass

from websample.errors import UserError
from websample.spiders.base import Arguments, StrategySpider
from websample.strategies.wander_walk import WanderWalk

STEPS_WITHOUT_JUMPS = 20
MOST_STEPS = 1_000_000
MOST_WALKERS = 10_000


@dataclass(frozen=True, kw_only=True)
class WanderArguments(Arguments):
    steps: int | None = None
    jump: float = 0.0
    backtrack: bool = False
    segment: int | None = None
    walkers: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.steps is not None and not 1 <= self.steps <= MOST_STEPS:
            raise UserError(f"steps must be from 1 to {MOST_STEPS:,}")
        if not 0 <= self.jump < 1:
            raise UserError("jump is a probability: give one from 0 to below 1, such as 0.15")
        if self.segment is not None and self.segment < 1:
            raise UserError("segment is the number of steps between jumps: give 1 or more")
        if self.segment and self.jump:
            raise UserError("jump and segment are two ways to jump: give only one")
        if not 1 <= self.walkers <= MOST_WALKERS:
            raise UserError(f"walkers is the number for each seed: give 1 to {MOST_WALKERS:,}")


class WanderWalkSpider(StrategySpider[WanderArguments]):
    name = "wander_walk"
    arguments_type = WanderArguments

    def build_strategy(self) -> WanderWalk:
        given = self.arguments
        return WanderWalk(
            given.steps or (None if given.jump or given.segment else STEPS_WITHOUT_JUMPS),
            jump=given.jump,
            backtrack=given.backtrack,
            segment=given.segment,
            walkers=given.walkers,
            seed=given.random_seed,
        )
