"""Write every analysis that applies to some runs as one HTML file, which works offline."""

import argparse
import sys

from websample.cli.options import add_store

EXAMPLES = """\
examples:
  websample report mine
  websample report walk bfs --out comparison.html"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUN", nargs="+", help="as `websample runs` lists them")
    parser.add_argument(
        "--out",
        metavar="FILE",
        help="the file to write, or - for standard output (default: the runs' names, with .html)",
    )
    add_store(parser)


def run(arguments: argparse.Namespace) -> None:
    from websample.report import write_report
    from websample.report.formats import file_names
    from websample.store.open import open_store
    from websample.store.run import Run

    names = list(dict.fromkeys(arguments.runs))
    path = arguments.out or file_names([" ".join(names)], ".html")[0]
    with open_store(arguments.store) as store:
        write_report([Run(store, name) for name in names], path)
    if path != "-":
        print(f"Wrote {path}", file=sys.stderr)
