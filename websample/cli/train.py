"""Learn a topic model from examples, or from a line about each topic.

LABELS is one of:
  a table (CSV, TSV or JSON Lines) with `topic` and either `text` or `url`
  a folder that holds a folder of text or HTML files for each topic
  a DMOZ RDF dump
  lines like `Topic: description`, or a table with `topic` and `description`
"""

import argparse
import shutil
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from websample.errors import UserError

if TYPE_CHECKING:
    from websample.pages.document import Document
    from websample.topics.examples import Example
    from websample.topics.model import TopicModel

EXAMPLES = """\
examples:
  websample train labels.csv --out mine.model
  websample train labels.tsv --pages pages.warc.gz --out mine.model
  websample train topics.txt --out mine.model
  websample train content.rdf.u8.gz --summaries --algorithm naive-bayes --out dmoz.model"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("labels", metavar="LABELS")
    add("--out", metavar="MODEL", required=True, help="the model file to write")
    add(
        "--pages",
        metavar="WARC",
        nargs="+",
        action="extend",
        help="read the labelled URLs from these archives instead of fetching them",
    )
    add(
        "--algorithm",
        choices=["linear", "naive-bayes"],
        help="a calibrated linear model (the default), or the paper's naive Bayes",
    )
    add("--level", type=int, metavar="N", help="cut topic paths to N levels")
    add("--min-examples", type=int, metavar="N", help="merge smaller topics into their parents")
    add("--max-topics", type=int, metavar="N", help="prune the taxonomy to N well-filled leaves")
    add("--max-examples", type=int, metavar="N", help="use at most N examples of each leaf")
    add("--summaries", action="store_true", help="learn from a DMOZ dump's own site descriptions")
    add("--delay", type=float, metavar="SECONDS", help="between requests to a host (default: 1)")


def run(arguments: argparse.Namespace) -> None:
    from websample.files.output import atomic_bytes, terminal_text
    from websample.files.text import open_bytes
    from websample.topics.training_report import training_report

    _check(arguments)
    # The output is opened first, so that a bad path shows before the work and not after.
    with atomic_bytes(arguments.out) as out, TemporaryDirectory() as folder:
        path = Path(arguments.labels).expanduser()
        if not path.is_file() and not path.is_dir():  # a pipe cannot be read twice
            path = Path(folder, "input")
            with open_bytes(arguments.labels) as source, path.open("wb") as copy:
                shutil.copyfileobj(source, copy)
        model = _learn(path, arguments)
        model.write(out)
    for line in [*training_report(model), f"Wrote {arguments.out}"]:
        print(terminal_text(line))


def _check(arguments: argparse.Namespace) -> None:
    for name in ("level", "min_examples", "max_topics", "max_examples"):
        if (value := getattr(arguments, name)) is not None and value < 1:
            raise UserError(f"--{name.replace('_', '-')} must be at least 1, not {value}")
    if not 0 <= (arguments.delay or 0) < float("inf"):
        raise UserError(f"--delay must be 0 or more seconds, not {arguments.delay}")
    inputs = {Path(name).resolve() for name in [arguments.labels, *(arguments.pages or ())]}
    if arguments.out == "-" or Path(arguments.out).resolve() in inputs:
        raise UserError(f"--out {arguments.out} cannot take the model: name a new file")


def _learn(path: Path, arguments: argparse.Namespace) -> "TopicModel":
    from websample.files.tables import NoHeader
    from websample.topics.described import from_descriptions, read_descriptions
    from websample.topics.levels import MOST_TOPICS
    from websample.topics.pruning import pruned_examples

    name = Path(arguments.out).stem
    limits = arguments.level, arguments.min_examples, arguments.max_topics, arguments.max_examples
    texts = _texts(pruned_examples(path, *limits), arguments)
    try:
        first = list(islice(texts, MOST_TOPICS + 1))
    except NoHeader:
        if arguments.algorithm or arguments.pages:
            raise
        return from_descriptions(read_descriptions(path), name=name)
    if 1 < len(first) == len(dict(first)) <= MOST_TOPICS and not arguments.algorithm:
        return from_descriptions(dict(first), name=name)  # one text a topic: nothing to hold out
    from websample.topics.training import train

    return train(chain(first, texts), name=name, algorithm=arguments.algorithm or "linear")


def _texts(
    examples: Iterable["Example"], arguments: argparse.Namespace
) -> Iterator[tuple[str, str]]:
    from websample.topics.unclassified import nothing_to_read, page_text

    wanted: dict[str, str] = {}
    for example in examples:
        if not example.url or (arguments.summaries and example.text):
            yield example.topic, example.text
        else:
            wanted.setdefault(example.url, example.topic)
    total = len(wanted)
    for url, document in _documents(list(wanted), arguments) if wanted else ():
        if url in wanted and not nothing_to_read(document):
            yield wanted.pop(url), page_text(document)
    if wanted:
        where = "in --pages" if arguments.pages else "on the web"
        fault = (
            f"{len(wanted):,} of {total:,} labelled URLs have no readable page {where}, "
            f"such as {next(iter(wanted))}"
        )
        if len(wanted) == total:
            raise UserError(f"{fault}. Check the URLs, or give their text")
        print(f"Left out: {fault}", file=sys.stderr)


def _documents(urls: list[str], arguments: argparse.Namespace) -> Iterator[tuple[str, "Document"]]:
    if arguments.pages:
        from websample.topics.archived import archived_documents

        return archived_documents(arguments.pages, urls)
    from websample.driver.fetch_list import fetch_documents

    print(f"Fetching {len(urls):,} pages", file=sys.stderr)
    delay = {} if arguments.delay is None else {"DOWNLOAD_DELAY": arguments.delay}
    return fetch_documents(urls, delay)
