"""The `websample` command. Each subcommand is a module with `configure` and `run`."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from websample import __version__
from websample.errors import UserError, describe

COMMANDS = {
    "survey": "sample a site, print a summary and write a report",
    "crawl": "run any spider",
    "analyze": "run one analysis, as a table or JSON",
    "report": "write every analysis that applies as one HTML file",
    "export": "write a run's pages, links, sample or graphs",
    "runs": "list, watch, copy or delete runs",
    "import": "make a run from WARCs or an edge list",
    "train": "learn a topic model from examples or descriptions",
    "classify": "give topics to texts, HTML files, WARCs or a stored run",
    "serve": "serve an offline web as a proxy on loopback",
    "simulate": "grow a model web",
}

EXAMPLES = """\
examples:
  websample survey example.org --pages 500 --run mine
  websample analyze topics mine --json
  websample export mine sample --size 50

`websample COMMAND --help` has the options and examples of each command."""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    gc.set_threshold(20_000)  # imports and large runs make many objects, and few cycles
    parser = argparse.ArgumentParser(
        prog="websample",
        description="Measure a web by sampling it.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"websample {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(
            name, help=purpose, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if words[:1] == [name]:  # the others stay unimported, for a quick start
            module = import_module(f"websample.cli.{'import_' if name == 'import' else name}")
            command.description, command.epilog = module.__doc__, module.EXAMPLES
            command.set_defaults(command=module.run)
            module.configure(command)
    arguments = parser.parse_args(words or ["--help"])
    try:
        return int(arguments.command(arguments) or 0)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (UserError, OSError) as error:
        print(describe(error), file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
