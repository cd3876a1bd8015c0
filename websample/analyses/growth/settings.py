"""The models by name, and their settings. Importing this is quick, for `--help`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from websample.errors import UserError

if TYPE_CHECKING:
    from websample.analyses.growth.models import Edges

Model = Literal["content", "barabasi-albert", "mixture", "copying", "80-20"]
MODELS: tuple[Model, ...] = get_args(Model)
MOST_LINKS = 20_000_000


@dataclass(frozen=True, kw_only=True)
class Growth:
    """The size, and ψ, default to those of Menczer (2002)."""

    pages: int = 109_648
    links: int = 15
    random_seed: int = 0
    psi: float = 0.3
    phi: float = 0.5
    quadrants: Sequence[float] = (0.55, 0.1, 0.1, 0.25)
    mean_similarity: float = 0.06
    distances: Sequence[tuple[float, float]] = ()  # with their shares; replaces `mean_similarity`

    def __post_init__(self) -> None:
        if not 1 <= self.links <= self.pages / 4:
            raise UserError("give 1 or more links a page, and at least four times as many pages")
        if self.pages * self.links > MOST_LINKS:
            raise UserError(f"pages times links is over {MOST_LINKS:,}: ask for a smaller graph")
        for name in ("psi", "phi"):
            if not 0 <= getattr(self, name) <= 1:
                raise UserError(f"{name} is a chance: give a number from 0 to 1")
        if not 0 < self.mean_similarity < 1:
            raise UserError("the mean similarity is a cosine: give a number between 0 and 1")
        shares = self.quadrants
        if len(shares) != 4 or min(shares) < 0 or not abs(sum(shares) - 1) < 1e-9:
            raise UserError("quadrants are four shares that sum to 1, such as 0.55 0.1 0.1 0.25")
        if self.random_seed < 0:
            raise UserError("give a random seed of 0 or more")

    def grow(self, model: Model) -> Edges:
        """The sources and targets of the links, as numbers of pages."""
        import numpy as np

        from websample.analyses.growth import models

        size = self.pages, self.links, self.random_seed
        match model:
            case "content" if self.distances:
                return models.content(*size, *np.array(self.distances).T)
            case "content":
                return models.content(*size, *models.exponential_distances(self.mean_similarity))
            case "barabasi-albert":
                return models.barabasi_albert(*size)
            case "mixture":
                return models.mixture(*size, self.psi)
            case "copying":
                return models.copying(*size, self.phi)
            case "80-20":
                return models.eighty_twenty(*size, self.quadrants)

    def theory(self, model: Model) -> float | None:
        """The exponent of the tail of in-degrees in an endless graph, where it is known."""
        chances = {"barabasi-albert": 0.5, "mixture": self.psi, "copying": 1 - self.phi}
        return 1 + 1 / chances[model] if 0 < chances.get(model, 0) < 1 else None
