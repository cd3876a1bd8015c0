"""The Python API. `websample` offers each of these names."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from websample.analyses import catalog
from websample.analyses.data import RunData, RunInfo
from websample.analyses.result import Result
from websample.errors import UserError
from websample.exports import pages
from websample.store.open import open_store
from websample.store.run import Run

if TYPE_CHECKING:
    from pandas import DataFrame


class OpenRun(Run):
    """A run that any analysis takes, with data frames. Use it in `with`, or `close` it."""

    def pages(self, fields: Sequence[str] | None = None) -> "DataFrame":
        """A row for each URL asked for, as `websample export RUN pages` gives, without `links`."""
        pandas, rows = _pandas(), pages.page_rows(self, fields)
        if fields:
            return pandas.DataFrame(list(rows), columns=fields)
        return pandas.DataFrame([{k: v for k, v in row.items() if k != "links"} for row in rows])

    def links(self) -> "DataFrame":
        """The links of fetched pages. `source` and `target` are categories, to save memory."""
        pandas, graph = _pandas(), self.graph
        rows = graph.links.rows
        kept = graph.fetched[rows]
        urls = pandas.CategoricalDtype(list(graph.urls))
        ends = {"source": graph.pages[rows[kept]], "target": graph.links.ids[kept]}
        return pandas.DataFrame(
            {name: pandas.Categorical.from_codes(ids, dtype=urls) for name, ids in ends.items()}
        )

    def topic_probabilities(self, level: int | None = 1) -> "DataFrame":
        """A row for each classified page, by URL, and a column for each topic of the level."""
        pandas, matrix = _pandas(), self.topics(level)
        index = pandas.Index(self.column("url"), name="url")
        frame = pandas.DataFrame(matrix.probabilities, index, matrix.names)
        return frame[matrix.probabilities.any(axis=1)]

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_run(name: str, store: str | Path | None = None) -> OpenRun:
    """`store` is a file or a MongoDB URI; by default $WEBSAMPLE_STORE, else websample.db."""
    opened = open_store(store)
    try:
        return OpenRun(opened, name)
    except BaseException:
        opened.close()
        raise


def list_runs(store: str | Path | None = None) -> list[RunInfo]:
    """Oldest first."""
    with open_store(store) as opened:
        return opened.runs()


def analyze(name: str, *runs: RunData, **options: Any) -> Result:
    """`websample analyze NAME`. For a result of known type, call `websample.analyses.NAME.NAME`."""
    return catalog.load(name).run(runs, **options)


def data_frames(result: Result) -> dict[str, "DataFrame"]:
    """A result's tables, by title."""
    pandas = _pandas()
    return {
        table.title: pandas.DataFrame(table.rows, columns=[one.heading for one in table.columns])
        for table in result.tables()
    }


def _pandas() -> Any:
    try:
        return import_module("pandas")
    except ModuleNotFoundError as error:
        raise UserError("data frames need pandas: pip install 'websample[pandas]'") from error
