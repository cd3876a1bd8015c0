"""Run one analysis, and print its answer as tables or JSON."""

import argparse

from websample.analyses import catalog
from websample.cli.options import add_store
from websample.cli.results import add_output_options, show_result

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
    add_output_options(parser)
    add_store(parser)


def run(arguments: argparse.Namespace) -> None:
    from websample.cli.parameters import add_parameters, given_parameters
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
    add_output_options(parser)
    add_store(parser)
    parser.parse_intermixed_args(arguments.rest, arguments)

    with open_store(arguments.store) as store:
        options = given_parameters(arguments, lambda name: Run(store, name))
        result = analysis.run([Run(store, name) for name in arguments.runs], **options)
    show_result(result, arguments)
