"""Run one analysis, and print its answer as tables or JSON."""

import argparse
import sys
from pathlib import Path

from websample.analyses import catalog
from websample.cli.options import add_store

_LIST = "\n".join(f"  {name:<13}{heading}" for name, heading in catalog.ANALYSES.items())

EXAMPLES = f"""\
analyses:
{_LIST}

examples:
  websample analyze topics mine --level 2
  websample analyze outcomes mine --json
  websample analyze compare walk bfs --out figures

`websample analyze NAME --help` has the options of each analysis."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s NAME RUN [RUN ...] [options]"
    parser.add_argument("name", metavar="NAME", help="one of the analyses below")
    parser.add_argument(
        "rest", metavar="RUN", nargs=argparse.REMAINDER, help="runs, as `websample runs` lists them"
    ).required = False
    _add_output_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from websample.cli.parameters import add_parameters, given_parameters
    from websample.report import save_result
    from websample.report.formats import as_json
    from websample.report.terminal import print_result
    from websample.store.open import open_store
    from websample.store.run import Run

    analysis = catalog.load(arguments.name)
    parser = argparse.ArgumentParser(
        prog=f"websample analyze {analysis.name}",
        description=analysis.description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("runs", metavar="RUN", nargs="+", help="as `websample runs` lists them")
    add_parameters(parser, analysis.function)
    _add_output_options(parser)
    parser.parse_intermixed_args(arguments.rest, arguments)

    with open_store(arguments.store) as store:
        options = given_parameters(arguments, lambda name: Run(store, name))
        result = analysis.run([Run(store, name) for name in arguments.runs], **options)
    saved = save_result(result, arguments.out) if arguments.out else []
    if arguments.json:
        sys.stdout.buffer.write(as_json(result))
    else:
        print_result(result, rows=arguments.rows or None)
    if arguments.out:
        print(f"Wrote {len(saved)} files to {arguments.out}", file=sys.stderr)


def _row_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"give a whole number, or 0 for all rows, not {text!r}")
    return int(text)


def _add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    parser.add_argument(
        "--out", metavar="FOLDER", type=Path, help="also save tables as CSV and figures as SVG"
    )
    parser.add_argument(
        "--rows",
        metavar="N",
        type=_row_count,
        default=40,
        help="the most rows to print of each table, or 0 for all (default: %(default)s)",
    )
    add_store(parser)
