"""Make a run from WARC files or edge lists, so that the analyses work without a crawl."""

import argparse
from pathlib import Path

from websample.cli.options import add_store
from websample.errors import UserError

EXAMPLES = """\
examples:
  websample import crawl.warc.gz --run archive --model mine.model
  websample import archives/ --run archive
  websample import links.csv --run graph --labels topics.csv --seeds example.org"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="WARCs, folders of WARCs, or edge lists")
    add("--run", metavar="NAME", help="the new run's name (default: the first file's)")
    add("--seeds", metavar="URLS", help="where distances start (default: the first URL)")
    topics = parser.add_mutually_exclusive_group()
    topics.add_argument("--model", metavar="FILE", help="a topic model (default: the built-in one)")
    topics.add_argument("--labels", metavar="FILE", help="known topics: a table of url and topic")
    add("--base", metavar="URL", help="what an edge list's names or numbers are joined to")
    add("--no-html", action="store_true", help="do not keep the pages' HTML")
    add("--skip-damage", action="store_true", help="keep the good part of a WARC that is cut short")
    add("--workers", metavar="N", type=int, help="processes that read pages (default: one a core)")
    add_store(parser)


def run(arguments: argparse.Namespace) -> None:
    from websample.files.lists import read_urls
    from websample.files.output import terminal_text
    from websample.importing.files import Import, import_files
    from websample.importing.labels import read_labels
    from websample.importing.workers import usable_cores
    from websample.store.open import store_location

    if arguments.workers is not None and not 1 <= arguments.workers <= 256:
        raise UserError(f"--workers is from 1 to 256, not {arguments.workers}")
    paths = [path for spec in arguments.files for path in _files(spec)]
    job = Import(
        paths=paths,
        run=arguments.run or Path(arguments.files[0]).name.partition(".")[0] or "import",
        location=store_location(arguments.store),
        seeds=read_urls(arguments.seeds) if arguments.seeds else (),
        model=arguments.model,
        labels=read_labels(arguments.labels) if arguments.labels else None,
        base=read_urls(arguments.base)[0] if arguments.base else None,
        keep_html=not arguments.no_html,
        skip_damage=arguments.skip_damage,
        workers=arguments.workers or min(usable_cores(), 8),
    )
    log = import_files(job)
    counts = ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in log.outcomes.most_common())
    print(terminal_text(f"Imported run {job.run} ({counts}): {log.end_reason}."))


def _files(spec: str) -> list[Path]:
    from websample.files.text import ARCHIVES, find_files

    if paths := find_files(spec, ARCHIVES):
        return paths
    raise UserError(f"{spec} is no file, nor a folder that holds WARCs. Check the path")
