"""Give topics to texts, HTML files, WARCs or a stored run.

Rows of JSON Lines with `text` come out in order, with `topic`, `probability`, `language` and
`unclassified` set. Other files give a row for each page. With --run, a stored run's pages are
classified again from their HTML, into a new run.
"""

import argparse
import json
import sys

from websample.cli.options import add_store
from websample.errors import UserError

EXAMPLES = """\
examples:
  websample classify texts.jsonl --model mine.model
  websample classify page.html pages.warc.gz --level 1
  websample classify --run first --model mine.model --as second"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", nargs="*", help="a file or a folder; - is standard input")
    add("--model", help="a file from `websample train` (default: the built-in model)")
    add(
        "--level",
        type=int,
        metavar="N",
        help="cut topics to N levels (default: all of your own model's, and those of the "
        "built-in one that hold up)",
    )
    add("--out", metavar="FILE", help="write the rows here, not to standard output")
    add("--run", help="classify this stored run again")
    add("--as", dest="new_run", metavar="NAME", help="the new run's name (default: RUN-MODEL)")
    add("--workers", type=int, metavar="N", help="processes for --run (default: one a core)")
    add_store(parser)


def run(arguments: argparse.Namespace) -> None:
    for name in ("level", "workers"):
        if (value := getattr(arguments, name)) is not None and value < 1:
            raise UserError(f"--{name} must be at least 1, not {value}")
    if arguments.run and (arguments.files or arguments.out or arguments.level):
        raise UserError("--run writes a new run, and takes no FILE, --out or --level: drop them")
    if not arguments.run and (arguments.new_run or (not arguments.files and sys.stdin.isatty())):
        raise UserError("give a FILE to classify, or a stored run with --run")
    if arguments.run:
        _classify_run(arguments)
    else:
        _classify_files(arguments)


def _classify_files(arguments: argparse.Namespace) -> None:
    from websample.files.output import atomic_bytes
    from websample.topics.model import TopicModel
    from websample.topics.rows import classified_rows

    model = TopicModel.load(arguments.model)
    level = arguments.level or (model.card.shown_levels if model.is_built_in else None)
    with atomic_bytes(arguments.out) as out:
        for row in classified_rows(arguments.files or ["-"], model, level):
            line = json.dumps(row, ensure_ascii=False) + "\n"
            out.write(line.encode(errors="backslashreplace"))


def _classify_run(arguments: argparse.Namespace) -> None:
    from websample.files.output import terminal_text
    from websample.importing.reclassify import reclassify

    name, counts = reclassify(
        arguments.store, arguments.run, arguments.model, arguments.new_run, arguments.workers
    )
    made = f"Made the run {name}: {counts.pop(None, 0):,} pages classified"
    left = "".join(f", {count:,} {reason}" for reason, count in counts.most_common())
    print(terminal_text(made + left))
