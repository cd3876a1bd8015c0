"""Writing results to files. What draws figures is slow to import, so it loads on first use."""

from collections.abc import Sequence
from pathlib import Path

from websample.analyses.data import RunData
from websample.analyses.result import Result
from websample.errors import UserError
from websample.files.output import atomic_bytes
from websample.report.formats import as_csv, file_names


def write_report(runs: Sequence[RunData], path: str | Path) -> None:
    """Write every analysis that applies to the runs as one HTML file."""
    if not runs:
        raise UserError("a report needs a run: name at least one")
    with atomic_bytes(path) as output:  # first, so that a bad path is refused at once
        from websample.report.page import render_page

        output.write(render_page(runs).encode("utf-8", "replace"))


def save_result(result: Result, folder: str | Path) -> list[Path]:
    """Write each table as CSV and each chart as SVG, named after its title. Return the paths."""
    from websample.report import figures

    tables = result.tables()
    charts = [chart for chart in result.charts() if not figures.is_blank(chart)]
    names = file_names((table.title for table in tables), ".csv")
    names += file_names((chart.title for chart in charts), ".svg")
    contents = [as_csv(table.columns, table.rows) for table in tables]
    contents += map(figures.as_svg, charts)
    folder = Path(folder).expanduser()
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder for the tables and figures")
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / name for name in names]
    for path, content in zip(paths, contents, strict=True):
        with atomic_bytes(path) as output:
            output.write(content)
    return paths
