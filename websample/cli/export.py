"""Write a run's pages, links, sample, texts, places or graphs. JSON Lines by default."""

import argparse
import sys
from pathlib import PurePath

from websample.cli.options import add_store
from websample.errors import UserError

_ROWS = ("jsonl", "csv")
# Each kind, with its formats (the default first) and its own options.
KINDS = {
    "pages": (_ROWS, ("topic",), "every URL asked for; a sampling run's have weights"),
    "links": (_ROWS, (), "the links of fetched pages, and what became of each"),
    "sample": (_ROWS, ("size", "random_seed"), "near-uniform pages to audit or label"),
    "texts": (_ROWS, ("topic", "min_relevance", "without"), "main texts, without near-duplicates"),
    "places": ((*_ROWS, "geojson"), (), "the places that a geographic crawl's pages are about"),
    "addresses": ((*_ROWS, "geojson"), (), "the postal addresses that it found"),
    "graph": ((*_ROWS, "graphml"), (), "the links between fetched pages, after redirects"),
    "nodes": (_ROWS, (), "the node table of that graph"),
    "domains": ((*_ROWS, "graphml"), (), "the links between domains"),
    "domain-nodes": (_ROWS, (), "the node table of that graph"),
    "warc": (("warc",), (), "the stored pages, as a web archive"),
}
_FORMATS = list(dict.fromkeys(name for formats, _, _ in KINDS.values() for name in formats))
_LIST = "\n".join(f"  {name:<14}{words}" for name, (_, _, words) in KINDS.items())

EXAMPLES = f"""\
what:
{_LIST}

examples:
  websample export mine pages --fields url,title,topic,weight --out pages.csv
  websample export mine sample --size 50 --out audit.csv
  websample export mine domains --out domains.graphml
  websample export mine warc --out mine.warc.gz"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN", help="as `websample runs` lists it")
    add("what", metavar="WHAT", nargs="?", default="pages", choices=KINDS, help="see below")
    add("--out", metavar="FILE", help="its ending gives the format, and .gz packs it")
    add("--format", choices=_FORMATS, type=str.lower, help="for standard output, or other endings")
    add("--fields", metavar="A,B", help="only these columns; pages also have `html` and `text`")
    add("--size", metavar="N", type=int, help="sample: how many pages (default: 50)")
    add("--random-seed", metavar="N", type=int, help="sample: another draw (default: 0)")
    add("--topic", help="pages, texts: only those on this topic")
    add("--without", metavar="RUN", help="texts: leave out what that run already has")
    add("--min-relevance", metavar="X", type=float, help="texts: from 0 to 1")
    add_store(parser)


def run(arguments: argparse.Namespace) -> None:
    from websample.exports.export import Export, export
    from websample.files.output import terminal_text
    from websample.store.open import open_store
    from websample.store.run import Run

    options = {}
    for name in dict.fromkeys(name for _, names, _ in KINDS.values() for name in names):
        if (value := getattr(arguments, name)) is None:
            continue
        kinds = [kind for kind, (_, names, _) in KINDS.items() if name in names]
        if arguments.what not in kinds:
            raise UserError(
                f"--{name.replace('_', '-')} is for `export RUN {'|'.join(kinds)}` only"
            )
        options[name] = value
    fields = [name.strip() for name in (arguments.fields or "").split(",") if name.strip()]
    job = Export(arguments.what, _format(arguments), arguments.out, fields or None, **options)
    with open_store(arguments.store) as store:
        for warning in export(Run(store, arguments.run), job):
            print(terminal_text(f"Warning: {warning}"), file=sys.stderr)


def _format(arguments: argparse.Namespace) -> str:
    formats = KINDS[arguments.what][0]
    ending = PurePath((arguments.out or "").lower().removesuffix(".gz")).suffix[1:]
    named = ending in (*_FORMATS, "xlsx", "xls", "tsv", "parquet")
    chosen: str = arguments.format or (ending if named else formats[0])
    if chosen not in formats:
        raise UserError(
            f"{arguments.what} cannot be written as {chosen}. Use {' or '.join(formats)}"
        )
    if arguments.fields and chosen not in _ROWS:
        raise UserError(f"--fields is for jsonl and csv, not {chosen}")
    if chosen == "warc" and not arguments.out and sys.stdout.isatty():
        raise UserError("a WARC holds raw pages, which a terminal must not show. Add --out FILE")
    return chosen
