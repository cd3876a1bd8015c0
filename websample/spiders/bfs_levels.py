"""Crawl level by level; `level` is a page's true link distance from the seeds."""

from dataclasses import dataclass

from websample.errors import UserError
from websample.spiders.base import Arguments, StrategySpider
from websample.strategies.bfs_levels import BfsLevels


@dataclass(frozen=True, kw_only=True)
class BfsArguments(Arguments):
    depth: int | None = None
    sample: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.depth is not None and self.depth < 0:
            raise UserError("depth must be 0 or more; leave it out for a full crawl")
        if self.sample is not None and self.sample < 1:
            raise UserError("sample must be 1 or more; leave it out to fetch whole levels")


class BfsLevelsSpider(StrategySpider[BfsArguments]):
    name = "bfs_levels"
    arguments_type = BfsArguments

    def build_strategy(self) -> BfsLevels:
        return BfsLevels(self.arguments.depth, self.arguments.sample, self.arguments.random_seed)
