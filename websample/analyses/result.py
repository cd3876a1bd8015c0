"""How a result presents itself. The terminal and the report both draw from these plain values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

Cell = str | int | float | None


@dataclass(frozen=True)
class Column:
    """Columns headed `Low` and `High`, right after an estimate, are shown as its 95% interval.

    A `url` cell may hold several, with spaces between.
    """

    heading: str
    kind: Literal["text", "url", "count", "number", "share"] = "text"  # a share is from 0 to 1

    @property
    def numeric(self) -> bool:
        return self.kind not in ("text", "url")


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    note: str = ""  # how to read it, if the headings do not say


@dataclass(frozen=True)
class Series:
    name: str
    y: Sequence[float]
    x: Sequence[float] = ()  # not for bars
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    style: Literal["line", "points", "dashed"] = "line"


@dataclass(frozen=True)
class Bars:
    title: str
    labels: Sequence[str]
    series: Sequence[Series]
    axis: str
    shares: bool = True
    label_axis: str = ""  # what the labels are, if they are bare numbers


@dataclass(frozen=True)
class Lines:
    title: str
    series: Sequence[Series]
    x_axis: str
    y_axis: str
    log_x: bool = False
    log_y: bool = False
    shares: bool = False  # y is from 0 to 1, and is shown as a percentage


@dataclass(frozen=True)
class Heatmap:
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float]]
    row_axis: str
    column_axis: str
    shares: bool = False


@dataclass(frozen=True)
class Point:
    label: str
    x: float
    y: float
    size: float


@dataclass(frozen=True)
class Drawing:
    """Labelled points with edges between them, or, with `outlines`, a map in degrees."""

    title: str
    points: Sequence[Point]
    edges: Sequence[tuple[int, int]] = ()
    outlines: Sequence[Sequence[tuple[float, float]]] = ()


Chart = Bars | Lines | Heatmap | Drawing


@dataclass(frozen=True, kw_only=True)
class Result:
    """An analysis's answer. Its fields are plain values and dataclasses: they are the JSON."""

    warnings: list[str] = field(default_factory=list)

    def summary(self) -> str:
        """The answer, in a few plain sentences."""
        raise NotImplementedError

    def headline(self) -> str:
        """The answer alone, for a place that gives its population and caveats beside it."""
        return self.summary()

    def methods(self) -> str:
        """How it was worked out, in the past tense, for the methods section of a paper."""
        return ""

    def tables(self) -> list[Table]:
        return []

    def charts(self) -> list[Chart]:
        return []
