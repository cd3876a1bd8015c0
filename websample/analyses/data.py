"""What an analysis sees of a run, whichever store holds it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from websample.analyses.graph import Graph
from websample.pages.document import Document
from websample.strategies.base import Record
from websample.topics.card import ModelCard


@dataclass
class RunInfo:
    """A run's own record. Times are ISO 8601, in UTC."""

    name: str
    spider: str  # or "import"
    arguments: dict[str, Any]  # the spider's, with defaults filled in; `seeds` is a list of URLs
    model: ModelCard | None
    versions: dict[str, str]
    started: str
    updated: str
    end_reason: str | None = None  # None while it runs, or if it was killed
    progress: dict[str, Any] = field(default_factory=dict)  # see docs/stores.md


@dataclass(frozen=True)
class TopicMatrix:
    names: list[str]
    probabilities: NDArray[np.float32]  # by row of the graph; zeros where there is no topic


class RunData(Protocol):
    @property
    def info(self) -> RunInfo: ...

    @property
    def graph(self) -> Graph: ...

    @property
    def record(self) -> Record:
        """The arrays that the run's strategy recorded."""

    def topics(self, level: int | None = 1) -> TopicMatrix:
        """Each row's probabilities at a level of the taxonomy; None gives the leaves."""

    def column(self, name: str) -> list[Any]:
        """A field of the stored pages, by row of the graph; None where a page lacks it."""

    def documents(self, rows: NDArray[Any] | None = None) -> Iterator[tuple[int, Document]]:
        """Stream the stored HTML of all rows, or of these, in any order."""
