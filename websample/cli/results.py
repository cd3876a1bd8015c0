"""Showing a result as the output options ask."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from websample.analyses.result import Result


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    parser.add_argument("--out", metavar="FOLDER", help="also save tables as CSV, figures as SVG")
    parser.add_argument(
        "--rows",
        metavar="N",
        type=_row_count,
        default=40,
        help="the most rows to print of each table, or 0 for all (default: %(default)s)",
    )


def show_result(result: Result, arguments: argparse.Namespace) -> None:
    from websample.report import save_result
    from websample.report.formats import as_json
    from websample.report.terminal import print_result

    saved = save_result(result, arguments.out) if arguments.out else []
    if arguments.json:
        sys.stdout.buffer.write(as_json(result))
    else:
        print_result(result, rows=arguments.rows or None)
    for path in saved:
        print(f"Wrote {path}", file=sys.stderr)


def _row_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"give a whole number, or 0 for all rows, not {text!r}")
    return int(text)
