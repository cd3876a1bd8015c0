"""Numbers, tables and results as text."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import PurePath
from typing import Any

import numpy as np
import orjson

from websample.analyses.result import Cell, Column, Result, Table
from websample.files.output import terminal_text, write_csv

MISSING = "–"
INTERVAL = Column("95% interval", "number")


@dataclass(frozen=True)
class Grid:
    """A table as it is shown: text, with `Low` and `High` joined, and no empty columns."""

    columns: list[Column]
    rows: list[list[str]]


def grid(table: Table, limit: int | None = None) -> Grid:
    columns = list(table.columns)
    rows = [
        [cell_text(cell, column.kind) for cell, column in zip(row, columns, strict=True)]
        for row in table.rows[:limit]
    ]
    for place in reversed(range(len(columns) - 1)):
        if [column.heading for column in columns[place : place + 2]] == ["Low", "High"]:
            columns[place : place + 2] = [INTERVAL]
            exact = all(row[place] == row[place + 1] for row in table.rows)  # as in a census
            for row in rows:
                row[place : place + 2] = [MISSING if exact else interval(*row[place : place + 2])]
    kept = [place for place in range(len(columns)) if any(row[place] != MISSING for row in rows)]
    return Grid(
        [columns[place] for place in kept], [[row[place] for place in kept] for row in rows]
    )


def interval(low: str, high: str) -> str:
    if low == high == MISSING:
        return MISSING
    return f"{low} or more" if high == MISSING else f"{low} to {high}"


def cell_text(cell: Cell, kind: str) -> str:
    if isinstance(cell, str):
        return one_line(cell)
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if cell is None or not math.isfinite(cell):
        return MISSING
    if kind == "share":
        return percent(cell)
    if kind == "count":
        return f"{round(cell):,}"
    return str(cell) if kind == "text" and isinstance(cell, Integral) else number(cell)


def percent(share: float) -> str:
    """To one decimal, but never rounded to none or to all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:z.1%}"


def number(value: float) -> str:
    """To three significant digits, or whole."""
    if isinstance(value, Integral) or abs(value) >= 99.95 or not value:
        return f"{value:z,.0f}"
    return f"{value:#.3g}"


def one_line(text: str) -> str:
    """Without the characters that steer a terminal, or that XML forbids."""
    return " ".join(terminal_text(text).replace("\ufffe", " ").replace("\uffff", " ").split())


def shorten(text: str, width: int) -> str:
    """Cut from the middle, since paths and URLs differ most at their ends."""
    head = (width - 1) // 3
    return text if len(text) <= width else f"{text[:head]}…{text[head + 1 - width :]}"


def file_names(titles: Iterable[str], suffix: str) -> list[str]:
    """A distinct, plain file name for each title."""
    names: list[str] = []
    for title in titles:
        stem = "-".join(re.findall(r"[^\W_]+", title.lower()))[:60].strip("-") or "untitled"
        candidates = (f"{stem}-{copy}" if copy > 1 else stem for copy in range(1, len(names) + 2))
        names.append(next(name + suffix for name in candidates if name + suffix not in names))
    return names


def as_csv(columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> bytes:
    """Unrounded values, in UTF-8 with the mark that spreadsheets need to know it."""
    output = io.StringIO()
    without_nan = ([None if cell != cell else cell for cell in row] for row in rows)
    write_csv(output, [column.heading for column in columns], without_nan)
    return output.getvalue().encode("utf-8-sig", "replace")


def as_json(result: Result) -> bytes:
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    options |= orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    return orjson.dumps(result, _plain, options)


def _plain(value: Any) -> Any:
    if isinstance(value, PurePath):
        return str(value)
    return value.tolist()  # an array that is not contiguous
