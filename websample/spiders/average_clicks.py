"""Distances in average-clicks, to a target or to every page within a radius."""

from dataclasses import dataclass

from websample.errors import UserError
from websample.spiders.base import Arguments, StrategySpider
from websample.strategies.average_clicks import AverageClicks, check_alpha
from websample.strategies.targets import target_url


@dataclass(frozen=True, kw_only=True)
class AverageClicksArguments(Arguments):
    target: str | None = None
    radius: float | None = None
    alpha: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_alpha(self.alpha)
        target_url(self.target)
        if self.radius is not None and not self.radius >= 0:
            raise UserError(f"radius is {self.radius}: give 0 or more average-clicks, such as 3")


class AverageClicksSpider(StrategySpider[AverageClicksArguments]):
    """Fetch the pages nearest the seeds first, with the exact distance and path to each."""

    name = "average_clicks"
    arguments_type = AverageClicksArguments

    def build_strategy(self) -> AverageClicks:
        arguments = self.arguments
        return AverageClicks(target_url(arguments.target), arguments.radius, arguments.alpha)
