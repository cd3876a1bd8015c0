"""Results in the terminal. Every string goes in as `Text`, so none is read as markup."""

import sys

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from websample.analyses.data import RunData
from websample.analyses.outcomes import count_outcomes, describe_counts
from websample.analyses.result import Column, Result, Table
from websample.analyses.topics import TopicShares, topics
from websample.report.formats import grid, one_line
from websample.report.sections import find_sections
from websample.report.spiders import ending, kind_of

SUMMARY_ROWS = 12
DOMINANT_SHARE = 0.7  # beyond it, the top level says little
PIPE_WIDTH = 10_000  # a row stays on one line for grep


def print_result(result: Result, *, rows: int | None = 40, console: Console | None = None) -> None:
    """Print the answer, then at most `rows` rows of each table, then any warnings."""
    console = console or _console()
    _say(console, result.summary())
    for table in result.tables():
        if left_out := _print_table(console, table, rows):
            _say(console, f"… and {left_out:,} more: `--rows 0` prints all.", "dim")
    _print_warnings(console, result.warnings)


def print_summary(run: RunData, *, console: Console | None = None) -> None:
    """Print how a run ended, the count of each outcome, and its answer in brief."""
    console = console or _console()
    _say(console, f"Run {run.info.name} {ending(run.info)}.", "bold")
    _say(console, describe_counts(count_outcomes(run)))
    sections, left_out = find_sections([run], kind_of(run.info).leads)
    console.print()
    for section in sections:
        _say(console, section.result.headline())
    for section in sections:
        if isinstance(section.result, TopicShares):
            _print_topics(console, _most_telling(run, section.result))
    warnings = [warning for section in sections for warning in section.result.warnings]
    _print_warnings(console, warnings + [f"no `{one.name}`: {one.why}" for one in left_out])


def _most_telling(run: RunData, top: TopicShares) -> TopicShares:
    has_subtopics = run.info.model and run.info.model.shown_levels > 1
    return topics(run, level=2) if has_subtopics and top.topics[0].share > DOMINANT_SHARE else top


def _print_topics(console: Console, result: TopicShares) -> None:
    columns = [Column("Topic"), *(Column(name, "share") for name in ("Share", "Low", "High"))]
    rows = [(row.topic, row.share, row.low, row.high) for row in result.topics]
    note = f"{result.population.basis()} Topics are as classified by this model: “{result.model}”."
    title = "Topics" if len(rows) <= SUMMARY_ROWS else f"The largest of {len(rows):,} topics"
    _print_table(console, Table(title, columns, rows, note), SUMMARY_ROWS)


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else PIPE_WIDTH)


def _say(console: Console, text: str, style: str = "") -> None:
    console.print(_text(console, one_line(text), style))


def _text(console: Console, text: str, style: str = "") -> Text:
    """With escapes for what the terminal's encoding lacks."""
    return Text(text.encode(console.encoding, "backslashreplace").decode(console.encoding), style)


def _print_warnings(console: Console, warnings: list[str]) -> None:
    if warnings:
        console.print()
    for warning in dict.fromkeys(warnings):
        _say(console, f"Warning: {warning}", "yellow")


def _print_table(console: Console, table: Table, limit: int | None) -> int:
    """Return the number of rows left out."""
    if not table.rows:
        return 0
    shown = grid(table, limit)
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in shown.columns:
        drawn.add_column(
            _text(console, one_line(column.heading)),
            justify="right" if column.numeric else "left",
            overflow="fold",
        )
    for row in shown.rows:
        drawn.add_row(*(_text(console, cell) for cell in row))
    console.print()
    _say(console, table.title, "bold")
    for line in console.render_lines(drawn, pad=False):  # without the last column's padding
        text = Text.assemble(*((piece.text, piece.style or "") for piece in line))
        text.rstrip()
        console.print(text)
    if table.note:
        _say(console, table.note, "dim")
    return len(table.rows) - len(shown.rows)
